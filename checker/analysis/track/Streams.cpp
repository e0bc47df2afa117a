#include "analysis/track/Streams.h"

#include "analysis/track/Operation.h"
#include "analysis/walk/Machine.h"
#include "program/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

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

void Streams::submit(Machine &Walk, const Operation &Submitted) {
  enqueue(Submitted.Stream);
  for (const Operation::Span &Each : Submitted.Spans) {
    if (IsCapturing || !Each.Start.isSharedWithDevice())
      continue;
    Work Queued{Walk.Here,
                Submitted.StreamArgument,
                Each.Start.Held.Base,
                Each.Start.Held.Number,
                Each.Bytes,
                Each.Writes,
                false,
                {Submitted.Stream}};
    if (llvm::is_contained(Pending, Queued))
      continue;
    if (Pending.size() < limits::MaxPendingWork)
      Pending.push_back(std::move(Queued));
    else
      Walk.cut(Limit::PendingWork, Walk.Root);
  }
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

void Streams::announce(Queue Stream) {
  enqueue(Stream);
  for (Work &Each : Pending)
    Each.IsAnnounced |= isAwaitedBy(Each, Stream);
}

void Streams::forgetAnnounced() {
  llvm::erase_if(Pending, [](const Work &Each) { return Each.IsAnnounced; });
}

void Streams::addDiffering(const Streams &Other,
                           llvm::SmallVectorImpl<SymbolId> &Objects) const {
  if (!differsFrom(Other))
    return;
  for (auto [Own, Theirs] : {std::pair(&Pending, &Other.Pending),
                             std::pair(&Other.Pending, &Pending)})
    for (const Work &Each : *Own)
      if (!llvm::is_contained(*Theirs, Each))
        Objects.push_back(Each.Object);
}

void Streams::join(const Streams &Other) {
  IsCapturing |= Other.IsCapturing;
  llvm::erase_if(Pending, [&](const Work &Each) {
    return !llvm::is_contained(Other.Pending, Each);
  });
}

/// Whether the access surely touches a byte that the work does.
static bool overlaps(const AccessEvent &Access, const Work &Queued) {
  const Numbers &Path = Access.Path;
  Linear Size = Access.Covers
                    ? Access.Covers->Bytes.Number
                    : Linear{std::max<int64_t>(Access.ElementSize, 1)};
  Linear Distance = Path.add(Access.Accessed.Held.Number, Queued.Offset, -1);
  Range Apart = Path.range(Distance);
  bool CoversItsStart =
      Apart == Range::only(0) ||
      (Apart.High <= 0 && Path.range(Path.add(Distance, Size)).Low > 0);
  if (!Queued.Bytes)
    return CoversItsStart;
  Linear Beyond = Path.add(Distance, *Queued.Bytes, -1);
  bool IsWhole =
      Queued.Offset == Linear() && Access.Accessed.Bytes &&
      Path.range(Path.add(*Queued.Bytes, Access.Accessed.Bytes->Number, -1))
              .Low >= 0;
  return CoversItsStart || IsWhole ||
         (Apart.Low >= 0 && Path.range(Beyond).High < 0);
}

void Streams::on(Machine &, const Accessing &Next) {
  AccessEvent &Access = Next.Access;
  if (Access.By != Accessor::Host)
    return;
  auto Race = llvm::find_if(Pending, [&](const Work &Each) {
    return Each.Object == Access.Accessed.Held.Base &&
           (Each.Writes || Access.Writes) && overlaps(Access, Each);
  });
  if (Race == Pending.end())
    return;
  Queue Stream = Race->Waiters.front();
  Access.Race = *Race;
  Access.IsOnlyStream = llvm::all_of(Pending, [&](const Work &Other) {
    return Other.Waiters.front() == Stream;
  });
  // Go on as the mended program would, so that one cause is one finding.
  synchronize(Stream);
}

} // namespace memlint::analysis
