#include "report/ChangedLines.h"

#include "report/Paths.h"
#include "report/Span.h"
#include "source/Git.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace memlint::report {

/// Git writes an unusual name as a C string, and ends one with spaces in a tab.
static std::string unquotedName(llvm::StringRef Name) {
  Name.consume_back("\t");
  if (!Name.consume_front("\"") || !Name.consume_back("\""))
    return Name.str();
  std::string Bytes;
  while (!Name.empty()) {
    unsigned Octal = 0;
    if (!Name.consume_front("\\") || Name.empty()) {
      Bytes += Name.take_front();
    } else if (Name.size() >= 3 && !Name.take_front(3).getAsInteger(8, Octal)) {
      Bytes += static_cast<char>(Octal);
      Name = Name.drop_front(2);
    } else {
      size_t Control = llvm::StringRef("abtnvfr").find(Name.front());
      Bytes += Control == Name.npos ? Name.front() : "\a\b\t\n\v\f\r"[Control];
    }
    Name = Name.substr(1);
  }
  return Bytes;
}

/// Reads `12,3` or `12` into a first line and a count.
static std::pair<unsigned, unsigned> lineRange(llvm::StringRef Text) {
  std::pair<unsigned, unsigned> Range = {0, 1};
  if (!Text.consumeInteger(10, Range.first) && Text.consume_front(","))
    Text.consumeInteger(10, Range.second);
  return Range;
}

static bool mentionsRelease(llvm::StringRef Line) {
  for (llvm::StringRef Word : {"free", "destroy", "release", "delete", "reset"})
    if (Line.contains_insensitive(Word))
      return true;
  return false;
}

ChangedLines ChangedLines::fromDiff(llvm::StringRef Diff,
                                    llvm::StringRef Root) {
  ChangedLines Result;
  std::vector<Hunk> OfRemovedFile;
  std::vector<Hunk> *OfFile = &OfRemovedFile;
  // Counting a hunk's lines keeps source text from being read as a header.
  unsigned LinesLeft = 0;
  for (llvm::StringRef Line : llvm::split(Diff, '\n')) {
    if (LinesLeft != 0) {
      LinesLeft -= !Line.starts_with("\\");
      if (Line.starts_with("-") && mentionsRelease(Line))
        OfFile->back().RemovesRelease = true;
    } else if (Line.consume_front("+++ ")) {
      std::string Name = unquotedName(Line);
      OfFile = Name.starts_with("b/")
                   ? &Result.Hunks[(Root + "/" + Name.substr(2)).str()]
                   : &OfRemovedFile;
    } else if (Line.consume_front("@@ -")) {
      auto [First, Added] = lineRange(Line.split(" +").second);
      LinesLeft = lineRange(Line).second + Added;
      OfFile->push_back({First, Added == 0 ? First + 1 : First + Added - 1});
    }
  }
  return Result;
}

llvm::Error ChangedLines::addWorkTree(const std::string &Root,
                                      llvm::StringRef Commit) {
  // Spelled out, so that the user's git configuration changes nothing.
  auto Diff =
      runGit(Root, {"diff", "--unified=0", "--inter-hunk-context=0",
                    "--no-color", "--no-ext-diff", "--no-textconv", "--text",
                    "--find-renames", "--ignore-submodules=all",
                    "--src-prefix=a/", "--dst-prefix=b/", Commit, "--"});
  if (!Diff)
    return Diff.takeError();
  ChangedLines Own = fromDiff(*Diff, Root);
  for (auto &[Path, Changes] : Own.Hunks)
    Hunks[Path] = std::move(Changes);

  auto Others =
      runGit(Root, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!Others)
    return Others.takeError();
  for (llvm::StringRef Name : llvm::split(*Others, '\0'))
    if (!Name.empty())
      NewPaths.insert(Root + "/" + Name.rtrim('/').str());
  return addSubmodules(Root, Commit);
}

/// Git can put a submodule's changes into the diff, but with none of the
/// options that were given for it, and without its untracked files.
llvm::Error ChangedLines::addSubmodules(const std::string &Root,
                                        llvm::StringRef Commit) {
  constexpr llvm::StringLiteral SubmoduleMode = "160000 ";
  auto Index = runGit(Root, {"ls-files", "-z", "--stage"});
  if (!Index)
    return Index.takeError();
  for (llvm::StringRef Entry : llvm::split(*Index, '\0')) {
    if (!Entry.starts_with(SubmoduleMode))
      continue;
    llvm::StringRef Name = Entry.split('\t').second;
    std::string Folder = Root + "/" + Name.str();
    if (!llvm::sys::fs::exists(Folder + "/.git"))
      continue;
    auto Old = llvm::expectedToOptional(
        runGit(Root, {"rev-parse", "--verify", (Commit + ":" + Name).str()}));
    // It is new, or a shallow clone lacks the commit that it was at.
    if (!Old ||
        llvm::errorToBool(addWorkTree(Folder, llvm::StringRef(*Old).rtrim())))
      NewPaths.insert(Folder);
  }
  return llvm::Error::success();
}

llvm::Expected<ChangedLines> ChangedLines::since(llvm::StringRef Revision,
                                                 llvm::StringRef Folder) {
  auto Top = runGit(Folder, {"rev-parse", "--show-toplevel"});
  if (!Top)
    return Top.takeError();
  std::string Root = canonicalPath(llvm::StringRef(*Top).rtrim('\n'));
  // Of several merge bases this picks one, where `diff --merge-base` fails.
  auto Base =
      runGit(Root, {"merge-base", "--end-of-options", Revision, "HEAD"});
  if (!Base)
    return llvm::createStringError(
        llvm::toString(Base.takeError()) +
        "; the clone needs the revision, and its history back to where HEAD "
        "left it");
  ChangedLines Result;
  if (llvm::Error Failure =
          Result.addWorkTree(Root, llvm::StringRef(*Base).rtrim()))
    return Failure;
  return Result;
}

bool ChangedLines::isNew(llvm::StringRef Path) const {
  while (!Path.empty() && !NewPaths.contains(Path))
    Path = llvm::sys::path::parent_path(Path);
  return !Path.empty();
}

bool ChangedLines::touches(const Finding &Found, SourceFiles &Sources) const {
  std::vector<const Location *> Places = {&Found.Where};
  for (const Note &Remark : Found.Notes)
    Places.push_back(&Remark.Where);
  bool IsLeak = Found.Check.ends_with("-leak");

  // From the first to the last line that the finding names in each file.
  llvm::StringMap<Hunk> Reach;
  return llvm::any_of(Places, [&](const Location *Where) {
    if (isNew(Where->File))
      return true;
    auto InFile = Hunks.find(Where->File);
    if (InFile == Hunks.end())
      return false;
    Span Range = byteSpan(*Where, Sources);
    Hunk Own = {Range.Begin.Line, Range.End.Line};
    Hunk &All = Reach.try_emplace(Where->File, Own).first->second;
    All = {std::min(All.First, Own.First), std::max(All.Last, Own.Last)};
    return llvm::any_of(InFile->second, [&](const Hunk &Change) {
      const Hunk &Lines = IsLeak && Change.RemovesRelease ? All : Own;
      return Change.First <= Lines.Last && Lines.First <= Change.Last;
    });
  });
}

} // namespace memlint::report
