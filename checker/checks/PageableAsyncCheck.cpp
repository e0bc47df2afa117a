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
    Draft Found;
    Origin Comes;
    Point Allocation;
    std::string Name;
  };

  void copied(const CopyEvent &Copy) override {
    const Pointer &Host =
        Copy.To.Lives == api::Space::Pageable ? Copy.To : Copy.From;
    if (!Copy.IsAsync || Host.Lives != api::Space::Pageable ||
        Host.IsMisaddressed || Copy.isContradictory() ||
        (Copy.To.isHost() && Copy.From.isHost()) ||
        Faults.contains({Copy.At.In, Copy.At.Step}))
      return;
    Faults.insert(
        {{Copy.At.In, Copy.At.Step},
         {Draft(blame(Copy.At, Host),
                Words.name(Copy.At, Host) +
                    " is pageable host memory, so this copy cannot overlap "
                    "with other work",
                Words.history(Copy.At, {&Host})),
          Host.Comes,
          Host.Comes.Allocator == api::Family::Malloc ? Host.Comes.At : Point(),
          Host.Target ? Words.text(Host.Target->Receiver).str() : ""}});
  }

  void released(const ReleaseEvent &Release) override {
    if (Point Allocation = Release.Released.Comes.At;
        Release.Api.Allocator == api::Family::Malloc && Allocation)
      Releases[Allocation.Step].insert({Release.At.Step, Release.At});
  }

  /// Pins a block from `malloc` where it is, for all of its life.
  Change pin(const Fault &Each) {
    Point At = Each.Allocation;
    if (!At || At.call()->Arguments.size() != 1 || !isIdentifier(Each.Name))
      return {};
    const ir::Argument &Size = At.call()->Arguments[0];
    llvm::StringRef Bytes = Words.text(At.place(Size.Where));
    StatementRef Allocation = statementOfCall(At);
    const auto &Frees = Releases[At.Step];
    if (Bytes.empty() || spellingOf(At, Size).HasSideEffects || Frees.empty() ||
        !Allocation || Words.text(At.place(Allocation->Variable)) != Each.Name)
      return {};
    Change Pinned = Edits.insertAfter(
        Allocation, "cudaHostRegister(" + Each.Name + ", " + Bytes.str() +
                        ", cudaHostRegisterDefault)");
    for (const auto &[Step, Free] : Frees) {
      if (Free.In->Function != At.In->Function ||
          Words.text(Free.place(Free.call()->Arguments[0].Core)) != Each.Name)
        return {};
      Pinned =
          both(std::move(Pinned),
               Edits.insertBefore(statementOfCall(Free),
                                  "cudaHostUnregister(" + Each.Name + ")"));
    }
    Pinned.restOn(Each.Comes, Each.Name);
    return Pinned;
  }

  void finish() override {
    llvm::DenseSet<const ir::Instruction *> Pinned;
    std::set<Location> Shown;
    for (auto &[Key, Each] : Faults) {
      if (!Shown.insert(shownAt(Each.Found.Cause)).second)
        continue;
      // Registering a block twice is an error.
      Each.Found.suggest(
          {Each.Found.Where,
           "allocate it with cudaMallocHost, or pin it with cudaHostRegister"},
          Pinned.insert(Each.Allocation.Step).second ? pin(Each) : Change());
      report(std::move(Each.Found));
    }
  }

  llvm::MapVector<std::pair<const Frame *, const ir::Instruction *>, Fault>
      Faults;
  llvm::DenseMap<const ir::Instruction *,
                 llvm::MapVector<const ir::Instruction *, Point>>
      Releases;
};

} // namespace

std::unique_ptr<Check> createPageableAsync(const CheckContext &Context) {
  return std::make_unique<PageableAsync>(Context);
}

} // namespace memlint::checks
