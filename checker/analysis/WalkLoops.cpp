// Loops never fork a path. One with an unknown bound is taken to run, once as
// it starts and once in general, and to end after that.

#include "analysis/Walker.h"

namespace memlint::analysis {

using Phase = LoopRun::Phase;

/// How many turns of a short loop are run one by one, by its nesting depth.
static constexpr uint32_t MaxTurns[] = {8, 6, 3, 2};

bool Walker::isWorthAnotherTurn(LoopRun &Run) {
  uint32_t Limit =
      MaxTurns[std::min(Path->Loops.size(), std::size(MaxTurns)) - 1];
  if (Summary || Run.Turns >= Limit || Path->LastActivity < Run.TurnStarted ||
      Steps > Budget / 2)
    return false;
  // The second turn shows what the first one left behind.
  if (Run.Turns == 1)
    return true;
  Value Counter = evaluate(Run.Loop->Counter);
  Value Bound = evaluate(Run.Loop->Bound);
  Linear Distance = Table.subtract(Bound.Number, Counter.Number);
  if (!Run.Loop->Counter || !Run.Distance || !Distance.isConstant() ||
      Distance.Constant == *Run.Distance)
    return true;
  return std::abs(static_cast<double>(Distance.Constant) /
                  (static_cast<double>(*Run.Distance) -
                   static_cast<double>(Distance.Constant))) <=
         Limit - Run.Turns;
}

void Walker::widen(const ObjectMap &Before, bool CountsFromBefore) {
  llvm::SmallVector<std::pair<SymbolId, Cell>> Counters;
  for (const ObjectEntry &Each : Path->Objects) {
    const Object *Old = find(Before, Each.Id);
    if (Old == Each.Shared.get() ||
        (!Old && (regionOf(Each.Id) == Region::Local ||
                  memory().isAllocation(Each.Id))))
      continue;
    for (Cell Now : Each.Shared->Holds.Cells) {
      if (Now.Is != Cell::Kind::Scalar || !Now.Held.IsComputed)
        continue;
      Value Then = (Old ? Old->Holds : memory().untouched(Each.Id))
                       .read(Table, Now.Offset, Now.Size, Now.isPointer());
      if (Then == Now.Held || Then.IsUndefined || Then.Base != Now.Held.Base)
        continue;
      // A counter keeps moving the way it went, and a pointer keeps its stride.
      Linear Change = Table.subtract(Now.Held.Number, Then.Number);
      Range Moves = Path->Known.range(Table, Change);
      int64_t Stride =
          Now.isPointer() ? std::abs(Change.isConstant()
                                         ? Change.Constant
                                         : Table.normalize(Change.Terms).second)
                          : 1;
      bool IsMonotonic = Moves.Low >= 0 || Moves.High <= 0;
      Linear Further = Table.number(Table.add(
          {.IsGuess = true, .Bounds = IsMonotonic ? Range::from(0) : Range()}));
      Linear Start = CountsFromBefore ? Then.Number : Now.Held.Number;
      Now.Held.Number =
          Table.add(IsMonotonic || Now.isPointer() ? Start : Linear(), Further,
                    Moves.High <= 0 ? -Stride : Stride);
      Counters.emplace_back(Each.Id, Now);
    }
  }
  for (const auto &[Id, Counter] : Counters)
    memory().edit(Id).Holds.write(Counter);
}

Walker::Next Walker::testLoop(Activation &Running) {
  const ir::Instruction &Step = *Here.Step;
  const ir::Loop &Loop = Here.function().Loops[Step.Extra];
  Linear Tested = truthOf(evaluate(Step.A));
  std::optional<bool> Again = Path->Known.truth(Table, Tested);
  if (Again == false)
    return goTo(Running, Step.Other);
  if (Path->Loops.empty() || Path->Loops.back().Loop != &Loop ||
      Path->Loops.back().In != Running.In)
    Path->Loops.push_back({.In = Running.In, .Loop = &Loop, .Started = Steps});
  LoopRun &Run = Path->Loops.back();

  if (Run.Stage == Phase::General) {
    if (!Again) {
      std::shared_ptr<const ObjectMap> AtStart = Run.AtLastTest;
      if (!assume(Tested, false))
        return Ended;
      // Two turns were walked, but the loop may have run for fewer.
      if (AtStart)
        widen(*AtStart, true);
      return goTo(Running, Step.Other);
    }
    if (Step.A.Is != ir::Operand::Kind::Constant) {
      Path->Loops.pop_back();
      ++Path->Guesses;
      Running.Stalled.try_emplace(Step.Other, std::move(*Path));
    }
    return Ended;
  }
  if (Run.Stage == Phase::Unrolling && Run.Turns != 0 &&
      (!Again || !isWorthAnotherTurn(Run))) {
    Run.Stage = Phase::Widened;
    widen(*Run.AtLastTest, false);
    if (Again)
      Run.AtLastTest.reset();
    return goTo(Running, Loop.Condition);
  }

  if (Run.Stage == Phase::Widened) {
    Run.Stage = Phase::General;
  } else {
    Linear Distance = Table.subtract(evaluate(Loop.Bound).Number,
                                     evaluate(Loop.Counter).Number);
    Run.Distance =
        Distance.isConstant() ? std::optional(Distance.Constant) : std::nullopt;
    Run.AtLastTest = std::make_shared<const ObjectMap>(Path->Objects);
    Steps += Path->Objects.size() / 16;
  }
  ++Run.Turns;
  Run.TurnStarted = Steps;
  return assume(Tested, true) ? goTo(Running, Step.Target) : Ended;
}

} // namespace memlint::analysis
