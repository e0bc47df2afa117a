// API rows for the allocators, releasers and borrowers that the options name.

#ifndef MEMLINT_LINT_PROJECTFUNCTIONS_H
#define MEMLINT_LINT_PROJECTFUNCTIONS_H

#include "checks/Settings.h"
#include "program/Program.h"

namespace memlint::lint {

program::ProjectFunctions
describeProjectFunctions(const checks::Settings &Configured,
                         llvm::ArrayRef<const ir::Unit *> Units);

} // namespace memlint::lint

#endif
