// Shows edits as changes to whole lines.

#ifndef MEMLINT_REPORT_DIFF_H
#define MEMLINT_REPORT_DIFF_H

#include "report/Finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace memlint::report {

/// Lines keep their endings.
struct LineChange {
  /// How many of the old lines come before this change.
  size_t LinesBefore = 0;
  std::vector<std::string> Removed;
  std::vector<std::string> Added;
};

/// Edits are sorted and do not overlap.
std::vector<LineChange> lineChanges(llvm::StringRef Text,
                                    llvm::ArrayRef<Edit> Edits);

/// Prints a patch for `git apply` or `patch -p1`.
void printUnifiedDiff(llvm::StringRef Path, llvm::StringRef Text,
                      llvm::ArrayRef<Edit> Edits, llvm::raw_ostream &Out);

} // namespace memlint::report

#endif
