// Writes fixes to the sources, to a patch or to YAML.

#ifndef MEMLINT_CLI_FIXING_H
#define MEMLINT_CLI_FIXING_H

#include "lint/Linter.h"

namespace memlint::cli {

struct FixTally {
  size_t Applied = 0;
  size_t Files = 0;
  /// The findings that are left afterwards.
  size_t Remaining = 0;
  std::vector<report::Problem> Problems;
};

/// Applies fixes and lints again until none is left, so that a second run
/// changes nothing. Undoes the fixes to a file that no longer parses.
FixTally applyFixes(const lint::Pass &First, lint::Linter &Again,
                    bool WithSuggestions);

void printPatch(const lint::Pass &Current, bool WithSuggestions,
                llvm::raw_ostream &Out);

/// Refuses to overwrite anything but YAML.
llvm::Error exportFixes(lint::Pass &Current, bool WithSuggestions,
                        llvm::StringRef Path);

} // namespace memlint::cli

#endif
