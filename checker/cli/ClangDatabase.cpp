#include "cli/ClangDatabase.h"

#include "compile/toolkit/Compatibility.h"
#include "report/FileUpdate.h"
#include "report/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

namespace memlint::cli {

namespace fs = llvm::sys::fs;

/// Beside the database. It also marks the database as one of ours.
static constexpr llvm::StringLiteral HeaderFolder = "/cuda-memlint-include";

/// What nvcc declares and Clang does not, as far as a plain header can tell it.
static constexpr llvm::StringLiteral ForcedHeaders[] = {
    "cuda_memlint_prelude.h", "cuda_memlint_old_runtime.h"};
static constexpr llvm::StringLiteral FallbackHeaders[] = {
    "curand_mtgp32_kernel.h", "texture_fetch_functions.h"};

static void addCompatibility(const std::string &Headers,
                             std::vector<std::string> &Arguments) {
  auto Wrapper = llvm::find(Arguments, "__clang_cuda_runtime_wrapper.h");
  if (Wrapper == Arguments.end())
    return;
  std::vector<std::string> Added = {"-idirafter", Headers,
                                    "-D__CUDA_MEMLINT_MANAGED=\"managed\""};
  for (llvm::StringRef Name : ForcedHeaders)
    llvm::append_values(Added, "-include", Name.str());
  Arguments.insert(std::next(Wrapper), Added.begin(), Added.end());
}

static llvm::Error writeHeaders(const std::string &Headers) {
  if (std::error_code Failure = fs::create_directories(Headers))
    return llvm::createFileError(Headers, Failure);
  for (llvm::StringRef Name : llvm::concat<const llvm::StringLiteral>(
           ForcedHeaders, FallbackHeaders)) {
    std::string Path = Headers + "/" + Name.str();
    if (llvm::Error Failure = report::writeAtomically(
            Path, compile::builtinHeader(Name).value_or("")))
      return llvm::createFileError(Path, std::move(Failure));
  }
  return llvm::Error::success();
}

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
  std::string Headers = canonicalPath((Folder + HeaderFolder).str());
  if (fs::exists(Path) && !fs::exists(Headers))
    return llvm::createStringError(
        Path + ": not overwritten: another tool wrote it; name a new folder");

  auto Commands = compile::translateCommands(Wanted);
  if (!Commands)
    return Commands.takeError();
  for (compile::ClangCommand &Command : *Commands)
    addCompatibility(Headers, Command.Arguments);
  llvm::Expected<std::string> Text = toJson(*Commands);
  if (!Text)
    return Text.takeError();

  if (llvm::Error Failure = writeHeaders(Headers))
    return Failure;
  if (llvm::Error Failure = report::writeAtomically(Path, *Text))
    return llvm::createFileError(Path, std::move(Failure));
  return Commands->size();
}

} // namespace memlint::cli
