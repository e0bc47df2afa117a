// What library functions do. A row of an API table names an effect, and each
// effect has a model: a function that changes the path and tells the checks.

#ifndef MEMLINT_ANALYSIS_MODELS_MODELS_H
#define MEMLINT_ANALYSIS_MODELS_MODELS_H

#include "analysis/walk/Invocation.h"
#include "analysis/walk/Machine.h"

namespace memlint::analysis {

/// For a library function, with or without a row. Sets Call.Result.
void applyModel(Machine &Walk, Invocation &Call);

/// False when the path has ignored a failure for too long to be of interest.
bool noteCudaCall(Machine &Walk, bool IsCleanUp);

/// The argument with this role, as a pointer. Null when there is none.
Value pointerArgument(Machine &Walk, const Invocation &Call, api::Role Wanted);

/// Stores a pointer, handle or size where the `out` argument says.
void writeOut(Machine &Walk, const Invocation &Call, const Value &Written);

} // namespace memlint::analysis

#endif
