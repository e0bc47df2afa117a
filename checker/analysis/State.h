// Everything that one path knows. Forking a path copies it; objects are shared
// until one side writes.

#ifndef MEMLINT_ANALYSIS_STATE_H
#define MEMLINT_ANALYSIS_STATE_H

#include "analysis/Contents.h"
#include "analysis/Facts.h"
#include "analysis/Streams.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <memory>

namespace memlint::analysis {

/// A count of the walk's steps. It only grows along a path; 0 is never.
using Tick = uint32_t;

enum class Life : uint8_t {
  Live,
  Released,
  /** The allocation failed. */ Failed,
  /** Merged paths disagree. */ Unknown
};

/// What is known about an object besides its contents.
struct History {
  Life Is = Life::Live;
  /// A pointer to it went where the analysis cannot follow.
  bool HasEscaped = false;
  bool IsRegistered = false;
  /// Something may have written it, if only zeros.
  bool IsWritten = false;
  /// A kernel, a library or a copy may have read it.
  bool IsRead = false;
  /// It was prefetched or advised.
  bool IsHinted = false;
  /// The program asked where it is, and so may rightly treat it either way.
  bool IsSpaceQueried = false;
  bool IsBlockingStream = true;
  /// Its use by a contradictory copy was as the destination.
  bool WasDestination = false;
  std::optional<Value> Bytes;
  /// The status of the call that allocated it.
  SymbolId Status = 0;
  /// State::Guesses when it was allocated.
  uint32_t Guesses = 0;
  Tick Born = 0;
  /// When it last got data other than zeros.
  Tick Filled = 0;
  Tick LastUse = 0;
  Tick LastHostUse = 0;
  Tick LastKernelUse = 0;
  Point LastKernel;
  /// The allocation, or the call to the wrapper that handed the memory out.
  Point Owner;
  /// The variable or expression that first received it there.
  Place Receiver;
  Point ReleasedAt;
  /// A copy with a contradictory kind, waiting to see how the object is used.
  Point Copied;
};

struct Object : llvm::RefCountedBase<Object>, History {
  Contents Holds;
};

struct ObjectEntry {
  SymbolId Id;
  llvm::IntrusiveRefCntPtr<Object> Shared;
};
/// Sorted by id. A variable that nothing has written has no entry.
using ObjectMap = std::vector<ObjectEntry>;

inline const Object *find(const ObjectMap &Objects, SymbolId Id) {
  auto Found = std::ranges::lower_bound(Objects, Id, {}, &ObjectEntry::Id);
  return Found != Objects.end() && Found->Id == Id ? Found->Shared.get()
                                                   : nullptr;
}

/// A loop that the path is in.
struct LoopRun {
  enum class Phase : uint8_t {
    /// Turns are run one by one.
    Unrolling,
    /// The counters were just forgotten, and the condition is tested again.
    Widened,
    /// The turn that stands for all the others.
    General,
  };
  const Frame *In = nullptr;
  const ir::Loop *Loop = nullptr;
  Phase Stage = Phase::Unrolling;
  uint32_t Turns = 0;
  Tick Started = 0;
  Tick TurnStarted = 0;
  /// How far the counter was from its bound at the last test.
  std::optional<int64_t> Distance;
  std::shared_ptr<const ObjectMap> AtLastTest;
};

struct UnreadStatus {
  SymbolId Id;
  Point Call;
  Point OverwrittenAt;

  bool operator==(const UnreadStatus &) const = default;
};

/// An allocation that this path has lost.
struct Loss {
  Point Owner;
  Point At;
  SymbolId Object = 0;
  /// The path has gone on with its work since.
  bool IsSettled = false;

  bool operator==(const Loss &) const = default;
};

struct State {
  ObjectMap Objects;
  /// The registers of all frames.
  std::vector<Value> Registers;
  Facts Known;
  Streams Queued;
  llvm::SmallVector<LoopRun, 0> Loops;

  llvm::SmallVector<UnreadStatus, 0> Unread;
  /// Calls whose status only a `cudaGetLastError` can still collect.
  llvm::SmallVector<Point, 0> Discarded;
  llvm::SmallVector<Point, 0> UncheckedLaunches;
  llvm::SmallVector<Loss, 0> Losses;
  /// Pointers overwritten since the last search for leaks.
  llvm::SmallVector<std::pair<SymbolId, Point>, 0> Overwritten;

  /// What the last frame returned.
  Value Result;
  /// The type in flight or being handled, followed by its bases.
  const std::vector<std::string> *Exception = nullptr;
  Point ThrownAt;
  bool IsUnwinding = false;

  /// Stands for the values of the globals that have no entry; 0 while they are
  /// as the program started.
  SymbolId GlobalsSource = 0;
  /// How many branches on guesses the path depends on.
  uint32_t Guesses = 0;
  /// The CUDA calls made since one failed, plus one. 0 while none has.
  uint32_t SinceFailure = 0;
  Tick StatementStarted = 0;
  /// When the path last called the API or stored a pointer.
  Tick LastActivity = 0;
  bool MayHaveLostPointer = false;
  /// `main` is returning an error.
  bool IsAborting = false;
  bool IsCapturing = false;
  /// An allocation went to the wrong place, which explains later null pointers.
  bool HasMisplacedAllocation = false;

  bool isFailing() const { return SinceFailure != 0; }
};

} // namespace memlint::analysis

#endif
