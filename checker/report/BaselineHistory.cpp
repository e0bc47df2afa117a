#include "report/BaselineHistory.h"

#include "source/Git.h"
#include "source/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace memlint::report {

namespace path = llvm::sys::path;

static std::optional<std::string> ask(llvm::StringRef Folder,
                                      llvm::ArrayRef<llvm::StringRef> Words) {
  return llvm::expectedToOptional(runGit(Folder, Words));
}

static std::string compact(llvm::StringRef Code) {
  std::string Text = Code.str();
  std::erase_if(Text, llvm::isSpace);
  return Text;
}

const std::string &BaselineHistory::commit() {
  if (Commit)
    return *Commit;
  llvm::StringRef Folder = path::parent_path(Path);
  std::string Name = (":(literal)" + path::filename(Path)).str();
  std::string Last =
      compact(ask(Folder, {"rev-list", "-1", "HEAD", "--", Name}).value_or(""));
  bool IsCommitted =
      !Last.empty() && ask(Folder, {"diff", "--no-ext-diff", "--no-textconv",
                                    "--quiet", Last, "--", Name});
  return Commit.emplace(IsCommitted ? Last : "");
}

std::optional<size_t> BaselineHistory::copiesOf(const Identity &Call) {
  llvm::StringRef Folder = path::parent_path(Path);
  std::string File = canonicalPath((Folder + "/" + Call.File).str());
  if (Call.Code.empty() || commit().empty() ||
      enclosingRepository(File) != enclosingRepository(Folder))
    return std::nullopt;
  auto [Known, IsNew] = Texts.try_emplace(Call.File);
  if (IsNew)
    if (std::optional<std::string> Bytes =
            ask(Folder, {"cat-file", "blob", commit() + ":./" + Call.File}))
      if (auto Old = llvm::expectedToOptional(SourceFile::fromBytes(*Bytes)))
        Known->second = compact(normalizedCode(Old->text()));
  return llvm::StringRef(Known->second).count(compact(Call.Code));
}

} // namespace memlint::report
