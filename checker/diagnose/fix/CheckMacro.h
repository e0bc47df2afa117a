// The check macros that fixes add to a project without one, and their place
// among a file's directives.

#ifndef MEMLINT_DIAGNOSE_FIX_CHECKMACRO_H
#define MEMLINT_DIAGNOSE_FIX_CHECKMACRO_H

#include "ir/Syntax.h"
#include "source/SourceFile.h"

namespace memlint::diagnose {

std::string definitionOf(const ir::StatusChecker &Checker);

/// The offset at which to insert the definition, and its text.
std::pair<uint32_t, std::string>
defineCheckMacro(const SourceFile &File, const ir::StatusChecker &Checker);

} // namespace memlint::diagnose

#endif
