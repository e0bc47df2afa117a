// The base of all checks. A check overrides the events that it cares about, and
// calls report(). One instance sees one program.

#ifndef MEMLINT_CHECKS_CHECK_H
#define MEMLINT_CHECKS_CHECK_H

#include "checks/Settings.h"
#include "diagnose/Editor.h"

namespace memlint::checks {

// Checks are written in the vocabulary of diagnostics.
using namespace diagnose;

struct CheckContext {
  llvm::StringRef Name;
  const analysis::Program &Linked;
  const Settings &Configured;
  SourceFiles &Sources;
};

class Check : public analysis::Observer {
public:
  explicit Check(const CheckContext &Context);

  /// Called once, after the last walk.
  std::vector<Finding> takeFindings();

protected:
  /// For findings that depend on all paths.
  virtual void finish() {}

  /// Keeps the first finding at each place. It loses its fix when a later one
  /// wants another, or when the place is also used correctly.
  void report(analysis::Point At, const llvm::Twine &Message,
              std::vector<Note> Notes, Fix Repair = {});
  /// Subject stands in for the place, where one place has several findings.
  void report(Finding Found, std::optional<Location> Subject = std::nullopt);
  Finding finding(analysis::Point At, const llvm::Twine &Message,
                  std::vector<Note> Notes, Fix Repair = {}) const;
  void noteCorrectUse(analysis::Point At);
  /// Whether the code at At may be right for a caller that is out of sight.
  bool mayServeOthers(analysis::Point At, const analysis::Pointer &Used) const;

  std::string option(llvm::StringRef Key) const {
    return Context.Configured.option(Key);
  }
  bool isOn(llvm::StringRef Key) const { return option(Key) == "true"; }
  /// Whether kernels may use pageable memory where this program runs.
  bool hasPageableAccess() const { return HasPageableAccess; }

  const CheckContext Context;
  const Wording Words;
  const Editor Edits;

private:
  std::map<Location, Finding> Findings;
  llvm::DenseMap<const ir::Instruction *, analysis::Place> CorrectUses;
  bool HasPageableAccess;
};

} // namespace memlint::checks

#endif
