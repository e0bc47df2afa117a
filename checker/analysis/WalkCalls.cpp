// Calls: entering a callee, or assuming what it may have done.

#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace memlint::analysis {

using Forgetting = Memory::Forgetting;

static constexpr uint32_t MaxDepth = 40;
/// Weights up to which a callee is always entered, entered for what it does on
/// the host, and entered without a way back.
static constexpr uint32_t SmallWeight = 120;
static constexpr uint32_t HostWeight = 2500;
static constexpr uint32_t SafeWeight = 300;
/// The steps that a callee gets when it has nothing to do with CUDA.
static constexpr Tick HostShare = 6000;
/// Tells the results of calls from other operations.
static constexpr uint8_t CallDetail = 0x7f;

std::optional<unsigned> Walker::Invocation::find(api::Role Wanted) const {
  std::optional<unsigned> Position = api().position(Wanted);
  return Position && *Position < Arguments.size() ? Position : std::nullopt;
}

std::optional<Value> Walker::Invocation::value(api::Role Wanted) const {
  std::optional<unsigned> Position = find(Wanted);
  return Position ? std::optional(Arguments[*Position]) : std::nullopt;
}

const ir::Argument *Walker::Invocation::argument(api::Role Wanted) const {
  std::optional<unsigned> Position = find(Wanted);
  return Position ? &Made.Arguments[*Position] : nullptr;
}

Walker::Next Walker::call(Activation &Running) {
  const ir::Call &Made = *Here.call();
  Value Target = evaluate(Made.Callee);
  Invocation Call{Made, regionOf(Target.Base) == Region::Function
                            ? &Linked.Functions[indexOf(Target.Base)]
                            : nullptr};
  for (const ir::Argument &Each : Made.Arguments)
    Call.Arguments.push_back(evaluate(Each.Value));
  if (!Summary && !Here.function().IsLibrary)
    Shared.Reached.insert(Here.Step);

  if (!Made.Launch.empty()) {
    if (Path->isFailing()) {
      settleLosses(FateEvent::Fate::Survived);
      return Ended;
    }
    if (!Summary)
      launch(Call);
    return position() + 1;
  }
  if (Call.Callee && Call.Callee->isDefined() && shouldEnter(Call))
    if (std::optional<Next> Entered = enter(Running, Call))
      return *Entered;

  bool WasFailing = Path->isFailing();
  for (auto [Passed, Described] : llvm::zip(Call.Arguments, Made.Arguments)) {
    markRead(Passed);
    if (!Path->Unread.empty() && Described.IsPointer && Passed.Base != 0)
      markRead(memory().load(Passed, sizeof(int), false));
  }
  IsAskedAgain = Call.Callee && !Asked.insert(Call.Callee->Id).second;
  std::optional<Value> Result;
  if (Call.Callee && Call.Callee->Source->IsNoReturn && !Call.Callee->Api)
    endPath(true, false);
  else if (Call.Callee && !Call.Callee->isDefined() &&
           (Call.Callee->Api || Call.Callee->Source->IsLibrary))
    Result = callApi(Call);
  else
    Result = skip(Call);
  if (!Result)
    return Ended;
  receiveStatus(Call, *Result, WasFailing);
  setResult(*Result);
  return position() + 1;
}

bool Walker::shouldEnter(const Invocation &Call) {
  const LinkedFunction &Callee = *Call.Callee;
  unsigned Recursions = 0;
  for (const Frame *In = Here.In; In; In = In->Caller)
    Recursions += static_cast<unsigned>(In->Function == &Callee);
  // A library's wrappers recur when one owner holds another.
  if (Here.In->Depth >= MaxDepth ||
      Recursions >
          (Callee.Source->IsLibrary || Callee.Source->IsDestructor ? 2 : 0))
    return false;
  if (Callee.Source->IsLibrary ||
      (Callee.Weight <= SmallWeight && !Shared.TooCostly.contains(Callee.Id)))
    return true;
  if (Steps > Budget || Shared.TooCostly.contains(Callee.Id))
    return false;
  if (Summary || Callee.Reaches.Cuda || Callee.Reaches.Symbols ||
      ((Callee.Reaches.HostEffects || Callee.Reaches.Unseen) &&
       Callee.Weight <= HostWeight && Steps < Budget / 2))
    return true;
  bool IsOfInterest = false;
  for (const Value &Each : Call.Arguments) {
    IsOfInterest |= Table.any(Each.Number, &Symbol::IsFromStatus);
    memory().forEachReachable(Each.Base, [&](SymbolId Id) {
      const Origin *Comes =
          regionOf(Id) == Region::Dynamic ? Table[Id].Comes : nullptr;
      IsOfInterest |= regionOf(Id) == Region::Function ||
                      (Comes && Comes->Lives != api::Space::Pageable &&
                       Comes->Lives != api::Space::Host);
    });
  }
  return IsOfInterest;
}

