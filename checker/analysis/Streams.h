// Work that the host has queued and not yet waited for.
//
// Each piece of work lists its waiters: the streams and events whose
// synchronization would wait for it. Recording an event, waiting for one, and
// the legacy default stream's rules only add waiters.

#ifndef MEMLINT_ANALYSIS_STREAMS_H
#define MEMLINT_ANALYSIS_STREAMS_H

#include "analysis/ProgramTypes.h"
#include "analysis/Value.h"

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
  llvm::SmallVector<Queue, 2> Waiters;

  bool operator==(const Work &) const = default;
};

class Streams {
public:
  /// Something goes into the stream, behind what the default stream's rules
  /// say.
  void enqueue(Queue Stream);
  void add(Work Queued, Queue Stream);
  void synchronize(Queue Awaited);
  void record(Queue Event, Queue Stream);
  void wait(Queue Stream, Queue Event);
  void forget() { Pending.clear(); }
  /// Keeps the work that is pending in both.
  void join(const Streams &Other);

  llvm::ArrayRef<Work> pending() const { return Pending; }
  bool operator==(const Streams &) const = default;

private:
  std::vector<Work> Pending;
};

} // namespace memlint::analysis

#endif
