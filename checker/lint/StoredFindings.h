// The bytes in which one program's findings rest in the cache.

#ifndef MEMLINT_LINT_STOREDFINDINGS_H
#define MEMLINT_LINT_STOREDFINDINGS_H

#include "report/Finding.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace memlint::lint {

std::string storeFindings(const std::vector<Finding> &Findings);

/// Empty when the bytes are not what storeFindings gave.
std::optional<std::vector<Finding>> restoreFindings(llvm::StringRef Bytes);

} // namespace memlint::lint

#endif
