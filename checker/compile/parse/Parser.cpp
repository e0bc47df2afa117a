#include "compile/parse/Parser.h"

#include "compile/parse/CompilerMacros.h"
#include "compile/parse/LostCode.h"
#include "compile/parse/MacroTokenLog.h"
#include "compile/parse/Pruning.h"
#include "compile/parse/Session.h"
#include "frontend/Frontend.h"
#include "ir/Serialization.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace memlint::compile {
namespace {

class LowerAction : public ASTFrontendAction {
public:
  LowerAction(const Job &Work, const ClangArguments &Arguments,
              IncludeFinder Find, ErrorLog &Errors, TargetSharer Sharer)
      : Work(Work), Arguments(Arguments), Find(Find), Errors(Errors),
        Sharer(std::move(Sharer)) {}

  ParseResult Result;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &Macros = Compiler.getPreprocessor();
    watchIncludes(Macros, Find, Arguments.GccHeaders, Errors, Result);
    showToProject(Macros, compilerMacros(Work, Arguments));
    Expanded = std::make_unique<MacroTokenLog>(Macros.getSourceManager(),
                                               Macros.getLangOpts());
    Macros.setTokenWatcher([this, &Compiler, &Macros](const Token &Read) {
      Sharer.see(Read, Compiler.getSema());
      Expanded->see(Read);
      if (Errors.Count && !Read.isAnnotation() &&
          !Macros.getSourceManager().isInSystemHeader(Read.getLocation()))
        AfterFirstError.push_back(
            {Read.getLocation(), Read.is(tok::identifier)});
    });
    return makePruner(frontend::needsBody);
  }

  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    if (Errors.IsFatal)
      return;
    CompilerInstance &Compiler = getCompilerInstance();
    std::vector<SourceLocation> Places = Errors.Places;
    if (Errors.Count)
      llvm::append_range(
          Places, findLostCode(Compiler.getASTContext(), AfterFirstError));
    Result.Unit = ir::serialize(frontend::lowerUnit(
        Compiler.getASTContext(), Compiler.getPreprocessor(), Places));
    Result.MacroTokens = Expanded->tokens();
  }

  const Job &Work;
  const ClangArguments &Arguments;
  IncludeFinder Find;
  ErrorLog &Errors;
  TargetSharer Sharer;
  std::unique_ptr<MacroTokenLog> Expanded;
  std::vector<ReadToken> AfterFirstError;
};

} // namespace

/// Adds to Shared the declarations that should be for both sides.
static ParseResult parseOnce(const Job &Work, const ClangArguments &Arguments,
                             const ParseSettings &Settings, IncludeFinder Find,
                             std::set<StablePlace> &Shared) {
  Session Clang(Arguments, Settings);
  Clang.Errors.ToleratesWrongSide = Work.IsDeviceSide;
  LowerAction Action(Work, Arguments, Find, Clang.Errors, TargetSharer(Shared));
  Clang.run(Action, Work.Path);
  Shared.merge(Clang.Errors.LackDeviceTarget);
  // Nothing observed would tell when such a file can be read again, and
  // without observations the result is not cached.
  if (!Clang.Files->Refusal.empty())
    return ParseResult::failure(
        {.Cause = Clang.Files->Refusal, .Remedy = Clang.Files->RefusalRemedy});

  ParseResult Result = std::move(Action.Result);
  Result.First = Clang.Errors.First;
  Result.Errors = Clang.Errors.Count;
  Result.HasLibraryErrors = Clang.Errors.HasLibraryErrors;
  Result.Observed = Clang.Files->Observed.encode();
  if (!Result.Unit.empty())
    Result.Outcome = Result.Errors ? Status::Partly : Status::Analysed;
  return Result;
}

ParseResult parseFile(const Job &Work, const ClangArguments &Arguments,
                      const ParseSettings &Settings, IncludeFinder Find) {
  std::set<StablePlace> Shared;
  ParseResult Result = parseOnce(Work, Arguments, Settings, Find, Shared);
  return Shared.empty() ? Result
                        : parseOnce(Work, Arguments, Settings, Find, Shared);
}

} // namespace memlint::compile
