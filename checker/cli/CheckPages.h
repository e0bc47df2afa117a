// The pages under docs/checks, built into the program.

#ifndef MEMLINT_CLI_CHECKPAGES_H
#define MEMLINT_CLI_CHECKPAGES_H

#include "report/Formats.h"

namespace memlint::cli {

/// Every check, with its page as the help.
std::vector<report::Rule> describeChecks();

} // namespace memlint::cli

#endif
