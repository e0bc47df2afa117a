// What git ignores. It is read from git's files, because running git would run
// whatever hooks the repository's configuration names.

#ifndef MEMLINT_COMPILE_PROJECT_GITIGNORE_H
#define MEMLINT_COMPILE_PROJECT_GITIGNORE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"

#include <string>
#include <vector>

namespace memlint::compile {

/// The work tree that holds Path, or an empty string.
std::string enclosingRepository(llvm::StringRef Path);

class IgnoreRules {
public:
  /// Adds the lines of an ignore file, which apply below Directory and win over
  /// those added before.
  void add(llvm::StringRef Directory, llvm::StringRef Lines);
  void addFile(llvm::StringRef Directory, llvm::StringRef File);
  /// Adds the rules that stand outside the work tree.
  void addRepository(llvm::StringRef Root);

  /// Judges the path itself, and not the folders above it.
  bool ignores(llvm::StringRef Path, bool IsDirectory) const;

private:
  struct Rule {
    std::string Directory;
    std::vector<std::string> Components;
    bool Negates = false;
    bool OnlyDirectories = false;
  };
  std::vector<Rule> Rules;
};

/// The files in the repository's index and their folders, as absolute paths.
/// No rule applies to them.
llvm::StringSet<> trackedPaths(llvm::StringRef Root);

} // namespace memlint::compile

#endif
