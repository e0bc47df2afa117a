// Findings hold absolute paths; people and other tools want relative ones.

#ifndef MEMLINT_REPORT_PATHS_H
#define MEMLINT_REPORT_PATHS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace memlint::report {

/// Absolute, with the links resolved in as much of it as exists.
std::string canonicalPath(llvm::StringRef Path);

/// May start with `..`.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);

/// Relative when Folder holds Path, and otherwise unchanged.
std::string shortenedPath(llvm::StringRef Path, llvm::StringRef Folder);

} // namespace memlint::report

#endif
