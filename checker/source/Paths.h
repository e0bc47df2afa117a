// Every layer names a file by its canonical path, so that equal files have
// equal names.

#ifndef MEMLINT_SOURCE_PATHS_H
#define MEMLINT_SOURCE_PATHS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace memlint {

/// Absolute, with the links resolved in as much of it as exists.
std::string canonicalPath(llvm::StringRef Path);

/// Also true for the folder itself.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

} // namespace memlint

#endif
