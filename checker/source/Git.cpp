#include "source/Git.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace memlint {

std::string enclosingRepository(StringRef Path) {
  for (; !Path.empty(); Path = llvm::sys::path::parent_path(Path))
    if (fs::exists(Path + "/.git"))
      break;
  return Path.str();
}

static std::vector<StringRef> environmentFor(StringRef Folder) {
  // It would override `--unified`.
  std::vector<StringRef> Dropped = {"GIT_DIFF_OPTS"};
  // In a hook these name the hook's repository, whichever one holds Folder.
  if (!enclosingRepository(Folder).empty())
    llvm::append_values(Dropped, "GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE",
                        "GIT_INDEX_FILE");
  std::vector<StringRef> Kept;
  for (char **Setting = environ; *Setting; ++Setting)
    if (!llvm::is_contained(Dropped, StringRef(*Setting).split('=').first))
      Kept.emplace_back(*Setting);
  return Kept;
}

static std::string contentsOf(StringRef Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

llvm::Expected<std::string> runGit(StringRef Folder,
                                   llvm::ArrayRef<StringRef> Arguments) {
  llvm::ErrorOr<std::string> Git = llvm::sys::findProgramByName("git");
  if (!Git)
    return llvm::createStringError("git is not on PATH");
  llvm::SmallString<128> Output;
  llvm::SmallString<128> Errors;
  std::error_code Failure =
      fs::createTemporaryFile("cuda-memlint", "out", Output);
  if (!Failure)
    Failure = fs::createTemporaryFile("cuda-memlint", "err", Errors);
  llvm::FileRemover RemoveOutput(Output);
  llvm::FileRemover RemoveErrors(Errors);
  if (Failure)
    return llvm::createStringError("cannot create a temporary file: " +
                                   Failure.message());

  std::vector<StringRef> Command = {*Git, "-C", Folder, "--no-optional-locks"};
  // An older git would take `false` for the name of a monitor.
  llvm::append_values(Command, "-c", "core.fsmonitor=", "-c",
                      "core.hooksPath=/dev/null");
  llvm::append_range(Command, Arguments);
  std::vector<StringRef> Environment = environmentFor(Folder);
  if (llvm::sys::ExecuteAndWait(*Git, Command, Environment,
                                {{""}, Output.str(), Errors.str()}) == 0)
    return contentsOf(Output);
  std::string Said = contentsOf(Errors);
  if (Said.empty())
    return llvm::createStringError("git " + Arguments.front() +
                                   " gave no answer");
  return llvm::createStringError("git: " + StringRef(Said).split('\n').first);
}

llvm::Expected<llvm::StringSet<>> ignoredPaths(StringRef Folder) {
  llvm::StringSet<> Ignored;
  // It fails when the answer is no.
  if (enclosingRepository(Folder) != Folder &&
      llvm::expectedToOptional(
          runGit(Folder, {"check-ignore", "--no-index", "."})))
    return Ignored;
  auto Names = runGit(Folder, {"ls-files", "-z", "--others", "--ignored",
                               "--exclude-standard", "--directory"});
  if (!Names)
    return Names.takeError();
  for (StringRef Name : llvm::split(*Names, '\0'))
    if (!Name.empty())
      Ignored.insert((Folder.rtrim('/') + "/" + Name.rtrim('/')).str());
  return Ignored;
}

} // namespace memlint
