#include "compile/flags/Database.h"

#include "compile/project/Paths.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace memlint::compile {

static constexpr StringRef FileName = "compile_commands.json";

static bool isLauncher(StringRef Word) {
  static constexpr StringRef Launchers[] = {"ccache", "sccache", "buildcache",
                                            "distcc", "icecc",   "env"};
  return llvm::is_contained(Launchers, path::filename(Word)) ||
         (!Word.starts_with('-') && Word.contains('='));
}

/// CMake writes objects to `CMakeFiles/<target>.dir/`, Meson to `<target>.p/`.
static StringRef targetOf(const clang::tooling::CompileCommand &Entry) {
  StringRef Output = Entry.Output;
  auto Flag = llvm::find(Entry.CommandLine, "-o");
  if (std::distance(Flag, Entry.CommandLine.end()) >= 2)
    Output = *std::next(Flag);
  for (StringRef Folder : llvm::split(path::parent_path(Output), '/'))
    if (Folder.consume_back(".dir") || Folder.consume_back(".p"))
      return Folder;
  return "";
}

static Command commandOf(const clang::tooling::CompileCommand &Entry,
                         StringRef Directory) {
  auto Words = llvm::ArrayRef(Entry.CommandLine).drop_while(isLauncher);
  Command Result{Directory.str()};
  if (!Words.empty() && !Words.front().starts_with('-'))
    Result.Compiler = Words.consume_front();
  Result.Arguments = Words;
  if (!Result.Compiler.empty())
    Result.Written = path::filename(Result.Compiler).contains("nvcc")
                         ? Syntax::Nvcc
                         : Syntax::Clang;
  return Result;
}

llvm::Expected<Database> Database::load(StringRef Location) {
  Database Result;
  Result.Path = resolvedPath(Location);
  if (fs::is_directory(Result.Path))
    Result.Path = absolutePath(FileName, Result.Path);
  if (!fs::is_regular_file(Result.Path))
    return llvm::createStringError(
        "there is no compilation database at '" + Result.Path +
        "'; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  auto Text = llvm::MemoryBuffer::getFile(Result.Path);
  if (!Text)
    return llvm::createFileError(Result.Path, Text.getError());

  std::string Complaint;
  auto Loaded = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      (*Text)->getBuffer(), Complaint,
      clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!Loaded)
    return llvm::createStringError(
        "'" + Result.Path + "' is not a compilation database: " + Complaint);

  for (const auto &Entry : Loaded->getAllCompileCommands()) {
    Command Read = commandOf(
        Entry, absolutePath(Entry.Directory, path::parent_path(Result.Path)));
    auto [Known, IsNew] = Result.Commands.try_emplace(
        resolvedPath(absolutePath(Entry.Filename, Read.Directory)));
    Command &Kept = Known->second;
    // bear also records the host compiler that nvcc runs on the same file.
    if (IsNew ||
        (Read.Written == Syntax::Nvcc && Kept.Written != Syntax::Nvcc)) {
      Read.Targets = std::move(Kept.Targets);
      Kept = std::move(Read);
    }
    StringRef Target = targetOf(Entry);
    if (!Target.empty() && !llvm::is_contained(Kept.Targets, Target))
      Kept.Targets.push_back(Target.str());
  }
  return Result;
}

std::vector<std::string> Database::candidates(StringRef Directory,
                                              StringRef ProjectRoot) {
  static constexpr StringRef Folders[] = {
      "", "build/", "build*/", "cmake-build-*/", "build/*/", "out/build/*/"};
  std::vector<std::string> Found;
  // Outside a repository, still look from `src` at `../build`.
  for (unsigned Level = 0;
       !Directory.empty() && (Level < 2 || isWithin(Directory, ProjectRoot));
       ++Level, Directory = path::parent_path(Directory)) {
    for (StringRef Folder : Folders)
      for (std::string &File :
           matchingPaths(Directory, (Folder + FileName).str()))
        if (!llvm::is_contained(Found, File))
          Found.push_back(std::move(File));
    if (fs::exists(Directory + "/.git"))
      break;
  }
  return Found;
}

const Command *Database::find(StringRef File) const {
  auto Found = Commands.find(File.str());
  return Found == Commands.end() ? nullptr : &Found->second;
}

const Database::Entry *Database::nearest(StringRef File) const {
  Language Wanted = sourceLanguage(File).value_or(Language::Cuda);
  auto Rank = [&](const Entry &Candidate) {
    StringRef Other = Candidate.first;
    auto [Up, Down] = distance(File, Other);
    return std::tuple(Up, sourceLanguage(Other) != Wanted, Down,
                      path::stem(Other) != path::stem(File));
  };
  auto Best = llvm::min_element(Commands, [&](const Entry &A, const Entry &B) {
    return Rank(A) < Rank(B);
  });
  return Best == Commands.end() ? nullptr : &*Best;
}

} // namespace memlint::compile
