// Loops never fork a path. A short one that does something of interest runs
// turn by turn. Any other is taken to run once as it starts, once more with its
// counters forgotten, and to end after that.

#ifndef MEMLINT_ANALYSIS_WALK_LOOPS_H
#define MEMLINT_ANALYSIS_WALK_LOOPS_H

#include "analysis/walk/Schedule.h"

namespace memlint::analysis {

Next testLoop(Machine &Walk, Schedule &Running);
/// For a `goto` that leads back.
Next jumpBack(Machine &Walk, Schedule &Running);

} // namespace memlint::analysis

#endif
