#include "analysis/models/Synchronization.h"

#include "analysis/models/Unseen.h"
#include "analysis/walk/Accesses.h"

namespace memlint::analysis {

using api::Role;

/// `cudaStreamLegacy` and `cudaStreamPerThread` are small numbers.
static constexpr int64_t LastDefaultStream = 2;

Queue queueOf(Machine &Walk, const Value &Handle,
              const ir::Argument *Argument) {
  Pointer Given = Walk.describe(Handle, Argument);
  if (Given.Held.isConstant() &&
      Given.Held.Number.Constant <= LastDefaultStream)
    return {};
  access(Walk, {Walk.event(), Given, Accessor::Mention});
  const Object *Target = Walk.memory().find(Given.Held.Base);
  if (!Target || !Walk.memory().isAllocation(Given.Held.Base))
    return {Queue::Unknown};
  Queue Known{Given.Held.Base, Target->IsBlockingStream};
  Walk.memory().edit(Known.Id).LastUse = Walk.now();
  return Known;
}

Queue queueOf(Machine &Walk, const Invocation &Call, Role Wanted) {
  return queueOf(Walk, Call.value(Wanted).value_or(Value()),
                 Call.argument(Wanted));
}

void synchronizeDevice(Machine &Walk, Invocation &) {
  Walk.tracker<Streams>().synchronizeDevice();
}

void synchronize(Machine &Walk, Invocation &Call) {
  bool IsEvent = Call.find(Role::Event).has_value();
  Queue Awaited = queueOf(Walk, Call, IsEvent ? Role::Event : Role::Stream);
  if (!Call.api().IsQuery || !Call.Made.IsDiscarded)
    Walk.tracker<Streams>().synchronize(
        {Awaited.Id, Awaited.IsBlocking && !IsEvent});
}

void recordEvent(Machine &Walk, Invocation &Call) {
  Queue Event{queueOf(Walk, Call, Role::Event).Id, false};
  Walk.tracker<Streams>().record(Event, queueOf(Walk, Call, Role::Stream));
}

void waitEvent(Machine &Walk, Invocation &Call) {
  Queue Event{queueOf(Walk, Call, Role::Event).Id, false};
  Walk.tracker<Streams>().wait(queueOf(Walk, Call, Role::Stream), Event);
}

void queueHostFunction(Machine &Walk, Invocation &Call) {
  Walk.tracker<Streams>().announce(queueOf(Walk, Call, Role::Stream));
  giveAway(Walk, Call);
}

void selectDevice(Machine &Walk, Invocation &) {
  Walk.tracker<Devices>().SelectedAt = Walk.now();
}

void switchCapture(Machine &Walk, Invocation &Call) {
  Walk.tracker<Streams>().IsCapturing =
      Call.api().Does == api::Effect::BeginCapture;
  borrow(Walk, Call);
}

} // namespace memlint::analysis
