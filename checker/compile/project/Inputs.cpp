#include "compile/project/Inputs.h"

#include "compile/project/GitIgnore.h"
#include "compile/project/Paths.h"
#include "compile/project/Walk.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <fnmatch.h>

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace memlint::compile {

bool isExcluded(StringRef Path, ArrayRef<std::string> Globs) {
  if (Globs.empty())
    return false;
  // A glob is not tried on the folders above the current one.
  std::string Current = resolvedPath(".");
  std::string Below =
      Path.substr(commonAncestor(Current, Path).rtrim('/').size()).str();
  return llvm::any_of(Globs, [&](StringRef Glob) {
    Glob = Glob.rtrim('/');
    if (Glob.starts_with('/') || Glob.starts_with("./") ||
        Glob.starts_with("../"))
      return fnmatch(resolvedPath(Glob).c_str(), Path.str().c_str(),
                     FNM_LEADING_DIR) == 0;
    Glob.consume_front("**/");
    Glob.consume_front("*/");
    return fnmatch(("*/" + Glob).str().c_str(), Below.c_str(),
                   FNM_LEADING_DIR) == 0;
  });
}

bool Inputs::excludes(StringRef Path) const {
  return isExcluded(Path, Wanted->Excludes);
}

void Inputs::explain(const llvm::Twine &Line) const {
  if (Wanted->OnVerbose)
    Wanted->OnVerbose(Line.str());
}

const Command *Inputs::commandFor(StringRef Path) const {
  return Commands ? Commands->find(Path) : nullptr;
}

static StringRef folderOf(StringRef Path) {
  return fs::is_directory(Path) ? Path : path::parent_path(Path);
}

/// A build folder nearby may be that of something else altogether.
static bool concerns(const Database &Found, ArrayRef<std::string> Paths) {
  return llvm::any_of(Found.commands(), [&](const Database::Entry &Each) {
    return sourceLanguage(Each.first) == Language::Cuda ||
           Each.second.Written == Syntax::Nvcc ||
           llvm::any_of(Paths, [&](StringRef Path) {
             return isWithin(Each.first, Path);
           });
  });
}

Error Inputs::findDatabase(ArrayRef<std::string> Paths) {
  if (!Wanted->BuildDirectory.empty())
    return Database::load(Wanted->BuildDirectory).moveInto(Commands);
  if (Wanted->Flags)
    return Error::success();
  StringRef Start = Paths.empty() ? Directory : folderOf(Paths.front());
  for (const std::string &Candidate :
       Database::candidates(Start, enclosingRepository(Start))) {
    auto Found = Database::load(Candidate);
    if (!Found)
      return Found.takeError();
    if (concerns(*Found, Paths)) {
      Commands = std::move(*Found);
      break;
    }
  }
  return Error::success();
}

void Inputs::locateProject(ArrayRef<std::string> Paths) {
  std::vector<std::string> Anchors = Paths;
  if (Commands && (Paths.empty() || enclosingRepository(Paths[0]).empty())) {
    // Generated and fetched sources say nothing of where the project is.
    StringRef Build = path::parent_path(Commands->path());
    StringRef Shared;
    for (const auto &[File, Entry] : Commands->commands())
      if (fs::exists(File) && !isWithin(File, Build))
        Shared = commonAncestor(Shared.empty() ? folderOf(File) : Shared, File);
    Anchors.emplace_back(Shared.empty() || Shared == "/" ? Build : Shared);
  }
  std::set<std::string> Tops;
  for (const std::string &Anchor : Anchors) {
    std::string Top = enclosingRepository(Anchor);
    bool IsLoneFile = Top.empty() && !fs::is_directory(Anchor);
    if (Top.empty())
      Top = folderOf(Anchor);
    Root = commonAncestor(Root.empty() ? Top : Root, Top).str();
    if (!IsLoneFile)
      Tops.insert(Top);
    // A named folder counts even where the repository ignores it.
    if (fs::is_directory(Anchor))
      Tops.insert(Anchor);
  }
  Project = Tree({Tops.begin(), Tops.end()});
}

void Inputs::addDatabaseFiles(StringRef Within) {
  HasFolders = true;
  if (!Commands)
    return;
  for (const auto &[File, Entry] : Commands->commands()) {
    if (!isWithin(File, Within) || excludes(File))
      continue;
    // bear also records the temporary files that nvcc compiles and deletes.
    bool IsCuda = sourceLanguage(File) == Language::Cuda;
    if (IsCuda ||
        (fs::exists(File) && sourceLanguage(File) && Project.usesCuda(File)))
      Files.insert(File);
  }
}

void Inputs::addDirectory(const std::string &Path) {
  Listing Found = walk(Path);
  for (const auto &[Folder, Reason] : Found.Unreadable)
    if (!excludes(Folder))
      Rejected[Folder] = Reason;
  llvm::erase_if(Found.Files, [&](StringRef File) { return excludes(File); });
  auto AddAll = [&](auto IsWanted) {
    bool AddedAny = false;
    for (const std::string &File : Found.Files)
      if (IsWanted(File) && Project.usesCuda(File)) {
        Files.insert(resolvedPath(File));
        AddedAny = true;
      }
    return AddedAny;
  };
  // Headers are analysed through their sources, unless there are none.
  if (!AddAll(sourceLanguage))
    AddAll(isHeader);
  addDatabaseFiles(Path);
}

void Inputs::addPath(const std::string &Path) {
  if (fs::is_directory(Path))
    addDirectory(Path);
  else if (excludes(Path))
    explain("excluded: " + Path);
  else if (!fs::exists(Path))
    Rejected[Path] = "no such file or directory";
  else
    Files.insert(Path);
}

Expected<Inputs> Inputs::gather(const Request &Wanted, StringRef Directory) {
  Inputs Result(Wanted, Directory);
  std::vector<std::string> Paths;
  Paths.reserve(Wanted.Paths.size());
  for (const std::string &Path : Wanted.Paths)
    Paths.push_back(resolvedPath(absolutePath(Path, Directory)));
  if (Error Failure = Result.findDatabase(Paths))
    return Failure;
  if (Paths.empty() && !Result.Commands)
    return llvm::createStringError(
        "no input; name a file or a directory, or a build folder with -p");
  if (Result.Commands) {
    Result.explain("database: " + Result.Commands->path());
    for (const auto &[File, Entry] : Result.Commands->commands())
      if (Entry.Written == Syntax::Nvcc && Result.DatabaseNvcc.empty())
        Result.DatabaseNvcc = Entry.Compiler;
  }
  Result.locateProject(Paths);

  // What would fail every file is one error.
  auto Shared = Result.flagsFor("", nullptr);
  if (!Shared)
    return Shared.takeError();
  for (const std::string &Path : Paths)
    Result.addPath(Path);
  if (Paths.empty())
    Result.addDatabaseFiles("/");
  if (Result.Files.empty() && Result.Rejected.empty() &&
      Wanted.Excludes.empty())
    return llvm::createStringError("found no CUDA source in " +
                                   (Paths.empty()
                                        ? Result.Commands->path().str()
                                        : llvm::join(Paths, ", ")));
  if (!Result.Files.empty()) {
    const Command *Own = Result.commandFor(*Result.Files.begin());
    Flags First =
        llvm::expectedToOptional(Result.flagsFor("", Own)).value_or(*Shared);
    if (auto Cuda = Result.toolkitFor(First, Own); !Cuda)
      return Cuda.takeError();
  }
  return Result;
}

/// Path may be empty, for the flags that all files have.
Expected<Flags> Inputs::flagsFor(StringRef Path, const Command *Own) const {
  ExtraArguments Configured;
  if (Wanted->ExtraFor && !Path.empty())
    Configured = Wanted->ExtraFor(Path);
  std::vector<FlagList> Lists;
  auto Add = [&](ArrayRef<std::string> Arguments) {
    Lists.push_back({Arguments, Syntax::Either, Directory});
  };
  Add(Wanted->Extra.Before);
  Add(Configured.Before);
  if (Own)
    Lists.push_back({Own->Arguments, Own->Written, Own->Directory});
  if (Wanted->Flags)
    Add(*Wanted->Flags);
  Add(Configured.After);
  Add(Wanted->Extra.After);
  return readFlags(Lists, *llvm::vfs::getRealFileSystem());
}

Expected<std::shared_ptr<const Toolkit>>
Inputs::toolkitFor(const Flags &Given, const Command *Own) {
  std::string Nvcc =
      Own && Own->Written == Syntax::Nvcc ? Own->Compiler : DatabaseNvcc;
  std::vector<std::string> Hints = {Given.CudaPath, Nvcc};
  for (const std::string &Folder : llvm::concat<const std::string>(
           Given.IncludeDirectories, Given.SystemDirectories))
    if (fs::exists(Folder + "/crt/host_config.h"))
      Hints.push_back(Folder);
  std::shared_ptr<const Toolkit> &Known = Toolkits[Hints];
  if (Known)
    return Known;

  std::optional<Toolkit> Found;
  if (!Wanted->CudaPath.empty() &&
      !(Found = toolkitAt(Wanted->CudaPath, "--cuda-path")))
    return llvm::createStringError(
        "--cuda-path: there is no CUDA toolkit in '" + Wanted->CudaPath +
        "': it needs the headers cuda_runtime.h and crt/host_config.h");
  if (!Found)
    Found = toolkitAt(Given.CudaPath, "the flags");
  if (!Found && path::is_absolute(Nvcc))
    Found = toolkitOfCompiler(Nvcc, "the database's nvcc");
  for (const std::string &Folder : llvm::drop_begin(Hints, 2))
    if (!Found)
      Found = toolkitAt(Folder, "an include flag");
  if (!Found)
    if (Error Failure = searchToolkit(Root).moveInto(Found))
      return Failure;
  explain(llvm::formatv("toolkit: CUDA {0}.{1} in {2}, from {3}",
                        Found->Version / 1000, Found->Version % 1000 / 10,
                        Found->IncludeDirectories.front(), Found->Origin));
  return Known = std::make_shared<Toolkit>(std::move(*Found));
}

Expected<Job> Inputs::jobFor(StringRef Path) {
  const Command *Own = commandFor(Path);
  bool IsBorrowed = Commands && !Own;
  if (const Database::Entry *Neighbour =
          IsBorrowed ? Commands->nearest(Path) : nullptr) {
    explain(Path + ": not in the database; has the flags of " +
            Neighbour->first);
    Own = &Neighbour->second;
  }
  Job Work{Path.str()};
  if (Error Failure = flagsFor(Path, Own).moveInto(Work.Given))
    return Failure;
  if (Error Failure = toolkitFor(Work.Given, Own).moveInto(Work.Cuda))
    return Failure;

  std::optional<Language> Named = sourceLanguage(Path);
  if (IsBorrowed || Named == Language::Cuda)
    Work.Given.Spoken.reset();
  if (!Named && !Work.Given.Spoken && !isHeader(Path) &&
      !Project.outline(Path).UsesCuda)
    return llvm::createStringError(
        "it is not a C, C++ or CUDA file; if it is, pass '-x cu' after '--'");
  // g++ takes a .c file for C++.
  if (Named == Language::C && Own && !IsBorrowed &&
      path::filename(Own->Compiler).contains("++"))
    Named = Language::Cxx;
  Work.Spoken = Work.Given.Spoken.value_or(Named.value_or(Language::Cuda));
  Work.PosesAsNvcc = !Own || IsBorrowed || Own->Written != Syntax::Clang;
  return Work;
}

} // namespace memlint::compile
