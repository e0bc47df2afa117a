// An allocator or releaser that is misspelt in the options would have no
// effect, and its bugs would go unseen.

#ifndef MEMLINT_LINT_UNMATCHEDNAMES_H
#define MEMLINT_LINT_UNMATCHEDNAMES_H

#include "compile/Compile.h"
#include "lint/Runner.h"
#include "report/Formats.h"

namespace memlint::lint {

/// A warning for each name that no function of Inputs has, unless a part of the
/// project that was not parsed may have it.
std::vector<report::Problem>
warnOfUnmatchedNames(llvm::ArrayRef<Input> Inputs,
                     const compile::Compilation &Compiled);

} // namespace memlint::lint

#endif
