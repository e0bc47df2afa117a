// Everything that one path knows. Forking a path copies it; objects are shared
// until one side writes.

#ifndef MEMLINT_ANALYSIS_MEMORY_STATE_H
#define MEMLINT_ANALYSIS_MEMORY_STATE_H

#include "analysis/memory/Object.h"
#include "analysis/values/Facts.h"

#include <memory>

namespace memlint::analysis {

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

struct State {
  ObjectMap Objects;
  /// The registers of all frames.
  std::vector<Value> Registers;
  Facts Known;
  PathTrackers Trackers;
  llvm::SmallVector<LoopRun, 0> Loops;

  /// What the last frame returned.
  Value Result;
  /// The type in flight or being handled, followed by its bases.
  const std::vector<std::string> *Exception = nullptr;
  Point ThrownAt;
  bool IsUnwinding = false;

  /// Stands for the values of the globals that have no entry; 0 while they are
  /// as the program started.
  SymbolId GlobalsSource = 0;
  Tick StatementStarted = 0;
  /// When the path last called the API or stored a pointer.
  Tick LastActivity = 0;

  /// `main` is returning an error.
  bool IsAborting = false;

  template <typename Tracker> Tracker &get() {
    return std::get<Tracker>(Trackers);
  }
  template <typename Tracker> const Tracker &get() const {
    return std::get<Tracker>(Trackers);
  }
  /// A call has failed, and the path is followed through its clean-up.
  bool isFailing() const { return get<Statuses>().SinceFailure != 0; }
};

} // namespace memlint::analysis

#endif
