// What the command line would say about the file that clang-tidy is parsing.
//
// clang-tidy's AST will not do: by default it is the device side, it has lost
// `__managed__` and, in a release build, the calls inside `assert`. So the
// file is parsed again, by the code that the command line uses.

#ifndef MEMLINT_TIDY_FILEANALYSIS_H
#define MEMLINT_TIDY_FILEANALYSIS_H

#include "report/FixPlan.h"
#include "report/Formats.h"

namespace clang {
class Preprocessor;
namespace tidy {
class ClangTidyContext;
} // namespace tidy
} // namespace clang

namespace memlint::tidy {

struct FileAnalysis {
  /// Those that clang-tidy's filters will let through, so that no fix relies on
  /// a prerequisite that went with a hidden one.
  std::vector<Finding> Findings;
  report::FixPlan Fixes;
  std::vector<report::Problem> Problems;
  SourceFiles Sources;
};

/// Runs the enabled checks, once the parse is complete.
void analyse(const clang::tidy::ClangTidyContext &Context,
             const clang::Preprocessor &Parse, FileAnalysis &Result);

} // namespace memlint::tidy

#endif
