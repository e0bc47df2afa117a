// Tells `&pointer` and `&vector` from the memory that they lead to.

#ifndef MEMLINT_ANALYSIS_MODELS_MISADDRESSING_H
#define MEMLINT_ANALYSIS_MODELS_MISADDRESSING_H

#include "analysis/walk/Machine.h"

namespace memlint::analysis {

/// Whether Given is the address of the pointer or container that was meant.
bool isMisaddressed(Machine &Walk, const Pointer &Given,
                    const std::optional<Value> &Bytes, bool WantsDevice);

} // namespace memlint::analysis

#endif
