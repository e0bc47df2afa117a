// Finds the other files of a program when only some were asked for: those that
// define what the parsed files use, and those that use what they define.
// A file with `main` that needs nothing is whole, and costs no search.

#ifndef MEMLINT_COMPILE_PROJECT_CONTEXT_H
#define MEMLINT_COMPILE_PROJECT_CONTEXT_H

#include "compile/project/Inputs.h"

namespace memlint::compile {

/// The sources that may be linked with this unit, likeliest first. It goes by
/// their text: linking decides what belongs together. Included holds the
/// project files that the unit read, and Loaded those to pass over.
std::vector<std::string>
findPartners(const FileResult &File, llvm::ArrayRef<std::string> Included,
             Inputs &Sources, llvm::function_ref<bool(llvm::StringRef)> Loaded);

/// The nearest source whose text includes this file, or an empty string.
std::string findIncluder(llvm::StringRef Path, Inputs &Sources);

} // namespace memlint::compile

#endif