const Frame &Walker::frameFor(const LinkedFunction &Callee) {
  const Frame *&Known = Frames[{Here.In, Here.Step, Callee.Id}];
  if (!Known)
    Known = &Shared.Frames.emplace_back(
        Frame{&Callee, Here.In, Here.Step, Here.In->Depth + 1,
              Here.In->FirstLocal +
                  static_cast<uint32_t>(Here.function().Locals.size()),
              Here.In->FirstRegister + Here.function().Registers});
  return *Known;
}

std::optional<Walker::Next> Walker::enter(Activation &Running,
                                          const Invocation &Call) {
  const LinkedFunction &Callee = *Call.Callee;
  const Frame &In = frameFor(Callee);
  std::optional<State> Before;
  Tick Share = Deadline;
  if (Callee.Weight > SafeWeight ||
      (!Callee.Source->IsLibrary && !Callee.Source->Loops.empty())) {
    Before = *Path;
    Tick Left = Deadline - Steps;
    Share = Steps + (Callee.Reaches.Cuda || Summary
                         ? Left - (Left / 8)
                         : std::min(Left / 2, HostShare));
  }
  bool WasFailing = Path->isFailing();
  bool WasUnwinding = std::exchange(Path->IsUnwinding, false);
  Point ThrownAt = Path->ThrownAt;
  const std::vector<std::string> *Exception = Path->Exception;
  Tick StatementStarted = Path->StatementStarted;
  for (auto [Index, Passed] : llvm::enumerate(Call.Arguments)) {
    if (Index >= Callee.Source->Parameters.size()) {
      markRead(Passed);
      memory().escape(Passed.Base);
      continue;
    }
    uint64_t Size = Callee.Source->Locals[Index].Size;
    SymbolId Slot = makeId(Region::Local, In.FirstLocal + Index);
    memory().store(Value::address(Slot), Passed, Size != 0 ? Size : 8);
    memory().edit(Slot).Filled = Passed.isZero() ? 0 : Steps;
  }

  std::vector<State> Finished;
  Tick Started = Steps;
  if (llvm::SaveAndRestore Limit(Deadline, Share);
      !run(In, std::move(*Path), Finished)) {
    if (!Before)
      return Ended;
    // A late call fails for want of budget, and not for its own size.
    if (Steps - Started >= (Callee.Reaches.Cuda ? Budget / 2 : HostShare / 2))
      Shared.TooCostly.insert(Callee.Id);
    if (Callee.Reaches.Cuda)
      Shared.tell(&Observer::ranOutOfBudget, Callee);
    *Path = std::move(*Before);
    return std::nullopt;
  }

  State *Own = Path;
  Next Continued = Ended;
  for (State &Each : Finished) {
    llvm::SaveAndRestore Returned(Path, &Each);
    Each.StatementStarted = StatementStarted;
    Next Target = position() + 1;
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
      setResult(Result);
      Each.MayHaveLostPointer |= memory().isAllocation(Result.Base);
      if (Here.Step->IsPointer)
        adoptOrigin(Result, Shared.Inferred.ofResult(*Here.Step));
      handOver(Call, In);
      receiveStatus(Call, Result, WasFailing);
    }
    if (Target != Ended && Finished.size() == 1) {
      *Own = std::move(Each);
      Continued = Target;
    } else if (Target != Ended) {
      Running.Waiting[Target].push_back(std::move(Each));
    }
  }
  return Continued;
}

// A function that returns the one block it allocated is an allocator, and its
// caller is where the memory belongs.
void Walker::handOver(const Invocation &Call, const Frame &Callee) {
  const LinkedFunction &Function = *Callee.Function;
  if (!Function.Reaches.CudaAllocation && !Function.Reaches.HostEffects &&
      !Function.Reaches.Unseen)
    return;
  SymbolId Only = 0;
  for (const ObjectEntry &Each : Path->Objects)
    if (Each.Shared->Owner.In == &Callee && Each.Shared->Is == Life::Live &&
        Each.Shared->Born >= Path->StatementStarted &&
        memory().isTracked(Each.Id)) {
      if (Only != 0)
        return;
      Only = Each.Id;
    }
  if (Only == 0)
    return;
  bool IsHandedOut =
      Path->Registers[Here.In->FirstRegister + Here.Step->Result].Base == Only;
  Place Receiver;
  for (auto [Parameter, Passed, Described] : llvm::zip(
           Function.Source->Parameters, Call.Arguments, Call.Made.Arguments)) {
    const Object *Holder =
        Parameter.IsOutPointer ? memory().find(Passed.Base) : nullptr;
    if (Holder && Passed.Number.isConstant() &&
        Holder->Holds.read(Table, Passed.Number.Constant, 8, true).Base ==
            Only) {
      IsHandedOut = true;
      Receiver = Here.place(Described.Core);
    }
  }
  if (IsHandedOut) {
    memory().edit(Only).Owner = Here;
    memory().edit(Only).Receiver = Receiver;
  }
}

