#include "analysis/models/Libraries.h"

#include "analysis/models/Models.h"
#include "analysis/models/Unseen.h"
#include "analysis/track/Operation.h"
#include "analysis/walk/Accesses.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

using api::Role;
using api::Space;

static void useByRoles(Machine &Walk, const Invocation &Call) {
  std::optional<int64_t> PointerMode;
  if (std::optional<Value> Handle = Call.value(Role::BlasHandle)) {
    // The legacy API has the same names, and other arguments.
    if (!Call.argument(Role::BlasHandle)->IsPointer)
      return;
    if (!Walk.Linked.SetsPointerMode && Walk.Linked.IsClosed)
      PointerMode = 0;
    else if (Walk.memory().isAllocation(Handle->Base))
      PointerMode = Walk.event().Path.constant(
          Walk.memory().load(*Handle, sizeof(int), false));
  }
  for (auto [Is, Passed, Described] : llvm::zip(
           Call.api().ArgumentRoles, Call.Arguments, Call.Made.Arguments)) {
    if (Is < Role::HostIn || Is > Role::ScalarOut || Described.IsIndirect)
      continue;
    bool Writes =
        Is == Role::HostOut || Is == Role::DeviceOut || Is == Role::ScalarOut;
    bool IsScalar = Is == Role::ScalarIn || Is == Role::ScalarOut;
    if (Walk.isOnDevice())
      accessDirectly(Walk, Walk.memory().asPointer(Passed),
                     Described.PointeeSize, Writes);
    else if (IsScalar ? PointerMode == 1
                      : Is == Role::DeviceIn || Is == Role::DeviceOut)
      access(Walk, {Walk.event(), Walk.describe(Passed, &Described),
                    Accessor::DeviceApi, Writes});
    else if (Passed.Base != 0 && (!IsScalar || PointerMode == 0))
      access(Walk,
             {Walk.event(), Walk.describe(Passed, &Described), Accessor::Host,
              Writes, std::nullopt, Described.PointeeSize});
  }
}

// Which stream a handle uses is not followed, so any wait counts.
static void queueLibraryWork(Machine &Walk, const Invocation &Call) {
  Operation Queued{{Queue::Unknown}};
  for (auto [Is, Passed] : llvm::zip(Call.api().ArgumentRoles, Call.Arguments))
    if (Pointer Result = Walk.describe(Passed);
        Is == Role::DeviceOut && Result.Lives == Space::Managed)
      Queued.Spans.push_back({Result, std::nullopt, true});
  Walk.tracker<Streams>().submit(Walk, Queued);
}

static void forgetWrittenLocals(Machine &Walk, const Invocation &Call) {
  for (auto [Passed, Described] :
       llvm::zip(Call.Arguments, Call.Made.Arguments))
    if (regionOf(Passed.Base) == Region::Local && !Described.IsReadOnly)
      Walk.memory().forget(Passed,
                           Described.Extent != 0
                               ? std::optional<int64_t>(Described.Extent)
                               : std::nullopt,
                           Memory::Forgetting::Guess);
}

void callLibrary(Machine &Walk, Invocation &Call) {
  const LinkedFunction &Callee = *Call.Callee;
  if (Callee.Api)
    useByRoles(Walk, Call);
  if (Walk.isOnDevice()) {
    forgetWrittenLocals(Walk, Call);
    return;
  }
  bool RunsCallback =
      !Callee.usesDevice() &&
      !Callee.Source->Name.starts_with("std::basic_ostream") &&
      llvm::any_of(Call.Made.Arguments,
                   [](const ir::Argument &Each) { return Each.IsCallable; });
  if (Callee.effect() == api::Effect::Escape || RunsCallback)
    giveAway(Walk, Call);
  else
    borrow(Walk, Call);
  if (RunsCallback)
    forgetUnseenEffects(Walk);
  if (!Callee.usesDevice())
    return;
  Walk.tracker<Streams>().forget();
  if (Callee.Api && Call.find(Role::BlasHandle) && !Call.find(Role::ScalarOut))
    queueLibraryWork(Walk, Call);
}

void setPointerMode(Machine &Walk, Invocation &Call) {
  Walk.memory().store(
      pointerArgument(Walk, Call, Role::BlasHandle),
      Call.value(Role::Value).value_or(Walk.Table.fresh(false, true)),
      sizeof(int));
}

} // namespace memlint::analysis
