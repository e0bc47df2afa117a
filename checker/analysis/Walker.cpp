// Scheduling paths, and the instructions that steer them.

#include "analysis/Walker.h"

#include "analysis/Join.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace memlint::analysis {

using ir::Op;

// Past its budget a walk enters no more callees, and at twice that it stops.
static constexpr Tick HostBudget = 200000;
static constexpr Tick LeastHostBudget = 4000;
static constexpr Tick StepsPerInstruction = 8;
static constexpr Tick DeviceBudget = 5000;
static constexpr size_t MaxHostPaths = 6;
static constexpr size_t MaxDevicePaths = 2;
static constexpr unsigned MaxBackwardGotos = 4;

void Walker::walk(const LinkedFunction &Root) {
  Budget = Summary ? DeviceBudget
                   : std::clamp<int64_t>(
                         Shared.Allowance / 2,
                         LeastHostBudget +
                             (StepsPerInstruction * Root.Source->Code.size()),
                         UINT32_MAX);
  Budget = std::min(Budget, HostBudget);
  Deadline = 2 * Budget;
  const Frame &In = Shared.Frames.emplace_back(Frame{&Root});
  State Start;
  Start.GlobalsSource = Root.Source->IsMain ? 0 : Symbols::Outside;
  Path = &Start;
  Here = {&In, Root.Source->Code.data()};
  // A caller that passes other spaces may also pass the flags that guard them.
  bool TrustsOrigins = !Summary && !Shared.Entered.contains(Root.Id);
  for (auto [Index, Parameter] : llvm::enumerate(Root.Source->Parameters)) {
    SymbolId Id = Table.add(
        {.Is = Symbol::Kind::Parameter,
         .Left = {static_cast<int64_t>(Index)},
         .Comes =
             TrustsOrigins ? Shared.Inferred.ofParameter(Parameter) : nullptr,
         .Made = Here});
    uint64_t Size = Root.Source->Locals[Index].Size;
    memory().store(Value::address(makeId(Region::Local, Index)),
                   Parameter.IsPointer ? Value::address(Id)
                                       : Value{Table.number(Id)},
                   Size != 0 ? Size : 8);
  }

  std::vector<State> Finished;
  if (!run(In, std::move(Start), Finished) || HasLostPaths || Steps > Budget)
    Shared.tell(&Observer::ranOutOfBudget, Root);
  if (!Summary)
    Shared.Allowance -= Steps;
  for (State &Each : Finished) {
    Path = &Each;
    bool IsUncalled = Linked.IsClosed && !Root.HasCallers &&
                      !Root.IsAddressTaken && Root.Source->IsInternal;
    endPath(Each.IsAborting || (Root.Source->IsMain && Each.IsUnwinding),
            (Root.Source->IsMain || IsUncalled) && !Each.IsUnwinding);
  }
}

bool Walker::run(const Frame &In, State &&Start, std::vector<State> &Finished) {
  llvm::SaveAndRestore KeepPath(Path);
  llvm::SaveAndRestore KeepPlace(Here);
  Shared.Entered.insert(In.Function->Id);
  Activation Running{&In};
  State Current = std::move(Start);
  Current.Registers.resize(In.FirstRegister + In.Function->Source->Registers);
  uint32_t Position = 0;
  do {
    Path = &Current;
    runPath(Running, Position);
    if (Steps > Deadline)
      return false;
  } while (takeNext(Running, Current, Position));
  Finished = std::move(Running.Finished);
  return true;
}

bool Walker::takeNext(Activation &Running, State &Taken, uint32_t &Position) {
  auto First = [&] {
    return Running.Waiting.empty() ? ir::None : Running.Waiting.begin()->first;
  };
  if (auto Back = Running.Returning.begin();
      Back != Running.Returning.end() && Back->first.first < First()) {
    for (State &Each : Back->second)
      wait(Running.Waiting[Back->first.second], std::move(Each));
    Running.Returning.erase(Back);
  }
  // A loop that no path could leave is left anyway, or all that follows is
  // lost.
  while (!Running.Stalled.empty() &&
         Running.Stalled.begin()->first <= First()) {
    auto Stalled = Running.Stalled.extract(Running.Stalled.begin());
    if (First() > Stalled.key() + 1 &&
        (Running.Returning.empty() ||
         Running.Returning.begin()->first.first >= Stalled.key()))
      Running.Waiting[Stalled.key()].push_back(std::move(Stalled.mapped()));
  }
  if (Running.Waiting.empty())
    return false;
  auto Earliest = Running.Waiting.begin();
  Position = Earliest->first;
  Taken = std::move(Earliest->second.front());
  Earliest->second.erase(Earliest->second.begin());
  if (Earliest->second.empty())
    Running.Waiting.erase(Earliest);
  return true;
}

