// Whether managed memory moves back and forth between the host and kernels.

#ifndef MEMLINT_ANALYSIS_TRACK_MIGRATION_H
#define MEMLINT_ANALYSIS_TRACK_MIGRATION_H

#include "analysis/track/Hooks.h"

namespace memlint::analysis {

struct Migration {
  /// It was prefetched or advised.
  bool IsHinted = false;
  Tick LastHostUse = 0;
  Tick LastKernelUse = 0;
  Point LastKernel;

  void join(const Migration &Other) { IsHinted |= Other.IsHinted; }
  static void on(Machine &Walk, const Accessing &Next);
  static void on(Machine &Walk, const Accessed &Done);
};

} // namespace memlint::analysis

#endif
