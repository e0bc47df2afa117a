// Calls: entering a callee, or leaving it to a model.

#include "analysis/models/Launches.h"
#include "analysis/models/Models.h"
#include "analysis/models/Unseen.h"
#include "analysis/walk/Accesses.h"
#include "analysis/walk/Interpreter.h"
#include "program/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace memlint::analysis {

static bool shouldEnter(Machine &Walk, const Invocation &Call) {
  const LinkedFunction &Callee = *Call.Callee;
  unsigned Recursions = 0;
  for (const Frame *In = Walk.Here.In; In; In = In->Caller)
    Recursions += static_cast<unsigned>(In->Function == &Callee);
  // A library's wrappers recur when one owner holds another.
  if (Walk.Here.In->Depth >= limits::MaxDepth ||
      Recursions >
          (Callee.Source->IsLibrary || Callee.Source->IsDestructor ? 2 : 0))
    return false;
  if (Callee.Source->IsLibrary || (Callee.Weight <= limits::SmallWeight &&
                                   !Walk.Shared.TooCostly.contains(Callee.Id)))
    return true;
  if (Walk.Effort.isSpent() || Walk.Shared.TooCostly.contains(Callee.Id))
    return false;
  if (Walk.isOnDevice() || Callee.Reaches.Cuda || Callee.Reaches.Symbols ||
      ((Callee.Reaches.HostEffects || Callee.Reaches.Unseen) &&
       Callee.Weight <= limits::HostWeight &&
       Walk.now() < Walk.Effort.limit() / 2))
    return true;
  bool IsOfInterest = false;
  for (const Value &Each : Call.Arguments) {
    IsOfInterest |= Walk.Table.any(Each.Number, &Symbol::IsFromStatus);
    Walk.memory().forEachReachable(Each.Base, [&](SymbolId Id) {
      const Origin *Comes =
          regionOf(Id) == Region::Dynamic ? Walk.Table[Id].Comes : nullptr;
      IsOfInterest |= regionOf(Id) == Region::Function ||
                      (Comes && Comes->Lives != api::Space::Pageable &&
                       Comes->Lives != api::Space::Host);
    });
  }
  return IsOfInterest;
}

// A function that returns the one block it allocated is an allocator, and its
// caller is where the memory belongs.
static void handOver(Machine &Walk, const Invocation &Call,
                     const Frame &Callee) {
  const LinkedFunction &Function = *Callee.Function;
  if (!Function.Reaches.CudaAllocation && !Function.Reaches.HostEffects &&
      !Function.Reaches.Unseen)
    return;
  SymbolId Only = 0;
  for (const ObjectEntry &Each : Walk.Path->Objects)
    if (Each.Shared->Owner.In == &Callee && Each.Shared->Is == Life::Live &&
        Each.Shared->Born >= Walk.Path->StatementStarted &&
        Walk.memory().isTracked(Each.Id)) {
      if (Only != 0)
        return;
      Only = Each.Id;
    }
  if (Only == 0)
    return;
  bool IsHandedOut =
      Walk.Path->Registers[Walk.Here.In->FirstRegister + Walk.Here.Step->Result]
          .Base == Only;
  Place Receiver;
  for (auto [Parameter, Passed, Described] : llvm::zip(
           Function.Source->Parameters, Call.Arguments, Call.Made.Arguments)) {
    const Object *Holder =
        Parameter.IsOutPointer ? Walk.memory().find(Passed.Base) : nullptr;
    if (Holder && Passed.Number.isConstant() &&
        Holder->Holds.read(Walk.Table, Passed.Number.Constant, 8, true).Base ==
            Only) {
      IsHandedOut = true;
      Receiver = Walk.Here.place(Described.Core);
    }
  }
  if (IsHandedOut) {
    Walk.memory().edit(Only).Owner = Walk.Here;
    Walk.memory().edit(Only).Receiver = Receiver;
  }
}

Next Interpreter::call(Schedule &Running) {
  const ir::Call &Made = *Walk.Here.call();
  Value Target = Walk.evaluate(Made.Callee);
  Invocation Call{Made, regionOf(Target.Base) == Region::Function
                            ? &Walk.Linked.Functions[indexOf(Target.Base)]
                            : nullptr};
  for (const ir::Argument &Each : Made.Arguments)
    Call.Arguments.push_back(Walk.evaluate(Each.Value));
  if (!Walk.isOnDevice() && !Walk.Here.function().IsLibrary)
    Walk.Shared.Reached.insert(Walk.Here.Step);

  if (!Made.Launch.empty()) {
    if (Walk.Path->isFailing()) {
      Walk.tracker<Leaks>().settleLosses(Walk, Fate::Survived);
      return Ended;
    }
    if (!Walk.isOnDevice())
      launch(Walk, Call);
    return Walk.position() + 1;
  }
  if (Call.Callee && Call.Callee->isDefined() && shouldEnter(Walk, Call))
    if (std::optional<Next> Entered = enter(Running, Call))
      return *Entered;

  bool WasFailing = Walk.Path->isFailing();
  for (auto [Passed, Described] : llvm::zip(Call.Arguments, Made.Arguments)) {
    Walk.tracker<Statuses>().markRead(Walk, Passed);
    if (!Walk.tracker<Statuses>().Unread.empty() && Described.IsPointer &&
        Passed.Base != 0)
      Walk.tracker<Statuses>().markRead(
          Walk, Walk.memory().load(Passed, sizeof(int), false));
  }
  Call.IsAskedAgain = Call.Callee && !Asked.insert(Call.Callee->Id).second;
  if (Call.Callee && Call.Callee->Source->IsNoReturn && !Call.Callee->Api)
    Walk.endPath(true, false);
  else if (Call.Callee && !Call.Callee->isDefined() &&
           (Call.Callee->Api || Call.Callee->Source->IsLibrary))
    applyModel(Walk, Call);
  else
    Call.Result = skip(Walk, Call);
  if (!Call.Result)
    return Ended;
  Walk.tracker<Statuses>().receiveStatus(Walk, Call, *Call.Result, WasFailing);
  Walk.setResult(*Call.Result);
  return Walk.position() + 1;
}

