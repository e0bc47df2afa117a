#include "cli/Fixing.h"

#include "report/Diff.h"
#include "report/FileUpdate.h"
#include "report/FixPlan.h"
#include "report/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

namespace memlint::cli {

using lint::Linter;
using lint::Pass;

/// One round is the rule. More follow when fixes overlap, or uncover a finding.
static constexpr unsigned MaxRounds = 5;

static bool fitsItsFiles(const Fix &Change, SourceFiles &Sources) {
  auto Fits = [&](const Edit &Part) {
    const SourceFile *File = Sources.get(Part.Where.File);
    return File && Part.Where.End <= File->text().size();
  };
  return llvm::all_of(Change.Edits, Fits) &&
         llvm::all_of(Change.Prerequisites, Fits);
}

static report::FixPlan plan(const Pass &Current, bool WithSuggestions,
                            llvm::function_ref<bool(const Fix &)> IsUsable) {
  return report::planFixes(Current.Findings, [&](const Finding &Found) {
    const Fix *Change = report::chooseFix(Found, WithSuggestions);
    return Change && IsUsable(*Change) &&
                   fitsItsFiles(*Change, *Current.Sources)
               ? Change
               : nullptr;
  });
}

namespace {

class Fixer {
public:
  explicit Fixer(bool WithSuggestions) : WithSuggestions(WithSuggestions) {}

  /// False when it has written nothing.
  bool apply(const Pass &Current);
  /// True when it has undone anything.
  bool undoBreakage(const Pass &Before, const Pass &After);
  bool hasWork(const Pass &Current) const {
    return !planFor(Current).Fixed.empty();
  }

  FixTally finish(size_t Remaining);
  void complain(llvm::StringRef Path, const llvm::Twine &Message);

private:
  struct Rewrite {
    std::string Old;
    std::string New;
    size_t Fixes = 0;
  };

  report::FixPlan planFor(const Pass &Current) const;
  llvm::Error rewrite(const Pass &Current, const std::string &Path,
                      llvm::ArrayRef<Edit> Edits);

