// Counts how much of a program the checks could judge, for `--stats`.

#ifndef MEMLINT_LINT_COVERAGE_H
#define MEMLINT_LINT_COVERAGE_H

#include "diagnose/Wording.h"
#include "lint/Runner.h"

#include <map>

namespace memlint::lint {

/// What is known about the places of one program, or of several.
struct Tally {
  struct Copy {
    unsigned KnownEnds = 0;
    UnjudgedSite Unjudged;
  };
  /// A place counts as the last of these that some path gave it.
  enum class Fate : uint8_t { Escaped, Freed, Leaked };

  std::map<Location, Copy> Copies;
  std::map<Location, Fate> Allocations;

  void add(Tally &&Other);
  Statistics summarize() const;
};

class Coverage : public analysis::Observer {
public:
  Coverage(const analysis::Program &Linked, SourceFiles &Sources)
      : Linked(Linked), Words(Linked, Sources) {}

  /// Adds the copies that no walk reached, and the leaks that were reported.
  Tally take(llvm::ArrayRef<Finding> Findings);

private:
  void copied(const analysis::CopyEvent &Copy) override;
  void released(const analysis::ReleaseEvent &Release) override;
  void leaked(const analysis::LeakEvent &Leak) override;
  void metFate(const analysis::FateEvent &Met) override;

  void note(analysis::Point Owner, Tally::Fate Is);

  const analysis::Program &Linked;
  diagnose::Wording Words;
  Tally Counted;
};

} // namespace memlint::lint

#endif