Value Walker::unknownResult(const Invocation &Call) {
  // cuBLAS and its relatives have statuses of their own.
  bool IsLibraryStatus =
      Call.Callee && Call.Callee->Library == api::Library::DeviceLibrary &&
      Call.Callee->Source->HasCLinkage && !Here.Step->IsPointer && !Summary;
  if (Call.Made.ReturnsStatus || IsLibraryStatus) {
    Value Status = newStatus();
    if (IsAskedAgain && !Status.isConstant() && Call.Callee->Api &&
        Call.Callee->Api->IsQuery)
      Table[Table.lone(Status.Number)].IsGuess = true;
    return Status;
  }
  // A container or an atomic counter answers with the program's own state.
  bool IsGuess = !Call.Callee || !Call.Callee->Source->IsLibrary ||
                 Call.Callee->Library == api::Library::Other || IsAskedAgain ||
                 Call.Callee->Source->Name.starts_with("__sync_") ||
                 Call.Callee->Source->Name.starts_with("std::");
  if (Here.Step->IsPointer) {
    Value Result = Table.fresh(true, IsGuess, Here);
    adoptOrigin(Result, Shared.Inferred.ofResult(*Here.Step));
    return Result;
  }
  bool MayChange =
      llvm::any_of(Call.Made.Arguments, [](const ir::Argument &Each) {
        return Each.IsPointer && !Each.IsReadOnly;
      });
  if (!Call.Callee || Call.Made.IsDiscarded || MayChange || Summary)
    return Table.fresh(false, IsGuess, Here);
  SymbolId FirstNew = Table.add(Symbol());
  // Asked twice, as in `if (useGpu())`, a function is taken to answer alike.
  Linear Result =
      Table.opaque(CallDetail, {Call.Callee->Id},
                   {Path->Loops.empty() ? 0 : Path->Loops.back().TurnStarted});
  for (const Value &Each : Call.Arguments) {
    const Object *Target = memory().find(Each.Base);
    Result =
        Table.opaque(CallDetail, Result,
                     Table.add(Each.Number, {(int64_t{Each.Base} << 24) +
                                             (Target ? Target->Filled : 0)}));
  }
  if (Table.lone(Result) >= FirstNew)
    Table[Table.lone(Result)].IsGuess |= IsGuess;
  Table[Table.lone(Result)].IsFromStatus = false;
  return {Result};
}

void Walker::borrow(const Invocation &Call) {
  api::Library Of = Call.Callee->Library;
  Forgetting Answer = IsAskedAgain ? Forgetting::Guess : Forgetting::Input;
  bool IsOnDevice =
      Of == api::Library::Cuda || Of == api::Library::DeviceLibrary;
  for (auto [Passed, Described] :
       llvm::zip(Call.Arguments, Call.Made.Arguments)) {
    Value Address = Described.IsPointer && !Passed.IsUndefined
                        ? memory().asPointer(Passed)
                        : Passed;
    if (Address.Base == 0 ||
        (Described.Pointee == ir::TypeClass::Record &&
         Described.PointeeSize == 0 && !Described.IsIndirect))
      continue;
    if (IsOnDevice && memory().isTracked(Address.Base))
      access({event(), describe(Passed, &Described), Accessor::Mention});
    bool IsRange = Described.IsIndirect && Described.IsReadOnly &&
                   Described.Pointee == ir::TypeClass::Record &&
                   !Call.Callee->Source->HasCLinkage;
    memory().forEachReachable(Address.Base, [&](SymbolId Each) {
      bool IsDirect = Each == Address.Base;
      bool Writes = IsDirect
                        ? !Described.IsReadOnly
                        : regionOf(Each) != Region::Local &&
                              (IsOnDevice || IsRange || !Described.IsReadOnly);
      noteUse(Each, true, Writes);
      if (IsOnDevice && memory().isAllocation(Each))
        memory().edit(Each).IsRead = true;
      if (!Writes)
        return;
      if (!IsDirect)
        memory().forget(Value::address(Each), std::nullopt,
                        IsRange && !IsOnDevice ? Forgetting::Input
                                               : Forgetting::Numbers);
      else if (Described.Extent != 0)
        memory().forget(Address, Described.Extent,
                        IsOnDevice && !Described.IsIndirect &&
                                Described.Extent > Described.PointeeSize
                            ? Forgetting::Numbers
                            : Answer);
      else
        memory().forget(
            Address,
            Described.Pointee == ir::TypeClass::Pointer && IsOnDevice
                ? std::optional<int64_t>(8)
                : std::nullopt,
            Described.Pointee == ir::TypeClass::Pointer ||
                    (!IsOnDevice && Described.Pointee == ir::TypeClass::Record)
                ? Forgetting::Input
                : Forgetting::Numbers);
    });
  }
}

