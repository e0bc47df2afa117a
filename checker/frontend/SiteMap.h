// Turns Clang's source locations into files and byte offsets.

#ifndef MEMLINT_FRONTEND_SITEMAP_H
#define MEMLINT_FRONTEND_SITEMAP_H

#include "ir/Unit.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace memlint::frontend {

class SiteMap {
public:
  SiteMap(const clang::SourceManager &Sources,
          const clang::LangOptions &Language, std::vector<std::string> &Files);

  /// Inside a macro body, this is the inexact place of the macro's use.
  ir::Site site(clang::SourceRange Range);
  /// The statement with its semicolon; invalid for a part of a macro's body.
  ir::Site statement(clang::SourceRange Range);
  /// The outermost macro use, or the token itself.
  ir::Site expansion(clang::SourceRange Range);
  uint32_t fileOf(clang::SourceLocation Where);
  llvm::StringRef text(const ir::Site &Where) const;

  bool isLibrary(clang::SourceLocation Where) const;
  bool isInAssert(clang::SourceLocation Where) const;
  /// The macro whose body holds the token, or nothing.
  llvm::StringRef macroUsedAt(clang::SourceLocation Where) const;
  /// Whether at most a semicolon follows the token in the macros around it.
  bool endsItsMacro(clang::SourceLocation Last) const;
  /// Whether `else` comes next, or a directive that may hide one.
  bool mayPrecedeElse(const ir::Site &Where) const;
  /// The text of each file that is no system header, once.
  std::vector<llvm::StringRef> projectTexts() const;

private:
  uint32_t file(clang::FileID File);
  ir::Site fileRange(clang::SourceLocation Begin, clang::SourceLocation End,
                     bool Exact);

  const clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  std::vector<std::string> &Files;
  std::vector<clang::FileID> FileIds;
  llvm::DenseMap<clang::FileID, uint32_t> IndexById;
  llvm::StringMap<uint32_t> IndexByPath;
};

} // namespace memlint::frontend

#endif
