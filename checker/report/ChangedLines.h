// The lines that differ from a git revision.

#ifndef MEMLINT_REPORT_CHANGEDLINES_H
#define MEMLINT_REPORT_CHANGEDLINES_H

#include "report/Finding.h"
#include "source/SourceFile.h"

#include "llvm/ADT/StringSet.h"

namespace memlint::report {

class ChangedLines {
public:
  /// Compares the work tree that holds Folder with the point at which it left
  /// Revision, submodules included. An untracked file has changed throughout.
  static llvm::Expected<ChangedLines> since(llvm::StringRef Revision,
                                            llvm::StringRef Folder);
  /// Reads a diff without context, whose paths are `b/<relative to Root>`.
  static ChangedLines fromDiff(llvm::StringRef Diff, llvm::StringRef Root);

  /// Whether the finding or one of its notes is on a changed line. A leak is
  /// also touched when a release was removed between those places.
  bool touches(const Finding &Found, SourceFiles &Sources) const;

private:
  /// Lines First to Last of the new file; for a deletion, its neighbours.
  struct Hunk {
    unsigned First = 0;
    unsigned Last = 0;
    bool RemovesRelease = false;
  };

  llvm::Error addWorkTree(const std::string &Root, llvm::StringRef Commit);
  llvm::Error addSubmodules(const std::string &Root, llvm::StringRef Commit);
  bool isNew(llvm::StringRef Path) const;

  llvm::StringMap<std::vector<Hunk>> Hunks;
  /// Files and folders with nothing to be compared with.
  llvm::StringSet<> NewPaths;
};

} // namespace memlint::report

#endif
