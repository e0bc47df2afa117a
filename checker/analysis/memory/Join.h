// Merging the paths that meet at one place.
//
// Paths that agree on their allocations become one at almost no loss. Where
// their numbers differ, a selector that is 0 or 1 keeps them correlated:
//
//   if (n > 5) { mode = 2; } else { mode = 7; }   // mode = 2 + 5*s
//
// and a later test of `mode` brings back what was known about `n`.

#ifndef MEMLINT_ANALYSIS_MEMORY_JOIN_H
#define MEMLINT_ANALYSIS_MEMORY_JOIN_H

#include "analysis/memory/State.h"

namespace memlint::analysis {

/// Adds the path to those waiting at one place. Beyond MaxPaths, paths are
/// merged whatever that loses; it returns false when that could hide a finding.
bool addPath(Machine &Walk, std::vector<State> &Waiting, State &&Arrived,
             size_t MaxPaths);

} // namespace memlint::analysis

#endif
