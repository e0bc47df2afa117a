#include "diagnose/fix/Checkers.h"

namespace memlint::diagnose {

using program::LinkedFunction;

static bool waits(const ControlFlow &Flow, Step At) {
  return Flow.does(At, api::Effect::SynchronizeDevice) ||
         Flow.does(At, api::Effect::Synchronize);
}

Checkers::Checkers(const ControlFlow &Flow)
    : Flow(Flow),
      Waiting(Flow.reaching([&](Step Each) { return waits(Flow, Each); })) {
  for (const LinkedFunction &Function : Flow.Linked.Functions)
    for (const ir::Statement &Each : Function.Source->Statements) {
      if (Each.Checker == ir::None || Function.Unit->IsDeviceSide)
        continue;
      const ir::Unit &Unit = *Function.Unit->Source;
      CheckerFacts &Facts = Known[keyOf(Unit, Unit.Checkers[Each.Checker])];
      if (Facts.Uses.empty())
        study({&Function, &Each}, Facts);
      Facts.Uses.push_back({&Function, &Each});
    }
}

Checkers::Key Checkers::keyOf(const ir::Unit &Unit,
                              const ir::StatusChecker &Checker) {
  bool HasFile = !Checker.Parts.empty() && Checker.Parts[0].isValid();
  return {Checker.Name, HasFile
                            ? llvm::StringRef(Unit.Files[Checker.Parts[0].File])
                            : (Checker.NeedsDefinition ? "new" : "")};
}

void Checkers::study(StatementRef Use, CheckerFacts &Studied) const {
  Step Status;
  for (Step Each : stepsOf(*Use.In)) {
    if (!Status && Each->Where == Use->Call &&
        (Each.call() ? Each.call()->ReturnsStatus : Each->Does == ir::Op::Load))
      Status = Each;
    if (!Use->Where.contains(Each->Where) || Use->Call.contains(Each->Where))
      continue;
    const LinkedFunction *Callee = Flow.callee(Each);
    Studied.EndsProcess |=
        Flow.mayEndProcess(Each) || (Callee && Callee->isUnseen());
    Studied.Throws |= Flow.mayThrow(Each);
    Studied.Waits |= waits(Flow, Each) || Flow.callsAny(Each, Waiting);
  }
  Studied.LosesStatus = Status && useOfStatus(Flow, Status).isLost();
}

const CheckerFacts &Checkers::factsOf(const ir::Unit &Unit,
                                      const ir::StatusChecker &Checker) const {
  CheckerFacts &Facts = Known[keyOf(Unit, Checker)];
  Facts.Throws |= Checker.Throws;
  Facts.Returns |= Checker.Returns;
  // A new macro, or the one that the options name.
  Facts.EndsProcess |= Facts.Uses.empty() && !Facts.Throws && !Facts.Returns;
  return Facts;
}

} // namespace memlint::diagnose
