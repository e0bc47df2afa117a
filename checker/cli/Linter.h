// One pass over the inputs: compile, analyse, and filter the findings.

#ifndef MEMLINT_CLI_LINTER_H
#define MEMLINT_CLI_LINTER_H

#include "cli/Options.h"
#include "cli/Scope.h"
#include "report/Baseline.h"
#include "report/Formats.h"

#include "llvm/Support/Chrono.h"

namespace memlint::cli {

/// How many findings each filter took away.
struct HiddenCounts {
  size_t ByComment = 0;
  size_t ByBaseline = 0;
  size_t OnUnchangedLines = 0;
};

struct Pass {
  llvm::sys::TimePoint<> Started;
  compile::Compilation Compiled;
  std::unique_ptr<SourceFiles> Sources = std::make_unique<SourceFiles>();
  Scope Asked;

  /// Those to show.
  std::vector<Finding> Findings;
  HiddenCounts Hidden;
  report::Baseline::Entries Stale;
  checks::Statistics Judged;
  report::FileCounts Files;
  std::vector<report::Problem> Problems;
};

class Linter {
public:
  explicit Linter(const Options &Given);

  /// For the first path that was named, or else the working directory.
  llvm::Expected<const config::Configuration &> leadingConfiguration();

  /// Fills in only what parsing tells.
  llvm::Expected<Pass> parse();
  llvm::Expected<Pass> lint();

private:
  /// What to compile, with the flags of the configuration files.
  compile::Request request();
  llvm::Expected<compile::Compilation> compileInputs();
  llvm::Error analyse(Pass &Current);
  llvm::Error applyGates(Pass &Current,
                         const std::optional<report::Baseline> &Accepted) const;

  const Options &Given;
  config::ConfigurationLoader Configs;
};

config::Catalog catalog();

} // namespace memlint::cli

#endif
