#include "cli/CheckPages.h"

#include "checks/Registry.h"

namespace memlint::cli {

std::vector<report::Rule> describeChecks() {
  const llvm::StringMap<llvm::StringRef> Pages = {
#include "CheckPages.inc"
  };
  std::vector<report::Rule> Rules;
  for (const checks::CheckInfo &Check : checks::allChecks())
    Rules.push_back(
        {Check.Name, Check.Summary, Pages.lookup(Check.Name), Check.IsDefault});
  return Rules;
}

} // namespace memlint::cli
