#include "compile/parse/MacroTokenLog.h"

#include "source/Paths.h"

#include "clang/Basic/IdentifierTable.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace memlint::compile {

const MacroTokenLog::File &MacroTokenLog::file(FileID Id) {
  auto [Known, IsNew] = Files.try_emplace(Id);
  OptionalFileEntryRef Entry =
      IsNew ? Sources.getFileEntryRefForID(Id) : std::nullopt;
  if (!Entry || Sources.isInSystemHeader(Sources.getLocForStartOfFile(Id)))
    return Known->second;
  StringRef Text = Sources.getBufferData(Id);
  return Known->second = {canonicalPath(Entry->getName()),
                          Text.contains("NOLINT") ? Text : "",
                          Text.contains("NOLINTBEGIN")};
}

/// Only rules lines out. What a comment covers is for clang-tidy's code to say.
std::optional<FileOffset> MacroTokenLog::commentedLine(SourceLocation Spelled) {
  auto [Id, Offset] = Sources.getDecomposedLoc(Spelled);
  const File &In = file(Id);
  if (In.Text.empty())
    return std::nullopt;
  size_t Start = In.Text.rfind('\n', Offset) + 1;
  size_t Above = Start == 0 ? 0 : In.Text.rfind('\n', Start - 1) + 1;
  if (!In.HasBlocks &&
      !In.Text.slice(Above, In.Text.find('\n', Offset)).contains("NOLINT"))
    return std::nullopt;
  return FileOffset{In.Path, static_cast<uint32_t>(Start)};
}

void MacroTokenLog::add(const Token &Expanded, bool IsCalled) {
  SourceLocation Where = Expanded.getLocation();
  SourceLocation Shown = Sources.getFileLoc(Where);
  bool IsName = Expanded.is(tok::identifier);
  // The `do {` of a body gives rise to no finding.
  if (!IsName && Shown != Sources.getSpellingLoc(Where))
    return;
  Trail Passed;
  if (IsName && IsCalled)
    Passed.first = Expanded.getIdentifierInfo()->getName();
  // The same steps as clang-tidy takes.
  for (SourceLocation Step = Where;;
       Step = Sources.getImmediateExpansionRange(Step).getBegin()) {
    if (auto Line = commentedLine(Sources.getSpellingLoc(Step)))
      Passed.second.push_back(std::move(*Line));
    if (Step.isFileID())
      break;
  }
  if (Passed == Trail())
    return;
  Trails[Shown].insert(Passed);
  // Code that is all of an expansion is shown at the macro's name, even when it
  // comes from an argument.
  for (; Sources.isMacroArgExpansion(Where);
       Where = Sources.getImmediateSpellingLoc(Where))
    if (SourceLocation Use;
        Lexer::isAtStartOfMacroExpansion(Where, Sources, Language, &Use))
      Trails[Use].insert(Passed);
}

void MacroTokenLog::see(const Token &Read) {
  if (Read.isAnnotation())
    return;
  if (Previous)
    add(*Previous, Read.isOneOf(tok::l_paren, tok::lesslessless));
  SourceLocation Where = Read.getLocation();
  if (Where.isMacroID() && !Sources.isInSystemHeader(Where))
    Previous = Read;
  else
    Previous.reset();
}

std::vector<MacroToken> MacroTokenLog::tokens() {
  std::vector<MacroToken> Result;
  for (const auto &[Shown, All] : Trails) {
    if (llvm::all_of(All,
                     [](const Trail &Each) { return Each.second.empty(); }))
      continue;
    auto [Id, Offset] = Sources.getDecomposedLoc(Shown);
    for (const auto &[Callee, Lines] : All)
      Result.push_back({{file(Id).Path, Offset}, Callee.str(), Lines});
  }
  return Result;
}

} // namespace memlint::compile
