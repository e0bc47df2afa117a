// The things that cuda-memlint can be asked to do.

#ifndef MEMLINT_CLI_COMMANDS_H
#define MEMLINT_CLI_COMMANDS_H

#include "cli/Options.h"

namespace memlint::cli {

enum class ExitCode : uint8_t { Clean = 0, Findings = 1, Trouble = 2 };

/// An error is one that stopped the whole command.
llvm::Expected<ExitCode> runCommand(const Options &Given);

} // namespace memlint::cli

#endif