const Frame &Interpreter::frameFor(const LinkedFunction &Callee) {
  const Frame *&Known = Frames[{Walk.Here.In, Walk.Here.Step, Callee.Id}];
  if (!Known)
    Known = &Walk.Shared.Frames.emplace_back(
        Frame{&Callee, Walk.Here.In, Walk.Here.Step, Walk.Here.In->Depth + 1,
              Walk.Here.In->FirstLocal +
                  static_cast<uint32_t>(Walk.Here.function().Locals.size()),
              Walk.Here.In->FirstRegister + Walk.Here.function().Registers});
  return *Known;
}

std::optional<Next> Interpreter::enter(Schedule &Running,
                                       const Invocation &Call) {
  const LinkedFunction &Callee = *Call.Callee;
  const Frame &In = frameFor(Callee);
  std::optional<State> Before;
  Tick Share = Walk.Effort.Deadline;
  if (Callee.Weight > limits::SafeWeight ||
      (!Callee.Source->IsLibrary && !Callee.Source->Loops.empty())) {
    Before = *Walk.Path;
    Tick Left = Walk.Effort.Deadline - Walk.now();
    Share = Walk.now() + (Callee.Reaches.Cuda || Walk.isOnDevice()
                              ? Left - (Left / 8)
                              : std::min(Left / 2, limits::HostShare));
  }
  bool WasFailing = Walk.Path->isFailing();
  bool WasUnwinding = std::exchange(Walk.Path->IsUnwinding, false);
  Point ThrownAt = Walk.Path->ThrownAt;
  const std::vector<std::string> *Exception = Walk.Path->Exception;
  Tick StatementStarted = Walk.Path->StatementStarted;
  for (auto [Index, Passed] : llvm::enumerate(Call.Arguments)) {
    if (Index >= Callee.Source->Parameters.size()) {
      Walk.tracker<Statuses>().markRead(Walk, Passed);
      Walk.memory().escape(Passed.Base);
      continue;
    }
    uint64_t Size = Callee.Source->Locals[Index].Size;
    SymbolId Slot = makeId(Region::Local, In.FirstLocal + Index);
    Walk.memory().store(Value::address(Slot), Passed, Size != 0 ? Size : 8);
    Walk.memory().edit(Slot).Filled = Passed.isZero() ? 0 : Walk.now();
  }

  std::vector<State> Finished;
  Tick Started = Walk.now();
  if (llvm::SaveAndRestore Limit(Walk.Effort.Deadline, Share);
      !run(In, std::move(*Walk.Path), Finished)) {
    if (!Before)
      return Ended;
    // A late call fails for want of budget, and not for its own size.
    if (Walk.now() - Started >=
        (Callee.Reaches.Cuda ? Walk.Effort.limit() / 2 : limits::HostShare / 2))
      Walk.Shared.TooCostly.insert(Callee.Id);
    if (Callee.Reaches.Cuda)
      Walk.tell(&Observer::ranOutOfBudget, Callee);
    *Walk.Path = std::move(*Before);
    return std::nullopt;
  }

  State *Own = Walk.Path;
  Next Continued = Ended;
  for (State &Each : Finished) {
    llvm::SaveAndRestore Returned(Walk.Path, &Each);
    Each.StatementStarted = StatementStarted;
    Next Target = Walk.position() + 1;
    if (Each.IsUnwinding) {
      // An exception that leaves a destructor ends the process.
      Target = Callee.Source->IsDestructor ? Ended
                                           : unwind(Running, Call.Made.Unwind);
    } else {
      if (WasUnwinding) {
        Each.IsUnwinding = true;
        Each.ThrownAt = ThrownAt;
        Each.Exception = Exception;
      }
      Value Result = std::exchange(Each.Result, Value());
      Walk.setResult(Result);
      Each.get<Leaks>().MayHaveLostPointer |=
          Walk.memory().isAllocation(Result.Base);
      if (Walk.Here.Step->IsPointer)
        adoptOrigin(Walk, Result,
                    Walk.Shared.Inferred.ofResult(*Walk.Here.Step));
      handOver(Walk, Call, In);
      Walk.tracker<Statuses>().receiveStatus(Walk, Call, Result, WasFailing);
    }
    if (Target != Ended && Finished.size() == 1) {
      *Own = std::move(Each);
      Continued = Target;
    } else if (Target != Ended) {
      Running.add(Target, std::move(Each));
    }
  }
  return Continued;
}

} // namespace memlint::analysis
