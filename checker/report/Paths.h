// Findings hold absolute paths; people and other tools want relative ones.

#ifndef MEMLINT_REPORT_PATHS_H
#define MEMLINT_REPORT_PATHS_H

#include "source/Paths.h"

namespace memlint::report {

/// May start with `..`.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);

/// Relative when Folder holds Path, and otherwise unchanged.
std::string shortenedPath(llvm::StringRef Path, llvm::StringRef Folder);

} // namespace memlint::report

#endif
