// Lends source files to the parts of Clang that need a SourceManager but no
// parse: the snippet printer and the NOLINT reader.

#ifndef MEMLINT_REPORT_CLANGSOURCES_H
#define MEMLINT_REPORT_CLANGSOURCES_H

#include "report/Finding.h"
#include "source/SourceFile.h"

#include "clang/Basic/SourceManager.h"

namespace memlint::report {

class ClangSources {
public:
  /// Files inside Root are named relative to it.
  ClangSources(SourceFiles &Sources, llvm::StringRef Root);

  clang::SourceManager &manager() { return Environment.get(); }
  /// Invalid when the file cannot be read, or has become too short.
  clang::CharSourceRange range(const Location &Where);

private:
  SourceFiles &Sources;
  std::string Root;
  clang::SourceManagerForFile Environment;
  llvm::StringMap<clang::FileID> Loaded;
};

} // namespace memlint::report

#endif
