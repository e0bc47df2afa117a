// Work that the host has queued and not yet waited for.
//
// Each piece of work lists its waiters: the streams and events whose
// synchronization would wait for it. Recording an event, waiting for one, and
// the legacy default stream's rules only add waiters.

#ifndef MEMLINT_ANALYSIS_TRACK_STREAMS_H
#define MEMLINT_ANALYSIS_TRACK_STREAMS_H

#include "analysis/track/Hooks.h"

namespace memlint::analysis {

/// A stream or an event.
struct Queue {
  static constexpr SymbolId Legacy = UINT32_MAX;
  /// One that may be any other.
  static constexpr SymbolId Unknown = UINT32_MAX - 1;

  SymbolId Id = Legacy;
  /// It orders itself with the legacy default stream.
  bool IsBlocking = true;

  bool operator==(const Queue &) const = default;
};

struct Work {
  /// The launch or copy.
  Point At;
  /// Its stream argument; null or defaulted for the default stream.
  const ir::Argument *Stream = nullptr;
  SymbolId Object = 0;
  /// It touches the byte at Offset for sure, and Bytes from there when known.
  Linear Offset;
  std::optional<Linear> Bytes;
  bool Writes = false;
  /// A host function follows it, and may tell another thread that it is done.
  bool IsAnnounced = false;
  llvm::SmallVector<Queue, 2> Waiters;

  bool operator==(const Work &) const = default;
};

struct Operation;

struct Streams {
  bool IsCapturing = false;

  /// Puts the operation into its stream, and remembers what the host could race
  /// with.
  void submit(Machine &Walk, const Operation &Submitted);
  void synchronize(Queue Awaited);
  void synchronizeDevice() { Pending.clear(); }
  void record(Queue Event, Queue Stream);
  void wait(Queue Stream, Queue Event);
  bool isIdle() const { return Pending.empty(); }
  /// Queues a host function.
  void announce(Queue Stream);
  /// The host may have waited for what a host function does.
  void forgetAnnounced();
  /// Something may have waited for any of the work.
  void forget() { Pending.clear(); }

  bool differsFrom(const Streams &Other) const {
    return Pending != Other.Pending;
  }
  /// Adds the objects of the work that is pending in only one.
  void addDiffering(const Streams &Other,
                    llvm::SmallVectorImpl<SymbolId> &Objects) const;
  /// Keeps the work that is pending in both.
  void join(const Streams &Other);
  void on(Machine &, const UnseenCodeRan &) { forget(); }
  /// Finds the work that a host access races with.
  void on(Machine &Walk, const Accessing &Next);

private:
  /// Something goes into the stream, behind what the default stream's rules
  /// say.
  void enqueue(Queue Stream);

  std::vector<Work> Pending;
};

} // namespace memlint::analysis

#endif