void Walker::runPath(Activation &Running, uint32_t Position) {
  const std::vector<ir::Instruction> &Code = Running.In->Function->Source->Code;
  while (Position != Ended && ++Steps <= Deadline) {
    Here = {Running.In, &Code[Position]};
    Position = execute(Running);
  }
}

void Walker::wait(std::vector<State> &Waiting, State &&Arrived) {
  size_t MaxPaths = Summary || Steps > Budget ? MaxDevicePaths : MaxHostPaths;
  Steps += Waiting.size() * (1 + (Arrived.Objects.size() / 16));
  HasLostPaths |=
      !addPath(Waiting, std::move(Arrived), MaxPaths, Table, Linked);
}

Walker::Next Walker::goTo(Activation &Running, uint32_t Target) {
  while (!Path->Loops.empty() && Path->Loops.back().In == Running.In &&
         (Target < Path->Loops.back().Loop->Begin ||
          Target >= Path->Loops.back().Loop->End))
    Path->Loops.pop_back();
  uint32_t From = position();
  uint32_t Horizon = std::max(From, Target);
  bool IsFirst =
      (Running.Waiting.empty() || Horizon < Running.Waiting.begin()->first) &&
      (Running.Returning.empty() ||
       Horizon < Running.Returning.begin()->first.first) &&
      (Running.Stalled.empty() || Horizon < Running.Stalled.begin()->first);
  if (IsFirst)
    return Target;
  wait(Target <= From ? Running.Returning[{From, Target}]
                      : Running.Waiting[Target],
       std::move(*Path));
  return Ended;
}

Value Walker::evaluate(ir::Operand Source) {
  const LinkedUnit &Unit = *Here.In->Function->Unit;
  switch (Source.Is) {
  case ir::Operand::Kind::Register:
    return Path->Registers[Here.In->FirstRegister + Source.index()];
  case ir::Operand::Kind::Local:
    return Value::address(
        makeId(Region::Local, Here.In->FirstLocal + Source.index()));
  case ir::Operand::Kind::Global:
    return Value::address(makeId(Region::Global, Unit.Globals[Source.index()]));
  case ir::Operand::Kind::Function:
    return Value::address(
        makeId(Region::Function, Unit.Functions[Source.index()]));
  case ir::Operand::Kind::Constant:
  case ir::Operand::Kind::Absent:
    break;
  }
  return Value::constant(Source.Number);
}

void Walker::setResult(const Value &Result) {
  Path->Registers[Here.In->FirstRegister + Here.Step->Result] = Result;
}

void Walker::clearRegisters(uint32_t First) {
  if (First != ir::None)
    std::fill(Path->Registers.begin() +
                  std::min<size_t>(Here.In->FirstRegister + First,
                                   Path->Registers.size()),
              Path->Registers.end(), Value());
}

Linear Walker::truthOf(const Value &Tested) {
  markRead(Tested);
  if (Tested.IsUndefined)
    return Here.Step->TestsGuard ? Linear() : Table.fresh(false, false).Number;
  return Tested.Base != 0 ? compare(ir::Arithmetic::NotEqual, Tested, Value())
                          : Tested.Number;
}

bool Walker::assume(Linear Tested, bool IsTrue) {
  llvm::SmallVector<SymbolId> Failed;
  if (!Path->Known.assume(Table, Tested, IsTrue, Failed))
    return false;
  for (SymbolId Each : Failed)
    fail(Each);
  return true;
}

Walker::Next Walker::branch(Activation &Running) {
  const ir::Instruction &Step = *Here.Step;
  Linear Tested = truthOf(evaluate(Step.A));
  clearRegisters(Step.Extra);
  if (std::optional<bool> Known = Path->Known.truth(Table, Tested))
    return goTo(Running, *Known ? Step.Target : Step.Other);

  Path->Guesses += static_cast<uint32_t>(Table.any(Tested, &Symbol::IsGuess) ||
                                         Table.isNonLinear(Tested));
  Steps += Path->Objects.size() / 16;
  // The later side waits, so that the earlier one can run at once.
  bool EarlierIsTrue = Step.Target < Step.Other;
  State Later = *Path;
  if (llvm::SaveAndRestore Other(Path, &Later); assume(Tested, !EarlierIsTrue))
    if (Next Target = goTo(Running, std::max(Step.Target, Step.Other));
        Target != Ended)
      Running.Waiting[Target].push_back(std::move(Later));
  return assume(Tested, EarlierIsTrue)
             ? goTo(Running, std::min(Step.Target, Step.Other))
             : Ended;
}

