#include "report/NoLint.h"

#include "report/ClangSources.h"
#include "report/Span.h"

#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Tooling/Core/Diagnostic.h"

namespace memlint::report {

std::vector<Problem> removeSilenced(std::vector<Finding> &Findings,
                                    SourceFiles &Sources) {
  ClangSources Clang(Sources, /*Root=*/"");
  clang::tidy::NoLintDirectiveHandler Handler;
  std::vector<Problem> Unmatched;
  llvm::erase_if(Findings, [&](const Finding &Found) {
    clang::DiagnosticStorage NoArguments;
    clang::Diagnostic Query(&Clang.manager().getDiagnostics(),
                            Clang.range(Found.Where).getBegin(), 0, NoArguments,
                            "");
    llvm::SmallVector<clang::tooling::Diagnostic, 0> Errors;
    bool IsSilenced = Handler.shouldSuppress(
        clang::DiagnosticsEngine::Warning, Query, Found.Check, Errors,
        /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
    for (const clang::tooling::Diagnostic &Error : Errors) {
      unsigned Offset = Error.Message.FileOffset;
      LineColumn At =
          byteSpan({Found.Where.File, Offset, Offset}, Sources).Begin;
      Unmatched.push_back(
          {Found.Where.File, At.Line, At.Column, Error.Message.Message});
    }
    return IsSilenced;
  });
  return Unmatched;
}

} // namespace memlint::report
