#include "compile/flags/Database.h"

#include "compile/project/Paths.h"
#include "source/SourceFile.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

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
  Command Result{Directory.str(), Entry.Filename};
  if (!Words.empty() && !Words.front().starts_with('-'))
    Result.Compiler = Words.consume_front();
  Result.Arguments = Words;
  if (!Result.Compiler.empty())
    Result.Written = path::filename(Result.Compiler).contains("nvcc")
                         ? Syntax::Nvcc
                         : Syntax::Clang;
  return Result;
}

/// Reads all of Value, unless it has more levels than a database.
static bool isShallow(llvm::yaml::Node *Value, unsigned Levels = 3) {
  if (auto *List = llvm::dyn_cast_or_null<llvm::yaml::SequenceNode>(Value))
    for (llvm::yaml::Node &Item : *List)
      if (Levels == 0 || !isShallow(&Item, Levels - 1))
        return false;
  if (auto *Fields = llvm::dyn_cast_or_null<llvm::yaml::MappingNode>(Value))
    for (llvm::yaml::KeyValueNode &Field : *Fields)
      if (Levels == 0 || !isShallow(Field.getKey(), 0) ||
          !isShallow(Field.getValue(), Levels - 1))
        return false;
  return true;
}

/// Clang's reader keeps the entries before a syntax error, and reports success.
/// It reads YAML, and so takes the trailing comma that `clang -MJ` leaves.
static std::string syntaxErrorIn(StringRef Text) {
  std::string First;
  llvm::SourceMgr Sources;
  Sources.setDiagHandler(
      [](const llvm::SMDiagnostic &Said, void *Context) {
        if (auto &Cause = *static_cast<std::string *>(Context); Cause.empty())
          Cause = ("line " + llvm::Twine(Said.getLineNo()) + ": " +
                   Said.getMessage())
                      .str();
      },
      &First);
  llvm::yaml::Stream Documents(Text, Sources);
  auto Document = Documents.begin();
  if (!isShallow(Document->getRoot()))
    return "it is nested too deeply";
  if (First.empty() && ++Document != Documents.end())
    return "there is more text after the list of commands";
  return First;
}

/// When none of Files is there, looks for them around the database's Folder.
/// The longest ending of a path that is found tells how the tree has moved.
static Relocation findRelocation(llvm::ArrayRef<std::string> Files,
                                 StringRef Folder) {
  constexpr size_t MaxFiles = 64;
  constexpr unsigned MaxLevels = 4;
  Relocation Best;
  if (llvm::any_of(Files, [](StringRef File) { return fs::exists(File); }))
    return Best;
  size_t Longest = 0;
  for (unsigned Level = 0; Level < MaxLevels && Folder.size() > 1;
       ++Level, Folder = path::parent_path(Folder)) {
    for (StringRef File : Files.take_front(MaxFiles))
      for (StringRef From = path::parent_path(File); From.size() > 1;
           From = path::parent_path(From))
        if (StringRef Ending = File.substr(From.size());
            Ending.count('/') > Longest && fs::exists(Folder + Ending)) {
          Longest = Ending.count('/');
          Best = {From.str(), Folder.str()};
        }
    if (fs::exists(Folder + "/.git"))
      break;
  }
  return Best;
}

llvm::Expected<Database> Database::load(StringRef Location) {
  Database Result;
  Result.Path = canonicalPath(Location);
  if (fs::is_directory(Result.Path))
    Result.Path = absolutePath(FileName, Result.Path);
  if (!fs::is_regular_file(Result.Path))
    return llvm::createStringError(
        "there is no compilation database at '" + Result.Path +
        "'; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  auto Source = SourceFile::read(Result.Path);
  if (!Source)
    return Source.takeError();

  std::string Complaint = syntaxErrorIn(Source->text());
  auto Loaded = Complaint.empty()
                    ? clang::tooling::JSONCompilationDatabase::loadFromBuffer(
                          Source->text(), Complaint,
                          clang::tooling::JSONCommandLineSyntax::Gnu)
                    : nullptr;
  if (!Loaded)
    return llvm::createStringError(
        "'" + Result.Path + "' is not a compilation database: " + Complaint);

  StringRef Folder = path::parent_path(Result.Path);
  auto Entries = Loaded->getAllCompileCommands();
  std::vector<std::string> Files;
  Files.reserve(Entries.size());
  for (auto &Entry : Entries) {
    Entry.Directory = absolutePath(Entry.Directory, Folder);
    Files.push_back(
        canonicalPath(absolutePath(Entry.Filename, Entry.Directory)));
  }
  Result.Moved = findRelocation(Files, Folder);

  for (auto [Entry, File] : llvm::zip(Entries, Files)) {
    Command Read = commandOf(Entry, Result.Moved.apply(Entry.Directory));
    auto [Known, IsNew] = Result.Commands.try_emplace(
        Result.Moved.From.empty() ? File
                                  : canonicalPath(Result.Moved.apply(File)));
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
