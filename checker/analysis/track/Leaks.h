// The search for allocations that nothing leads to, and what follows a loss.

#ifndef MEMLINT_ANALYSIS_TRACK_LEAKS_H
#define MEMLINT_ANALYSIS_TRACK_LEAKS_H

#include "analysis/track/Hooks.h"

namespace memlint::analysis {

enum class LeakCause : uint8_t {
  EndOfScope,
  Return,
  Jump,
  Exception,
  Overwritten,
  OwnerGone
};

enum class Fate : uint8_t {
  /// It escaped, or was still reachable when the walk ended.
  Kept,
  /// After the loss, `cudaDeviceReset` released it.
  Reset,
  /// After the loss, the process ended with an error.
  Aborted,
  /// After the loss, the program went on.
  Survived,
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

struct Leaks {
  llvm::SmallVector<Loss, 0> Losses;
  /// Pointers overwritten since the last search.
  llvm::SmallVector<std::pair<SymbolId, Point>, 0> Overwritten;
  /// Another search could find something.
  bool MayHaveLostPointer = false;
  /// An allocation went to the wrong place, which explains later null pointers.
  bool HasMisplacedAllocation = false;

  void settleLosses(Machine &Walk, Fate Is);

  bool differsFrom(const Leaks &Other) const { return Losses != Other.Losses; }
  void join(const Leaks &Other);
  void on(Machine &Walk, const StatementEnded &);
  void on(Machine &Walk, const ScopeLeft &Left);
  void on(Machine &Walk, const PathEnded &Ended);
  void on(Machine &Walk, const Overwriting &Write);
  void on(Machine &Walk, const WorkContinued &);

private:
  using Leaving = decltype(ScopeLeft::Variables);
  void findLeaks(Machine &Walk, LeakCause Why, Leaving Variables);
  void reportLeak(Machine &Walk, SymbolId Id, LeakCause Why, Leaving Variables);
};

} // namespace memlint::analysis

#endif
