#include "diagnose/flow/Interval.h"

namespace memlint::diagnose {

using program::LinkedFunction;

Interval::Interval(const ControlFlow &Flow, llvm::ArrayRef<Step> Starts,
                   api::Effect Closing)
    : Flow(Flow), Closing(Closing) {
  std::vector<Step> Waiting = Starts.vec();
  llvm::DenseSet<program::FunctionId> Left;
  while (!Waiting.empty()) {
    Step Start = Waiting.back();
    Waiting.pop_back();
    // A function that leaves it open opens it for its callers.
    if (spread(Start) && Left.insert(Start.In->Id).second)
      for (Step Call : Flow.callsOf(*Start.In))
        Waiting.push_back(Call.jump(Call.index() + 1));
  }
}

bool Interval::enter(const LinkedFunction &Function) {
  if (auto [Known, IsNew] = StaysOpen.try_emplace(Function.Id, true); !IsNew)
    return Known->second;
  bool Result = spread({Function, Function.Source->Code.front()});
  return StaysOpen[Function.Id] = Result;
}

bool Interval::spread(Step Start) {
  bool Returns = false;
  Flow.walkFrom(Start, [&](Step At) {
    Inside.insert(At.Source);
    Returns |= At->Does == ir::Op::Return;
    const ir::Call *Made = At.call();
    if (!Made || !Made->Launch.empty())
      return true;
    const LinkedFunction *Callee = Flow.callee(At);
    if (Callee && Callee->isDefined())
      return enter(*Callee);
    bool IsIndirect =
        !Callee || llvm::any_of(Made->Arguments, [](const ir::Argument &Each) {
          return Each.IsCallable;
        });
    if (IsIndirect && !std::exchange(HasEnteredTargets, true))
      for (const LinkedFunction &Each : Flow.Linked.Functions)
        if (Each.isDefined() &&
            (Each.IsAddressTaken || Each.Source->Name.ends_with("operator()")))
          enter(Each);
    return !Flow.does(At, Closing);
  });
  return Returns;
}

} // namespace memlint::diagnose
