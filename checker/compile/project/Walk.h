// Lists the files below a folder that belong to the project.

#ifndef MEMLINT_COMPILE_PROJECT_WALK_H
#define MEMLINT_COMPILE_PROJECT_WALK_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace memlint::compile {

struct Listing {
  std::vector<std::string> Files;
  /// The folders that could not be listed, each with the reason.
  std::vector<std::pair<std::string, std::string>> Unreadable;
  /// Why git could not say what it ignores, which is then listed too.
  std::string GitFailure;
};

/// Leaves out what git ignores, hidden folders, and those that CMake and
/// package managers fill. Directory itself is listed whatever it is. Stops
/// after about MaxFiles, having listed the shallowest.
Listing walk(llvm::StringRef Directory, size_t MaxFiles = SIZE_MAX);

} // namespace memlint::compile

#endif
