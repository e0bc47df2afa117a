#include "analysis/track/Migration.h"

#include "analysis/walk/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

void Migration::on(Machine &Walk, const Accessing &Next) {
  AccessEvent &Access = Next.Access;
  const Object *Target = Access.Accessed.Target;
  if (Access.By == Accessor::Host && Target &&
      Access.Accessed.Lives == api::Space::Managed && !Target->IsHinted &&
      Target->LastHostUse < Target->LastKernelUse &&
      llvm::any_of(
          Walk.Path->Loops,
          [&](const LoopRun &Each) {
            return Target->Born < Each.Started &&
                   Each.Started < Target->LastHostUse;
          }))
    Access.TakesTurnsWith = Target->LastKernel;
}

void Migration::on(Machine &Walk, const Accessed &Done) {
  const AccessEvent &Access = Done.Access;
  SymbolId Id = Access.Accessed.Held.Base;
  bool IsManaged = Access.Accessed.Lives == api::Space::Managed;
  if (Access.By == Accessor::Hint) {
    Walk.memory().edit(Id).IsHinted = true;
  } else if (IsManaged && Access.By == Accessor::Host) {
    Walk.memory().edit(Id).LastHostUse = Walk.now();
  } else if (IsManaged && Access.By == Accessor::Launch) {
    Walk.memory().edit(Id).LastKernelUse = Walk.now();
    Walk.memory().edit(Id).LastKernel = Walk.Here;
  }
}

} // namespace memlint::analysis
