// API rows for the allocators, releasers and borrowers that the options name.

#ifndef MEMLINT_LINT_PROJECTFUNCTIONS_H
#define MEMLINT_LINT_PROJECTFUNCTIONS_H

#include "checks/Settings.h"
#include "program/Program.h"

namespace memlint::lint {

/// By qualified name. A row's Names holds the key of its option.
llvm::StringMap<const api::Row *>
namedFunctions(const checks::Settings &Configured);

program::ProjectFunctions
describeProjectFunctions(const checks::Settings &Configured,
                         llvm::ArrayRef<const ir::Unit *> Units);

} // namespace memlint::lint

#endif
