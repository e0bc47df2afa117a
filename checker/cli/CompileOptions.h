// The options that say what to parse and how: -p, -j, --cuda-path, --exclude,
// --extra-arg, the limits and the cache.

#ifndef MEMLINT_CLI_COMPILEOPTIONS_H
#define MEMLINT_CLI_COMPILEOPTIONS_H

#include "compile/Compile.h"

#include "llvm/Support/CommandLine.h"

namespace memlint::cli {

/// For `llvm::cl::HideUnrelatedOptions`.
llvm::cl::OptionCategory &compileCategory();

/// Valid once the command line is parsed. The caller adds the paths, the flags
/// after `--` and the callbacks.
compile::Request requestFromOptions();

} // namespace memlint::cli

#endif
