// Asks git about a work tree, with its hooks and monitors off.

#ifndef MEMLINT_SOURCE_GIT_H
#define MEMLINT_SOURCE_GIT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <string>

namespace memlint {

/// The work tree that holds this absolute path, or an empty string.
std::string enclosingRepository(llvm::StringRef Path);

/// Runs git in Folder and gives its output, or the first line of its complaint.
llvm::Expected<std::string> runGit(llvm::StringRef Folder,
                                   llvm::ArrayRef<llvm::StringRef> Arguments);

/// The untracked files and folders below Folder that git ignores, as absolute
/// paths. A folder stands for all that it holds. When git ignores Folder itself
/// there are none, since whoever asks about it wants what is inside.
llvm::Expected<llvm::StringSet<>> ignoredPaths(llvm::StringRef Folder);

} // namespace memlint

#endif