  bool WithSuggestions;
  std::map<std::string, Rewrite> LastRound;
  std::map<std::string, size_t> FixesIn;
  /// Files that are not to be tried again.
  std::set<std::string> GivenUp;
  std::vector<report::Problem> Problems;
};

} // namespace

/// Catches a save between the parse and the reading of the text.
static bool wasModifiedSince(llvm::StringRef Path,
                             llvm::sys::TimePoint<> Started) {
  llvm::sys::fs::file_status Status;
  return !llvm::sys::fs::status(Path, Status) &&
         Started < Status.getLastModificationTime() &&
         Status.getLastModificationTime() <= std::chrono::system_clock::now();
}

void Fixer::complain(llvm::StringRef Path, const llvm::Twine &Message) {
  GivenUp.insert(Path.str());
  Problems.push_back({.File = Path.str(), .Message = Message.str()});
}

report::FixPlan Fixer::planFor(const Pass &Current) const {
  return plan(Current, WithSuggestions, [&](const Fix &Change) {
    return llvm::none_of(Change.Edits, [&](const Edit &Part) {
      return GivenUp.contains(Part.Where.File);
    });
  });
}

llvm::Error Fixer::rewrite(const Pass &Current, const std::string &Path,
                           llvm::ArrayRef<Edit> Edits) {
  if (wasModifiedSince(Path, Current.Started))
    return llvm::createStringError("the file changed after it was read");
  const SourceFile &File = *Current.Sources->get(Path);
  Rewrite Done;
  if (llvm::Error Failure = File.encode(File.text()).moveInto(Done.Old))
    return Failure;
  if (llvm::Error Failure = File.encode(report::applyEdits(File.text(), Edits))
                                .moveInto(Done.New))
    return Failure;
  if (llvm::Error Failure = report::replaceContents(Path, Done.Old, Done.New))
    return Failure;
  LastRound[Path] = std::move(Done);
  return llvm::Error::success();
}

bool Fixer::apply(const Pass &Current) {
  LastRound.clear();
  report::FixPlan Plan = planFor(Current);
  for (const auto &[Path, Edits] : Plan.editsByFile())
    if (llvm::Error Failure = rewrite(Current, Path, Edits))
      complain(Path, "not fixed: " + llvm::toString(std::move(Failure)));

  for (size_t Index : Plan.Fixed) {
    const Fix *Change =
        report::chooseFix(Current.Findings[Index], WithSuggestions);
    auto Written = LastRound.find(Change->Edits.front().Where.File);
    if (Written != LastRound.end()) {
      ++Written->second.Fixes;
      ++FixesIn[Written->first];
    }
  }
  return !LastRound.empty();
}

bool Fixer::undoBreakage(const Pass &Before, const Pass &After) {
  llvm::StringMap<const compile::FileResult *> WasSound;
  for (const compile::FileResult &File : Before.Compiled.Files)
    if (File.Outcome == compile::Status::Analysed && File.Unit)
      WasSound[File.Path] = &File;

  bool HasUndone = false;
  for (const compile::FileResult &File : After.Compiled.Files) {
    const compile::FileResult *Old = WasSound.lookup(File.Path);
    if (!Old || File.Outcome == compile::Status::Analysed)
      continue;
    for (const std::string &Path : Old->Unit->Files) {
      auto Written = LastRound.extract(Path);
      if (!Written)
        continue;
      const Rewrite &Done = Written.mapped();
      if (llvm::Error Failure =
              report::replaceContents(Path, Done.New, Done.Old)) {
        complain(Path, "its fixes broke the code, and cannot be undone: " +
                           llvm::toString(std::move(Failure)));
        continue;
      }
      complain(Path,
               "not fixed: the result would not compile: " + File.First.Cause);
      FixesIn[Path] -= Done.Fixes;
      HasUndone = true;
    }
  }
  return HasUndone;
}

FixTally Fixer::finish(size_t Remaining) {
  FixTally Tally{.Remaining = Remaining, .Problems = std::move(Problems)};
  for (const auto &[Path, Count] : FixesIn) {
    Tally.Applied += Count;
    Tally.Files += Count != 0;
  }
  return Tally;
}

FixTally applyFixes(const Pass &First, Linter &Again, bool WithSuggestions) {
  Fixer Writer(WithSuggestions);
  std::optional<Pass> Latest;
  const Pass *Current = &First;
  for (unsigned Round = 0; Writer.hasWork(*Current); ++Round) {
    if (Round == MaxRounds) {
      Writer.complain("", "fixes are still left after " +
                              llvm::Twine(MaxRounds) + " rounds");
      break;
    }
    if (!Writer.apply(*Current))
      break;
    llvm::Expected<Pass> Next = Again.lint();
    if (Next && Writer.undoBreakage(*Current, *Next))
      Next = Again.lint();
    if (!Next) {
      Writer.complain("", "cannot check the fixed code: " +
                              llvm::toString(Next.takeError()));
      break;
    }
    Current = &Latest.emplace(std::move(*Next));
  }
  return Writer.finish(Current->Findings.size());
}

void printPatch(const Pass &Current, bool WithSuggestions,
                llvm::raw_ostream &Out) {
  std::string Here = canonicalPath(".");
  report::FixPlan Plan =
      plan(Current, WithSuggestions, [](const Fix &) { return true; });
  for (const auto &[Path, Edits] : Plan.editsByFile())
    report::printUnifiedDiff(report::relativePath(Path, Here),
                             Current.Sources->get(Path)->text(), Edits, Out);
}

/// `--export-fixes a.cu b.cu` must not destroy a.cu.
static bool holdsSomethingElse(llvm::StringRef Path) {
  if (Path.ends_with(".yaml") || Path.ends_with(".yml") ||
      !llvm::sys::fs::is_regular_file(Path))
    return false;
  auto Old = llvm::MemoryBuffer::getFile(Path);
  return Old && (*Old)->getBufferSize() != 0 &&
         !(*Old)->getBuffer().starts_with("---");
}

llvm::Error exportFixes(Pass &Current, bool WithSuggestions,
                        llvm::StringRef Path) {
  if (holdsSomethingElse(Path))
    return llvm::createStringError(
        Path + ": not overwritten: it does not hold exported fixes");

  std::set<std::string> LeftOut;
  report::FixPlan Plan = plan(Current, WithSuggestions, [&](const Fix &Change) {
    const std::string &File = Change.Edits.front().Where.File;
    if (report::isExportable(Change, *Current.Sources) &&
        llvm::json::isUTF8(File))
      return true;
    LeftOut.insert(File);
    return false;
  });
  for (const std::string &File : LeftOut)
    Current.Problems.push_back(
        {.File = File,
         .Message = "a fix was not exported, because YAML holds only UTF-8",
         .Remedy = "use --fix",
         .IsAccepted = true});

  std::string Yaml;
  llvm::raw_string_ostream Out(Yaml);
  report::printFixesYaml(Current.Findings, Plan, Out);
  if (llvm::Error Failure = report::writeAtomically(Path, Yaml))
    return llvm::createFileError(Path, std::move(Failure));
  return llvm::Error::success();
}

} // namespace memlint::cli
