// The bytes in which one program's findings rest in the cache.

#ifndef MEMLINT_LINT_STOREDFINDINGS_H
#define MEMLINT_LINT_STOREDFINDINGS_H

#include "report/Cut.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace memlint::lint {

struct StoredFindings {
  std::vector<Finding> Findings;
  /// What the findings may lack.
  std::vector<Cut> Cuts;

  std::string store() const;
  /// Empty when the bytes are not what store gave.
  static std::optional<StoredFindings> restore(llvm::StringRef Bytes);
};

} // namespace memlint::lint

#endif
