#include "checks/Factories.h"

#include "llvm/ADT/MapVector.h"

namespace memlint::checks {
namespace {

using namespace analysis;

class PageableAsync : public Check {
public:
  using Check::Check;

private:
  struct Fault {
    Finding Found;
    Point Allocation;
    std::string Name;
  };

  void copied(const CopyEvent &Copy) override {
    const Pointer &Host =
        Copy.To.Lives == api::Space::Pageable ? Copy.To : Copy.From;
    if (!Copy.IsAsync || Host.Lives != api::Space::Pageable ||
        Host.IsMisaddressed || Copy.isContradictory() ||
        (Copy.To.isHost() && Copy.From.isHost()) ||
        Faults.contains(Copy.At.Step))
      return;
    Faults[Copy.At.Step] = {
        finding(Copy.At,
                Words.name(Copy.At, Host) +
                    " is pageable host memory, so this copy cannot overlap "
                    "with other work",
                Words.history(Copy.At, {&Host})),
        Host.Comes.Allocator == api::Family::Malloc ? Host.Comes.At : Point(),
        Host.Target ? Words.text(Host.Target->Receiver).str() : ""};
  }

  void released(const ReleaseEvent &Release) override {
    if (Point Allocation = Release.Released.Comes.At;
        Release.Api.Allocator == api::Family::Malloc && Allocation)
      Releases[Allocation.Step].insert({Release.At.Step, Release.At});
  }

  /// Pins a block from `malloc` where it is, for all of its life.
  Fix pin(const Fault &Each) {
    Point At = Each.Allocation;
    if (!At || At.call()->Arguments.size() != 1 || !isIdentifier(Each.Name))
      return {};
    const LinkedFunction &In = *At.In->Function;
    llvm::StringRef Bytes = Words.text(At.place(At.call()->Arguments[0].Where));
    StatementRef Allocation = statementAt(At);
    const auto &Frees = Releases[At.Step];
    if (Bytes.empty() || Frees.empty() || !Allocation ||
        !Words.text(Allocation.place()).ends_with(";") ||
        Words.text(Allocation.place()).contains('{'))
      return {};
    Fix Pinned = Edits.insertAfter(
        Allocation,
        Edits.checked(In, "cudaHostRegister(" + Each.Name + ", " + Bytes +
                              ", cudaHostRegisterDefault)"));
    for (const auto &[Step, Free] : Frees) {
      if (Free.In->Function != &In ||
          Words.text(Free.place(Free.call()->Arguments[0].Core)) != Each.Name)
        return {};
      Pinned = both(std::move(Pinned),
                    Edits.insertBefore(Edits.soleCall(Free),
                                       Edits.checked(In, "cudaHostUnregister(" +
                                                             Each.Name + ")")));
    }
    return Pinned;
  }

  void finish() override {
    llvm::DenseSet<const ir::Instruction *> Pinned;
    for (auto &[Step, Each] : Faults) {
      // Registering a block twice is an error.
      Fix Suggestion =
          Pinned.insert(Each.Allocation.Step).second ? pin(Each) : Fix();
      Each.Found.Notes.push_back(
          {Each.Found.Where,
           "allocate it with cudaMallocHost, or pin it with cudaHostRegister",
           std::move(Suggestion)});
      report(std::move(Each.Found));
    }
  }

  llvm::MapVector<const ir::Instruction *, Fault> Faults;
  llvm::DenseMap<const ir::Instruction *,
                 llvm::MapVector<const ir::Instruction *, Point>>
      Releases;
};

} // namespace

std::unique_ptr<Check> createPageableAsync(const CheckContext &Context) {
  return std::make_unique<PageableAsync>(Context);
}

} // namespace memlint::checks
