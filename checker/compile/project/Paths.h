// What a path alone says: where it is, how near to another, and what it holds.

#ifndef MEMLINT_COMPILE_PROJECT_PATHS_H
#define MEMLINT_COMPILE_PROJECT_PATHS_H

#include "compile/flags/Flags.h"
#include "source/Paths.h"

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace memlint::compile {

/// Keeps `..`, whose meaning depends on links.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Directory);

/// The longest path that both are within.
llvm::StringRef commonAncestor(llvm::StringRef First, llvm::StringRef Second);

/// Orders files by nearness to From: the smaller, the nearer.
std::pair<int, int> distance(llvm::StringRef From, llvm::StringRef To);

/// The paths that match a shell pattern below Directory, sorted.
std::vector<std::string> matchingPaths(llvm::StringRef Directory,
                                       llvm::StringRef Pattern);

/// Nothing for a header, or a file that is no source.
std::optional<Language> sourceLanguage(llvm::StringRef Path);

/// The name of a GPU language that is not analysed, or an empty string.
llvm::StringRef foreignLanguage(llvm::StringRef Path);

bool isHeader(llvm::StringRef Path);

/// Whether it is any of the three above.
bool isCode(llvm::StringRef Path);

} // namespace memlint::compile

#endif
