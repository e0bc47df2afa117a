// The findings that a project has accepted, so that only new ones fail it.

#ifndef MEMLINT_REPORT_BASELINE_H
#define MEMLINT_REPORT_BASELINE_H

#include "report/Fingerprint.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <map>

namespace memlint::report {

class Baseline {
public:
  struct Entry {
    Identity Key;
    /// For reviewers, and to tell apart findings with the same identity.
    std::string Message;
    /// The call that passed the offending value, if the finding was shown
    /// further in. The entry accepts no other caller.
    std::optional<Identity> Caller;

    auto operator<=>(const Entry &) const = default;
  };
  /// Each entry with how often it occurs.
  using Entries = std::map<Entry, unsigned>;

  /// Whether this run would have found a bug of the check in the file, which is
  /// given by its absolute path.
  using Coverage =
      llvm::function_ref<bool(llvm::StringRef File, llvm::StringRef Check)>;

  /// An empty baseline. Its paths are relative to the folder of Path.
  explicit Baseline(llvm::StringRef Path);
  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  llvm::Error write() const;

  /// Replaces the entries that the run covers, or whose file is gone.
  void update(llvm::ArrayRef<Finding> Findings, Coverage Covers,
              SourceFiles &Sources);

  struct Comparison {
    /// For each finding.
    std::vector<bool> IsKnown;
    /// What the run should have found again, and did not.
    Entries Stale;
  };
  /// When there are more copies of a bug than were accepted, the later ones in
  /// Findings are new.
  Comparison compare(llvm::ArrayRef<Finding> Findings, Coverage Covers,
                     SourceFiles &Sources) const;

  const Entries &entries() const { return Accepted; }

private:
  bool isSettled(const Identity &Key, Coverage Covers) const;

  std::string Path;
  std::string Folder;
  Entries Accepted;
};

} // namespace memlint::report

#endif
