// The sources as they were when a baseline was committed. An entry that accepts
// a fault in a shared function does not say for which callers; this does.

#ifndef MEMLINT_REPORT_BASELINEHISTORY_H
#define MEMLINT_REPORT_BASELINEHISTORY_H

#include "report/Fingerprint.h"

#include <optional>

namespace memlint::report {

class BaselineHistory {
public:
  /// Path is absolute.
  explicit BaselineHistory(std::string Path) : Path(std::move(Path)) {}

  /// How often the file held the code then; empty when git cannot tell.
  std::optional<size_t> copiesOf(const Identity &Call);

private:
  /// Empty when the baseline is not committed as it stands.
  const std::string &commit();

  std::string Path;
  std::optional<std::string> Commit;
  llvm::StringMap<std::string> Texts;
};

} // namespace memlint::report

#endif
