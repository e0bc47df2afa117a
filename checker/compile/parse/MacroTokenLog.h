// Collects the MacroTokens of a parse that a NOLINT comment may cover.

#ifndef MEMLINT_COMPILE_PARSE_MACROTOKENLOG_H
#define MEMLINT_COMPILE_PARSE_MACROTOKENLOG_H

#include "source/MacroToken.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Token.h"

#include <map>
#include <optional>
#include <set>

namespace memlint::compile {

class MacroTokenLog {
public:
  MacroTokenLog(const clang::SourceManager &Sources,
                const clang::LangOptions &Language)
      : Sources(Sources), Language(Language) {}

  /// Call it with every token that the parser reads, in order.
  void see(const clang::Token &Read);
  std::vector<MacroToken> tokens();

private:
  struct File {
    std::string Path;
    /// Empty when it holds no NOLINT.
    llvm::StringRef Text;
    bool HasBlocks = false;
  };
  /// A MacroToken's Callee and Lines.
  using Trail = std::pair<llvm::StringRef, std::vector<FileOffset>>;

  const File &file(clang::FileID Id);
  std::optional<FileOffset> commentedLine(clang::SourceLocation Spelled);
  void add(const clang::Token &Expanded, bool IsCalled);

  const clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  std::optional<clang::Token> Previous;
  std::map<clang::FileID, File> Files;
  /// By the place where they are shown.
  std::map<clang::SourceLocation, std::set<Trail>> Trails;
};

} // namespace memlint::compile

#endif
