// NOLINT comments in the definitions of macros.

#ifndef MEMLINT_REPORT_MACRONOLINT_H
#define MEMLINT_REPORT_MACRONOLINT_H

#include "report/Finding.h"
#include "source/MacroToken.h"
#include "source/SourceFile.h"

#include "llvm/ADT/ArrayRef.h"

namespace memlint::report {

/// Removes the findings whose code passed through a silenced line of a macro.
/// All of a macro's body is shown at one place. So for a finding about a call,
/// each call of that function in the body has to be silenced; for any other,
/// one line of the body is enough.
void removeSilencedInMacros(std::vector<Finding> &Findings,
                            llvm::ArrayRef<MacroToken> Tokens,
                            SourceFiles &Sources);

} // namespace memlint::report

#endif
