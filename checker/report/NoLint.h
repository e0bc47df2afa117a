// NOLINT comments, read by clang-tidy's own code.

#ifndef MEMLINT_REPORT_NOLINT_H
#define MEMLINT_REPORT_NOLINT_H

#include "report/Formats.h"

namespace memlint::report {

/// Removes the findings that a comment silences. Returns the unmatched
/// NOLINTBEGIN and NOLINTEND comments of the files that it had to look at.
std::vector<Problem> removeSilenced(std::vector<Finding> &Findings,
                                    SourceFiles &Sources);

} // namespace memlint::report

#endif
