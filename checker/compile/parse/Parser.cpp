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
              ErrorLog &Errors)
      : Work(Work), GccHeaders(GccHeaders), Find(Find), Errors(Errors) {}

  ParseResult Result;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &Macros = Compiler.getPreprocessor();
    watchIncludes(Macros, Find, GccHeaders, Errors, Result);
    if (Work.Spoken == Language::Cuda && Work.PosesAsNvcc)
      poseAsNvcc(Macros, Work.Cuda->Version);
    Macros.setTokenWatcher([this, &Macros](const Token &Read) {
      if (Errors.Count && !Read.isAnnotation() &&
          !Macros.getSourceManager().isInSystemHeader(Read.getLocation()))
        AfterFirstError.push_back(
            {Read.getLocation(), Read.is(tok::identifier)});
    });
    return makePruner(frontend::followsBody);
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
  std::vector<ReadToken> AfterFirstError;
};

} // namespace

ParseResult parseFile(const Job &Work, const ClangArguments &Arguments,
                      const ParseSettings &Settings, IncludeFinder Find) {
  Session Clang(Arguments, Settings);
  LowerAction Action(Work, Arguments.GccHeaders, Find, Clang.Errors);
  Clang.run(Action, Work.Path);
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

} // namespace memlint::compile
