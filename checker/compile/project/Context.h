// Finds the other files of a program when only some were asked for: those that
// define what the parsed files use, and those that use what they define.
// A file with `main` that needs nothing is whole, and costs no search.

#ifndef MEMLINT_COMPILE_PROJECT_CONTEXT_H
#define MEMLINT_COMPILE_PROJECT_CONTEXT_H

#include "compile/project/Inputs.h"

namespace memlint::compile {

bool definesMain(const ir::Unit &Unit);

struct Partner {
  std::string Path;
  /// It may use the file, and is not only used by it.
  bool IsCaller = false;
};

/// The sources that may be linked with this file and are not Known, nearest
/// first. It goes by their text: linking decides what belongs together. Without
/// WantsCallers it takes neither callers nor a file with `main`.
std::vector<Partner> findPartners(const FileResult &File, bool WantsCallers,
                                  const llvm::StringSet<> &Known,
                                  Inputs &Sources);

/// The nearest source whose text includes this file, or an empty string.
std::string findIncluder(llvm::StringRef Path, Inputs &Sources);

} // namespace memlint::compile

#endif
