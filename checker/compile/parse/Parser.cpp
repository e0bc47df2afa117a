#include "compile/parse/Parser.h"

#include "compile/parse/LostCode.h"
#include "compile/parse/NvccMacros.h"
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
  LowerAction(const Job &Work, StringRef GccHeaders, IncludeFinder Find,
              ErrorLog &Errors, TargetSharer Sharer)
      : Work(Work), GccHeaders(GccHeaders), Find(Find), Errors(Errors),
        Sharer(std::move(Sharer)) {}

  ParseResult Result;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &Macros = Compiler.getPreprocessor();
    watchIncludes(Macros, Find, GccHeaders, Errors, Result);
    if (Work.Spoken == Language::Cuda && Work.PosesAsNvcc)
      poseAsNvcc(Macros, Work.Cuda->Version);
    Macros.setTokenWatcher([this, &Compiler, &Macros](const Token &Read) {
      Sharer.see(Read, Compiler.getSema());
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
  }

  const Job &Work;
  StringRef GccHeaders;
  IncludeFinder Find;
  ErrorLog &Errors;
  TargetSharer Sharer;
  std::vector<ReadToken> AfterFirstError;
};

} // namespace

/// Adds to Shared the declarations that should be for both sides.
static ParseResult parseOnce(const Job &Work, const ClangArguments &Arguments,
                             const ParseSettings &Settings, IncludeFinder Find,
                             std::set<StablePlace> &Shared) {
  Session Clang(Arguments, Settings);
  Clang.Errors.ToleratesWrongSide = Work.IsDeviceSide;
  LowerAction Action(Work, Arguments.GccHeaders, Find, Clang.Errors,
                     TargetSharer(Shared));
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