void Walker::giveAway(const Invocation &Call) {
  for (auto [Passed, Described] :
       llvm::zip(Call.Arguments, Call.Made.Arguments)) {
    Value Address = Described.IsPointer && !Passed.IsUndefined
                        ? memory().asPointer(Passed)
                        : Passed;
    // The object that a method was called on is known to its last byte, and
    // what lies around it stays as it is.
    const Object *Holder = memory().find(Address.Base);
    bool IsPart = Described.Extent != 0 && Address.Number.isConstant() &&
                  Address.Base != 0 && Described.IsIndirect && Call.Callee &&
                  Call.Callee->Source->IsLibrary;
    llvm::SmallVector<SymbolId> Given;
    if (!IsPart)
      Given.push_back(Address.Base);
    else if (Holder)
      for (const Cell &Each :
           Holder->Holds.overlapping(Address.Number.Constant, Described.Extent))
        Given.push_back(Each.isPointer() ? Each.Held.Base : 0);
    for (SymbolId Root : Given)
      memory().forEachReachable(Root, [&](SymbolId Each) {
        bool Writes = Each != Address.Base || !Described.IsReadOnly;
        noteUse(Each, true, Writes);
        memory().escape(Each);
        if (Writes)
          memory().forget(Value::address(Each), std::nullopt,
                          Forgetting::Guess);
      });
    if (IsPart && !Described.IsReadOnly) {
      memory().forget(Address, Described.Extent, Forgetting::Guess);
      memory().edit(Address.Base).Filled = Steps;
    }
  }
}

void Walker::forgetUnseenEffects() {
  llvm::SmallVector<SymbolId> Exposed;
  for (const ObjectEntry &Each : Path->Objects)
    if (Each.Shared->HasEscaped && !memory().isTracked(Each.Id))
      Exposed.push_back(Each.Id);
  for (SymbolId Each : Exposed)
    memory().forget(Value::address(Each), std::nullopt, Forgetting::Guess);
  memory().forgetGlobals();
  Path->Queued.forget();
  endLaunches(true);
}

Value Walker::skip(const Invocation &Call) {
  const LinkedFunction *Callee = Call.Callee;
  if (!Callee || !Callee->isDefined() || Callee->Reaches.Unseen) {
    flushDiscarded();
    giveAway(Call);
    forgetUnseenEffects();
    return unknownResult(Call);
  }
  const program::Reach &Reaches = Callee->Reaches;
  if (Reaches.Keeps || Here.Step->IsPointer || Call.Made.ReturnsObject) {
    giveAway(Call);
  } else {
    // It can only compute with what it is given.
    for (auto [Passed, Described] :
         llvm::zip(Call.Arguments, Call.Made.Arguments))
      memory().forEachReachable(Passed.Base, [&](SymbolId Each) {
        bool Writes = Each != Passed.Base || !Described.IsReadOnly;
        noteUse(Each, true, Writes);
        if (Writes)
          memory().forget(Value::address(Each), std::nullopt,
                          Forgetting::GuessNumbers);
        if (Reaches.Cuda && memory().isAllocation(Each))
          memory().edit(Each).IsRead = true;
      });
  }
  if (Reaches.AnyGlobal || Reaches.Cuda)
    memory().forgetGlobals();
  else
    for (GlobalId Each : Reaches.WrittenGlobals)
      memory().forget(Value::address(makeId(Region::Global, Each)),
                      std::nullopt, Forgetting::Guess);
  if (Reaches.Cuda)
    Path->Queued.forget();
  if (Reaches.LastError)
    collectLastError();
  return unknownResult(Call);
}

} // namespace memlint::analysis
