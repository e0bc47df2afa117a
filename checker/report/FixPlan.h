// Decides which fixes can be written together, and in which order.
//
// Two fixes may insert at one offset. For `cudaFree(a);`, one puts a statement
// before it and one wraps it:
//
//   cudaDeviceSynchronize(); CUDA_CHECK(cudaFree(a));
//
// Text that closes a bracket goes first, then whole statements, then text that
// opens a bracket.

#ifndef MEMLINT_REPORT_FIXPLAN_H
#define MEMLINT_REPORT_FIXPLAN_H

#include "report/Finding.h"
#include "source/SourceFile.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace memlint::report {

/// The finding's repair or else, if allowed, its suggestion. May be null.
const Fix *chooseFix(const Finding &Found, bool WithSuggestions);

/// Whether a format that holds UTF-8 text and file offsets can carry the fix.
bool isExportable(const Fix &Change, SourceFiles &Sources);

/// The edits and prerequisites of one fix, sorted, and merged where they insert
/// at the same offset.
std::vector<Edit> standaloneEdits(const Fix &Change);

struct FixPlan {
  /// One entry for each finding. No two edits overlap or insert at the same
  /// offset, as Clang's tools demand: of fixes that would, the first carries
  /// the edits of all. A prerequisite goes with the first fix that needs it.
  std::vector<std::vector<Edit>> EditsOf;
  /// The findings whose fixes are in the plan.
  std::vector<size_t> Fixed;
  /// How many fixes were left out because they overlap an earlier one.
  unsigned Conflicts = 0;

  /// Sorted by offset.
  std::map<std::string, std::vector<Edit>> editsByFile() const;
};

/// Choose gives a finding's fix, or null.
FixPlan planFixes(llvm::ArrayRef<Finding> Findings,
                  llvm::function_ref<const Fix *(const Finding &)> Choose);

/// Edits are sorted, do not overlap and lie inside Text.
std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits);

} // namespace memlint::report

#endif
