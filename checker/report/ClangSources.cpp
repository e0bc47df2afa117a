#include "report/ClangSources.h"

#include "report/Escaping.h"
#include "report/Paths.h"

#include "clang/Basic/FileManager.h"

namespace memlint::report {

ClangSources::ClangSources(SourceFiles &Sources, llvm::StringRef Root)
    : Sources(Sources), Root(Root), Environment("<none>", "") {}

clang::CharSourceRange ClangSources::range(const Location &Where) {
  const SourceFile *File = Sources.get(Where.File);
  if (!File || Where.End > File->text().size())
    return {};
  auto [Entry, IsNew] = Loaded.try_emplace(Where.File);
  if (IsNew) {
    clang::FileEntryRef Named = manager().getFileManager().getVirtualFileRef(
        printable(shortenedPath(Where.File, Root)), File->text().size(), 0);
    manager().overrideFileContents(
        Named, llvm::MemoryBufferRef(File->text(), Named.getName()));
    Entry->second = manager().createFileID(Named, {}, clang::SrcMgr::C_User);
  }
  return clang::CharSourceRange::getCharRange(
      manager().getComposedLoc(Entry->second, Where.Begin),
      manager().getComposedLoc(Entry->second, Where.End));
}

} // namespace memlint::report
