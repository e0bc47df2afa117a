// Links units into programs, analyses them and collects the findings.

#ifndef MEMLINT_LINT_RUNNER_H
#define MEMLINT_LINT_RUNNER_H

#include "checks/Settings.h"
#include "ir/Unit.h"
#include "report/Cut.h"
#include "source/SourceFile.h"

#include "llvm/ADT/ArrayRef.h"

#include <functional>
#include <optional>

namespace memlint::lint {

struct Input {
  const ir::Unit *Unit = nullptr;
  /// A program runs the checks that any of its units enables, with the options
  /// of the unit that holds `main`.
  const checks::Settings *Configured = nullptr;
  /// The build targets that the file belongs to, when a database says.
  std::vector<std::string> Targets;
  /// Only there to inform the analysis. A program made of such units alone is
  /// not analysed.
  bool IsContext = false;
  /// Differs whenever Unit does. Needed only with a store for results.
  std::string ContentHash;
};

struct RunOptions {
  /// The inputs are all of the project's sources, and not a selection.
  bool IsWholeProject = false;
  bool CollectsStatistics = false;
  unsigned Threads = 1;
  /// Where a program's findings are kept between runs, if anywhere. The key
  /// covers everything but the tool's build. Called from several threads.
  std::function<std::optional<std::string>(llvm::StringRef Key)> Recall;
  std::function<void(llvm::StringRef Key, llvm::StringRef Bytes)> Remember;
};

/// A copy or allocation that could not be judged in full.
struct UnjudgedSite {
  Location Where;
  std::string Message;
  /// Where the trail was lost, when that is known.
  std::vector<Note> Notes;
};

/// Counts places in the source, each under the best that any path knew.
struct Statistics {
  unsigned Programs = 0;
  unsigned CopiesWithBothEnds = 0;
  unsigned CopiesWithOneEnd = 0;
  unsigned CopiesWithNoEnd = 0;
  unsigned AllocationsFreed = 0;
  unsigned AllocationsLeaked = 0;
  /// Escaped, or still held when the walk ended.
  unsigned AllocationsEscaped = 0;

  std::vector<UnjudgedSite> Unjudged;
};

struct Outcome {
  /// Sorted by place and check, each once, before any suppression.
  std::vector<Finding> Findings;
  /// Sorted by place and limit, each once.
  std::vector<Cut> Cuts;
  Statistics Judged;
};

Outcome runChecks(llvm::ArrayRef<Input> Inputs, const RunOptions &Options,
                  SourceFiles &Sources);

} // namespace memlint::lint

#endif
