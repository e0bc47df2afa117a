#include "checks/Settings.h"

#include "checks/Registry.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::checks {

std::string Settings::option(llvm::StringRef Key) const {
  if (auto Given = Options.find(Key.str()); Given != Options.end())
    return Given->second;
  const OptionInfo *Known = llvm::find_if(
      allOptions(), [&](const OptionInfo &Each) { return Each.Key == Key; });
  return Known != allOptions().end() ? Known->Default.str() : "";
}

} // namespace memlint::checks
