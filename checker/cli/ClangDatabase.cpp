#include "cli/ClangDatabase.h"

#include "report/FileUpdate.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

namespace memlint::cli {

namespace fs = llvm::sys::fs;

/// Beside the database, whose format has no room for such a mark.
static constexpr llvm::StringLiteral MarkName = "/.written-by-cuda-memlint";

static llvm::Expected<std::string>
toJson(llvm::ArrayRef<compile::ClangCommand> Commands) {
  llvm::json::Array Entries;
  for (const compile::ClangCommand &Command : Commands) {
    auto IsText = [](llvm::StringRef Part) { return llvm::json::isUTF8(Part); };
    if (!IsText(Command.Directory) || !llvm::all_of(Command.Arguments, IsText))
      return llvm::createStringError(
          Command.File + ": its command is not UTF-8, as JSON has to be");
    Entries.push_back(llvm::json::Object{{"directory", Command.Directory},
                                         {"file", Command.File},
                                         {"arguments", Command.Arguments}});
  }
  return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(Entries))).str();
}

llvm::Expected<size_t> exportCompileCommands(const compile::Request &Wanted,
                                             llvm::StringRef Folder) {
  std::string Path = (Folder + "/compile_commands.json").str();
  std::string Mark = (Folder + MarkName).str();
  if (fs::exists(Path) && !fs::exists(Mark))
    return llvm::createStringError(
        Path + ": not overwritten: another tool wrote it; name a new folder");

  auto Commands = compile::translateCommands(Wanted);
  if (!Commands)
    return Commands.takeError();
  llvm::Expected<std::string> Text = toJson(*Commands);
  if (!Text)
    return Text.takeError();

  if (std::error_code Failure = fs::create_directories(Folder))
    return llvm::createFileError(Folder, Failure);
  if (llvm::Error Failure = report::writeAtomically(Mark, ""))
    return llvm::createFileError(Mark, std::move(Failure));
  if (llvm::Error Failure = report::writeAtomically(Path, *Text))
    return llvm::createFileError(Path, std::move(Failure));
  return Commands->size();
}

} // namespace memlint::cli