Walker::Next Walker::unwind(Activation &Running, uint32_t Target) {
  Path->IsUnwinding = true;
  return Target != ir::None ? goTo(Running, Target) : finish(Running, Value());
}

Walker::Next Walker::finish(Activation &Running, Value Result) {
  Path->Result = Result;
  Path->Registers.resize(Running.In->FirstRegister);
  while (!Path->Loops.empty() && Path->Loops.back().In == Running.In)
    Path->Loops.pop_back();
  if (!Here.function().IsLibrary &&
      llvm::any_of(Path->Discarded,
                   [&](const Point &Each) { return Each.In == Running.In; }))
    flushDiscarded();
  leave(0, Path->IsUnwinding ? ir::Exit::Exception
                             : static_cast<ir::Exit>(Here.Step->Detail));
  wait(Running.Finished, std::move(*Path));
  return Ended;
}

Walker::Next Walker::execute(Activation &Running) {
  const ir::Instruction &Step = *Here.Step;
  switch (Step.Does) {
  case Op::Move:
    setResult(evaluate(Step.A));
    break;
  case Op::Unknown:
    setResult(Table.fresh(Step.IsPointer, true, Here));
    break;
  case Op::Real:
  case Op::SizeOf:
  case Op::Text:
  case Op::ThreadIndex:
    setResult(literal());
    break;
  case Op::Load:
    load();
    break;
  case Op::Store:
    store();
    break;
  case Op::Copy:
  case Op::Zero:
    copyObject();
    break;
  case Op::Field:
  case Op::Index:
  case Op::Compute:
    setResult(compute());
    break;
  case Op::Convert:
    setResult(convert());
    break;
  case Op::Call:
    if (Next Target = call(Running); Target != position() + 1)
      return Target;
    break;
  case Op::Ignore:
    markRead(evaluate(Step.A));
    break;
  case Op::EndStatement:
    clearRegisters(Step.Extra);
    if (!Here.function().IsLibrary) {
      findLeaks(LeakEvent::Cause::OwnerGone);
      findUnreadStatuses();
      Path->StatementStarted = Steps;
    }
    break;
  case Op::Leave:
    leave(Step.Extra, static_cast<ir::Exit>(Step.Detail));
    break;
  case Op::Finish:
    Path->IsAborting =
        !Here.In->Caller &&
        Path->Known.truth(Table, truthOf(evaluate(Step.A))) == true;
    break;
  case Op::Forget:
    memory().forEachReachable(evaluate(Step.A).Base, [&](SymbolId Each) {
      memory().escape(Each);
      if (Object &Named = memory().edit(Each); Named.Is == Life::Released)
        Named.Is = Life::Unknown;
    });
    forgetUnseenEffects();
    Path->Unread.clear();
    break;
  case Op::Jump:
    if (Step.Detail != 0 && Step.Target <= position() &&
        ++Running.GotoCounts[Step.Target] > MaxBackwardGotos)
      return Ended;
    return goTo(Running, Step.Target);
  case Op::Branch:
    return branch(Running);
  case Op::LoopTest:
    return testLoop(Running);
  case Op::Return:
    Shared.Reached.insert(&Step);
    return finish(Running, evaluate(Step.A));
  case Op::Throw:
    if (Step.Extra != ir::None) {
      Shared.Reached.insert(&Step);
      Path->Exception =
          &Here.In->Function->Unit->Source->Exceptions[Step.Extra];
      Path->ThrownAt = Here;
    }
    return unwind(Running, Step.Target);
  case Op::Catch:
    if (Step.Extra != ir::None &&
        (!Path->Exception ||
         !llvm::is_contained(
             *Path->Exception,
             Here.In->Function->Unit->Source->Exceptions[Step.Extra].front())))
      return goTo(Running, Step.Other);
    Path->IsUnwinding = false;
    return goTo(Running, Step.Target);
  case Op::Stop:
    return Ended;
  }
  return (&Step + 1)->IsLabel ? goTo(Running, position() + 1) : position() + 1;
}

} // namespace memlint::analysis
