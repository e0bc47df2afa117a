// Which checks run, and with which options.

#ifndef MEMLINT_CHECKS_SETTINGS_H
#define MEMLINT_CHECKS_SETTINGS_H

#include "llvm/ADT/StringRef.h"

#include <map>
#include <set>
#include <string>

namespace memlint::checks {

struct Settings {
  std::set<std::string> Checks;
  /// Keys from allOptions(); a missing one has its default.
  std::map<std::string, std::string> Options;

  /// The configured value of one of allOptions(), or its default.
  std::string option(llvm::StringRef Key) const;
};

} // namespace memlint::checks

#endif
