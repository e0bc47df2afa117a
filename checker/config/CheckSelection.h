// Turns `Checks` and `CheckOptions` into the settings of a run.

#ifndef MEMLINT_CONFIG_CHECKSELECTION_H
#define MEMLINT_CONFIG_CHECKSELECTION_H

#include "checks/Registry.h"

#include "llvm/Support/Error.h"

#include <map>
#include <set>
#include <string>

namespace memlint::config {

/// The checks and options that exist.
struct Catalog {
  llvm::ArrayRef<checks::CheckInfo> Checks;
  llvm::ArrayRef<checks::OptionInfo> Options;
};

/// Read by the plugin alone, which cannot see clang-tidy's `--fix-notes`.
inline constexpr checks::OptionInfo FixNotesOption = {
    "cuda-memlint.FixNotes", "false",
    "In clang-tidy, let a suggestion carry its replacement"};

enum class GlobSource : uint8_t {
  /// Every glob is meant for this tool.
  CommandLine,
  /// Shared with clang-tidy: unless the list enables a `cuda-` check, only its
  /// `cuda-` globs count.
  ConfigFile
};

/// Whether a glob or an option is this tool's, and not that of another check.
bool isOurs(llvm::StringRef Name);

std::set<std::string> defaultChecks(const Catalog &Known);

/// Fails for a glob that should enable a check and matches none.
llvm::Error applyGlobs(llvm::StringRef Globs, GlobSource From,
                       const Catalog &Known, std::set<std::string> &Enabled);

/// Ignores the options of other tools. Fails for an unknown `cuda-` key, or a
/// switch that is neither on nor off.
llvm::Error applyOption(llvm::StringRef Key, llvm::StringRef Value,
                        const Catalog &Known,
                        std::map<std::string, std::string> &Options);

/// Says that there is no such check, and names the nearest.
llvm::Error unknownCheck(llvm::StringRef Name, const Catalog &Known);

} // namespace memlint::config

#endif
