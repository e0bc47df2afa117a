#include "frontend/SiteMap.h"

#include "clang/Basic/FileManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace memlint::frontend {

SiteMap::SiteMap(const SourceManager &Sources, const LangOptions &Language,
                 std::vector<std::string> &Files)
    : Sources(Sources), Language(Language), Files(Files) {
  file(Sources.getMainFileID());
}

uint32_t SiteMap::file(FileID File) {
  auto [Known, IsNew] = IndexById.try_emplace(File, ir::None);
  OptionalFileEntryRef Entry =
      IsNew ? Sources.getFileEntryRefForID(File) : std::nullopt;
  if (!Entry)
    return Known->second;
  SmallString<256> Path(Entry->getName());
  Sources.getFileManager().makeAbsolutePath(Path);
  if (SmallString<256> Real; !llvm::sys::fs::real_path(Path, Real))
    Path = Real;
  auto [Named, IsNewPath] = IndexByPath.try_emplace(Path, Files.size());
  if (IsNewPath) {
    Files.emplace_back(Path);
    FileIds.push_back(File);
  }
  return Known->second = Named->second;
}

uint32_t SiteMap::fileOf(SourceLocation Where) {
  return Where.isValid()
             ? file(Sources.getFileID(Sources.getExpansionLoc(Where)))
             : ir::None;
}

ir::Site SiteMap::fileRange(SourceLocation Begin, SourceLocation End,
                            bool Exact) {
  auto [File, Offset] = Sources.getDecomposedLoc(Begin);
  auto [EndFile, EndOffset] = Sources.getDecomposedLoc(End);
  if (EndFile != File || EndOffset < Offset)
    return {file(File), Offset, Offset, false};
  return {file(File), Offset, EndOffset, Exact};
}

ir::Site SiteMap::site(SourceRange Range) {
  if (Range.isInvalid())
    return {};
  CharSourceRange Spelled = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), Sources, Language);
  if (Spelled.isValid())
    return fileRange(Spelled.getBegin(), Spelled.getEnd(), true);
  SourceLocation Begin = Sources.getFileLoc(Range.getBegin());
  return fileRange(
      Begin, Lexer::getLocForEndOfToken(Begin, 0, Sources, Language), false);
}

ir::Site SiteMap::expansion(SourceRange Range) {
  if (Range.isInvalid())
    return {};
  CharSourceRange Used = Sources.getExpansionRange(Range);
  return fileRange(
      Used.getBegin(),
      Lexer::getLocForEndOfToken(Used.getEnd(), 0, Sources, Language),
      Range.getBegin().isFileID());
}

ir::Site SiteMap::statement(SourceRange Range) {
  SourceLocation Begin = Range.getBegin();
  if (Range.isInvalid() ||
      (Begin.isMacroID() &&
       !Lexer::isAtStartOfMacroExpansion(Begin, Sources, Language)))
    return {};
  ir::Site Whole = expansion(Range);
  std::optional<Token> Next = Lexer::findNextToken(
      Sources.getExpansionRange(Range).getEnd(), Sources, Language);
  if (Next && Next->is(tok::semi) && Whole.End > Whole.Begin &&
      !text(Whole).ends_with(";"))
    Whole.End = Sources.getFileOffset(Next->getEndLoc());
  return Whole;
}

StringRef SiteMap::text(const ir::Site &Where) const {
  return Where.isValid() ? Sources.getBufferData(FileIds[Where.File])
                               .slice(Where.Begin, Where.End)
                         : "";
}

bool SiteMap::isLibrary(SourceLocation Where) const {
  return Where.isInvalid() ||
         Sources.isInSystemHeader(Sources.getExpansionLoc(Where));
}

bool SiteMap::isInAssert(SourceLocation Where) const {
  while (Where.isMacroID()) {
    SourceLocation Use = Sources.getImmediateExpansionRange(Where).getBegin();
    if (!Sources.isMacroArgExpansion(Where)) {
      Where = Use;
      continue;
    }
    if (Use.isMacroID() &&
        Lexer::getImmediateMacroName(Use, Sources, Language) == "assert")
      return true;
    Where = Sources.getImmediateSpellingLoc(Where);
  }
  return false;
}

StringRef SiteMap::macroUsedAt(SourceLocation Where) const {
  return Where.isMacroID() && Sources.isMacroBodyExpansion(Where)
             ? Lexer::getImmediateMacroName(Where, Sources, Language)
             : "";
}

bool SiteMap::endsItsMacro(SourceLocation Last) const {
  while (Last.isMacroID()) {
    SourceLocation Spelled = Sources.getSpellingLoc(Last);
    SourceLocation End = Last.getLocWithOffset(static_cast<int>(
        Lexer::MeasureTokenLength(Spelled, Sources, Language)));
    SourceLocation Use;
    if (!Sources.isAtEndOfImmediateMacroExpansion(End, &Use)) {
      std::optional<Token> Next =
          Lexer::findNextToken(Spelled, Sources, Language);
      if (!Next || Next->isNot(tok::semi))
        return false;
      auto Distance =
          static_cast<int>(Sources.getFileOffset(Next->getEndLoc()) -
                           Sources.getFileOffset(Spelled));
      End = Last.getLocWithOffset(Distance);
      if (Sources.getFileID(End) != Sources.getFileID(Last) ||
          !Sources.isAtEndOfImmediateMacroExpansion(End, &Use))
        return false;
    }
    Last = Use;
  }
  return true;
}

bool SiteMap::mayPrecedeElse(const ir::Site &Where) const {
  FileID File = FileIds[Where.File];
  StringRef Text = Sources.getBufferData(File);
  Lexer Reader(Sources.getLocForStartOfFile(File), Language, Text.begin(),
               Text.begin() + Where.End, Text.end());
  Token Next;
  Reader.LexFromRawLexer(Next);
  return Next.is(tok::hash) ||
         (Next.is(tok::raw_identifier) && Next.getRawIdentifier() == "else");
}

std::vector<StringRef> SiteMap::projectTexts() const {
  llvm::DenseSet<const SrcMgr::ContentCache *> Read;
  std::vector<StringRef> Texts;
  for (unsigned Index = 0; Index < Sources.local_sloc_entry_size(); ++Index) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (!Entry.isFile() ||
        SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    const SrcMgr::ContentCache &Content = Entry.getFile().getContentCache();
    if (std::optional<StringRef> Text = Content.getBufferDataIfLoaded();
        Text && Content.OrigEntry && Read.insert(&Content).second)
      Texts.push_back(*Text);
  }
  return Texts;
}

} // namespace memlint::frontend
