#include "analysis/Streams.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

static constexpr size_t MaxPending = 64;

static bool isAwaitedBy(const Work &Queued, Queue Waiter) {
  return Waiter.Id == Queue::Unknown ||
         llvm::any_of(Queued.Waiters, [&](Queue Each) {
           return Each.Id == Waiter.Id || Each.Id == Queue::Unknown;
         });
}

static void addWaiter(Work &Queued, Queue Waiter) {
  if (!llvm::is_contained(Queued.Waiters, Waiter))
    Queued.Waiters.push_back(Waiter);
}

void Streams::enqueue(Queue Stream) {
  for (Work &Each : Pending) {
    bool ComesFirst =
        Stream.Id == Queue::Legacy
            ? llvm::any_of(Each.Waiters,
                           [](Queue Waiter) { return Waiter.IsBlocking; })
            : Stream.IsBlocking && isAwaitedBy(Each, Queue());
    if (ComesFirst)
      addWaiter(Each, Stream);
  }
}

void Streams::add(Work Queued, Queue Stream) {
  Queued.Waiters = {Stream};
  if (Pending.size() < MaxPending && !llvm::is_contained(Pending, Queued))
    Pending.push_back(std::move(Queued));
}

void Streams::synchronize(Queue Awaited) {
  enqueue(Awaited);
  llvm::erase_if(Pending,
                 [&](const Work &Each) { return isAwaitedBy(Each, Awaited); });
}

void Streams::record(Queue Event, Queue Stream) {
  enqueue(Stream);
  for (Work &Each : Pending)
    if (isAwaitedBy(Each, Stream))
      addWaiter(Each, Event);
}

void Streams::wait(Queue Stream, Queue Event) {
  for (Work &Each : Pending)
    if (isAwaitedBy(Each, Event))
      addWaiter(Each, Stream);
}

void Streams::join(const Streams &Other) {
  llvm::erase_if(Pending, [&](const Work &Each) {
    return !llvm::is_contained(Other.Pending, Each);
  });
}

} // namespace memlint::analysis
