#include "checks/Factories.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/MapVector.h"

namespace memlint::checks {
namespace {

using namespace analysis;

class PointerArgument : public Check {
public:
  using Check::Check;

private:
  void allocated(const AllocationEvent &Allocation) override {
    if (!Allocation.IsMisplaced ||
        !api::isCudaFamily(Allocation.Api.Allocator)) {
      noteCorrectUse(Allocation.At);
      return;
    }
    const ir::Argument &Out = *Allocation.Out->Argument;
    if (Out.Value.Is == ir::Operand::Kind::Constant)
      return;
    // For a parameter, `&` would only allocate into the callee's copy.
    bool IsData = Out.Pointee != ir::TypeClass::Pointer && Out.IsVariable &&
                  Allocation.Out->isUnset() && !isParameter(Allocation.At, Out);
    report(Allocation.At,
           Words.callee(Allocation.At) +
               " needs the address of a pointer, but gets " +
               Words.name(Allocation.At, *Allocation.Out) +
               (Out.Pointee == ir::TypeClass::Pointer ? ", which points nowhere"
                                                      : " itself"),
           Words.history(Allocation.At, {}),
           IsData ? Edits.surround(Allocation.At.place(Out.Core), "&", "")
                  : Fix());
  }

  bool isParameter(Point At, const ir::Argument &Passed) const {
    return llvm::any_of(llvm::ArrayRef(At.function().Locals)
                            .take_front(At.function().Parameters.size()),
                        [&](const ir::Local &Each) {
                          return Each.Name == Words.text(At.place(Passed.Core));
                        });
  }

  void leaked(const LeakEvent &Leak) override {
    if (!Leak.IsInParameter)
      return;
    std::vector<Note> Notes{
        Words.note(Leak.At.place(Leak.Variable->Where),
                   "'" + Leak.Variable->Name + "' is passed by value")};
    Words.addCalls(Notes, Leak.At, Leak.At.In->Caller);
    report(Leak.Lost.Owner,
           "the allocation goes into the parameter '" + Leak.Variable->Name +
               "', so the caller never gets it",
           std::move(Notes));
  }

  void released(const ReleaseEvent &Release) override {
    if (api::isCudaFamily(Release.Api.Allocator))
      judge(Release, Release.Released, Release.Released.Held.IsUndefined);
  }

  void accessed(const AccessEvent &Access) override {
    const Pointer &Used = Access.Accessed;
    bool NeedsMemory =
        (Access.By == Accessor::Copy || Access.By == Accessor::DeviceApi) &&
        Access.Covers && Access.Path.constant(Access.Covers->Bytes) != 0;
    if (Used.Argument && Access.By != Accessor::Host && !Access.IsNested)
      judge(Access, Used,
            Used.Held.IsUndefined ||
                (Used.IsNull && NeedsMemory &&
                 Used.Argument->Value.Is != ir::Operand::Kind::Constant));
  }

  void judge(const Event &Use, const Pointer &Used, bool IsUnset) {
    if (Used.IsMisaddressed) {
      reportAddress(Use.At, Used);
      return;
    }
    const State &Path = Use.Path.state();
    if (Path.get<Leaks>().HasMisplacedAllocation || Path.isFailing())
      return;
    size_t Turn = 0;
    for (const LoopRun &Each : Path.Loops)
      Turn = llvm::hash_combine(Turn, Each.Turns);
    auto [Entry, IsNew] = Unset.try_emplace({Use.At.In, Used.Argument, Turn});
    if (!IsUnset || Path.Guesses != 0)
      Entry->second.reset();
    else if (IsNew)
      Entry->second =
          finding(Use.At,
                  Words.name(Use.At, Used) +
                      (Used.IsNull ? " is null" : " is not initialized") +
                      " here: nothing was allocated for it",
                  Words.history(Use.At, {}));
  }

  void reportAddress(Point At, const Pointer &Used) {
    const ir::Argument &Spelled = *Used.Argument;
    bool IsContainer = Spelled.Pointee == ir::TypeClass::Container;
    llvm::StringRef Text = Words.text(At.place(Spelled.Core));
    Fix Repair;
    if (Spelled.IsAddressOf && Text.consume_front("&") &&
        (Spelled.Pointee == ir::TypeClass::Pointer ||
         (IsContainer && Used.isHost() && isIdentifier(Text.ltrim()))))
      Repair = Edits.replace(At.place(Spelled.Core),
                             Text.ltrim() + (IsContainer ? ".data()" : ""));
    // What a Thrust vector's `data()` returns is no raw pointer.
    if (IsContainer && Used.Target &&
        llvm::none_of(Used.Target->Holds.Cells,
                      [](const Cell &Each) { return Each.isPointer(); }))
      Repair = {};
    report(At,
           Words.name(At, Used) + " is the address of the " +
               (IsContainer ? "container, not of its elements"
                            : "pointer, not of the memory it points to"),
           Words.history(At, {&Used}), std::move(Repair));
  }

  // Conditions that the walk cannot relate leave pointers unset on paths that
  // never run, so a finding needs every path to agree.
  void finish() override {
    for (auto &[Key, Found] : Unset)
      if (Found)
        report(std::move(*Found));
  }

  llvm::MapVector<std::tuple<const Frame *, const ir::Argument *, size_t>,
                  std::optional<Finding>>
      Unset;
};

} // namespace

std::unique_ptr<Check> createPointerArgument(const CheckContext &Context) {
  return std::make_unique<PointerArgument>(Context);
}

} // namespace memlint::checks
