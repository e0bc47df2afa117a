// The clang-tidy plugin. All checks share one analysis of each file, so the
// first that is enabled runs it and reports for the others.

#include "checks/Registry.h"
#include "config/CheckSelection.h"
#include "tidy/FileAnalysis.h"

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Lex/Preprocessor.h"

namespace memlint::tidy {

using clang::DiagnosticIDs;
using clang::tidy::ClangTidyContext;

namespace {

class MemlintCheck : public clang::tidy::ClangTidyCheck {
public:
  MemlintCheck(llvm::StringRef Name, ClangTidyContext *Context);

  void registerPPCallbacks(const clang::SourceManager &,
                           clang::Preprocessor *Main,
                           clang::Preprocessor *) override {
    Parse = Main;
  }
  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) override {
    if (isFirstEnabled())
      Finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
  }
  void check(const clang::ast_matchers::MatchFinder::MatchResult &) override;
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Stored) override;

private:
  bool isFirstEnabled() const;
  clang::FileID open(llvm::StringRef Path) const;
  clang::CharSourceRange range(const Location &Where) const;
  void emit(const Finding &Found, llvm::ArrayRef<Edit> Edits);
  void emit(const report::Problem &Trouble);

  std::string Name;
  ClangTidyContext &Context;
  clang::Preprocessor *Parse = nullptr;
};

class MemlintModule : public clang::tidy::ClangTidyModule {
public:
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories &All) override {
    for (const checks::CheckInfo &Check : checks::allChecks())
      All.registerCheck<MemlintCheck>(Check.Name);
  }
};

} // namespace

MemlintCheck::MemlintCheck(llvm::StringRef Name, ClangTidyContext *Context)
    : ClangTidyCheck(Name, Context), Name(Name), Context(*Context) {
  // `--verify-config` knows the options that constructors have asked for.
  if (llvm::StringSet<> *Asked = Context->getOptionsCollector()) {
    Asked->insert(config::FixNotesOption.Key);
    for (const checks::OptionInfo &Option : checks::allOptions())
      Asked->insert(Option.Key);
  }
}

bool MemlintCheck::isFirstEnabled() const {
  for (const checks::CheckInfo &Check : checks::allChecks())
    if (Context.isCheckEnabled(Check.Name))
      return Check.Name == Name;
  return false;
}

void MemlintCheck::storeOptions(
    clang::tidy::ClangTidyOptions::OptionMap &Stored) {
  const auto &Given = Context.getOptions().CheckOptions;
  for (const checks::OptionInfo &Option : checks::allOptions())
    Stored[Option.Key] =
        Given.contains(Option.Key) ? Given.lookup(Option.Key) : Option.Default;
}

/// Also opens a header that only the host side includes.
clang::FileID MemlintCheck::open(llvm::StringRef Path) const {
  clang::SourceManager &Sources = Parse->getSourceManager();
  clang::OptionalFileEntryRef File =
      Sources.getFileManager().getOptionalFileRef(Path);
  return File ? Sources.getOrCreateFileID(*File, clang::SrcMgr::C_User)
              : clang::FileID();
}

clang::CharSourceRange MemlintCheck::range(const Location &Where) const {
  clang::SourceManager &Sources = Parse->getSourceManager();
  clang::FileID File = open(Where.File);
  if (File.isInvalid() || Where.End > Sources.getFileIDSize(File))
    return {};
  return clang::CharSourceRange::getCharRange(
      Sources.getComposedLoc(File, Where.Begin),
      Sources.getComposedLoc(File, Where.End));
}

void MemlintCheck::emit(const Finding &Found, llvm::ArrayRef<Edit> Edits) {
  // clang-tidy tells checks apart by the text of their diagnostics.
  auto Say = [&](const Location &Where, llvm::StringRef Message,
                 DiagnosticIDs::Level Level) {
    clang::CharSourceRange Range = range(Where);
    return Context.diag(Found.Check, Range.getBegin(), "%0", Level)
           << Message << Range;
  };
  {
    clang::DiagnosticBuilder Warning =
        Say(Found.Where, Found.Message, DiagnosticIDs::Warning);
    for (const Edit &Part : Edits)
      Warning << clang::FixItHint::CreateReplacement(range(Part.Where),
                                                     Part.Text);
  }
  for (const Note &Remark : Found.Notes)
    Say(Remark.Where, Remark.Message, DiagnosticIDs::Note);
}

void MemlintCheck::emit(const report::Problem &Trouble) {
  clang::SourceManager &Sources = Parse->getSourceManager();
  clang::FileID File = open(Trouble.File);
  clang::SourceLocation Where =
      File.isValid() && Trouble.Line != 0
          ? Sources.translateLineCol(File, Trouble.Line,
                                     std::max(Trouble.Column, 1U))
          : Sources.getLocForStartOfFile(Sources.getMainFileID());
  // Under this name, an error makes clang-tidy fail.
  Context.diag("clang-diagnostic-error", Where, "cuda-memlint: %0",
               DiagnosticIDs::Error)
      << Trouble.Message;
}

void MemlintCheck::check(
    const clang::ast_matchers::MatchFinder::MatchResult &) {
  FileAnalysis Result;
  analyse(Context, *Parse, Result);
  for (auto [Found, Edits] : llvm::zip(Result.Findings, Result.Fixes.EditsOf))
    emit(Found, Edits);
  for (const report::Problem &Trouble : Result.Problems)
    emit(Trouble);
}

static const clang::tidy::ClangTidyModuleRegistry::Add<MemlintModule>
    Registration("cuda-memlint", "Finds memory bugs in CUDA programs.");

} // namespace memlint::tidy
