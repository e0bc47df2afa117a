// Writes files so that they are always either whole and old, or whole and new.

#ifndef MEMLINT_REPORT_FILEUPDATE_H
#define MEMLINT_REPORT_FILEUPDATE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace memlint::report {

/// Creates or replaces the file that Path leads to, keeping its mode and owner.
/// `-` is stdout.
llvm::Error writeAtomically(llvm::StringRef Path, llvm::StringRef Bytes);

/// Fails, leaving the file alone, if it is read-only or no longer holds Old.
llvm::Error replaceContents(llvm::StringRef Path, llvm::StringRef Old,
                            llvm::StringRef New);

} // namespace memlint::report

#endif
