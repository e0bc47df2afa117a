// Writes a compilation database that stock Clang tools can read.

#ifndef MEMLINT_CLI_CLANGDATABASE_H
#define MEMLINT_CLI_CLANGDATABASE_H

#include "compile/Compile.h"

namespace memlint::cli {

/// Writes `<Folder>/compile_commands.json` and returns how many files it lists.
/// Refuses to overwrite a database that a build system wrote.
llvm::Expected<size_t> exportCompileCommands(const compile::Request &Wanted,
                                             llvm::StringRef Folder);

} // namespace memlint::cli

#endif
