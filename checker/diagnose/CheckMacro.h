// The check macro that fixes add to a project without one, and its place among
// a file's directives.

#ifndef MEMLINT_DIAGNOSE_CHECKMACRO_H
#define MEMLINT_DIAGNOSE_CHECKMACRO_H

#include "source/SourceFile.h"

namespace memlint::diagnose {

/// The offset at which to insert the definition, and its text.
std::pair<uint32_t, std::string>
defineCheckMacro(const SourceFile &File, llvm::StringRef Name, bool ForDriver);

/// Whether code at the end of Text is compiled only when code at its start is.
bool isInOneConditional(llvm::StringRef Text);

} // namespace memlint::diagnose

#endif
