// clang-tidy shows a plugin its preprocessor but not its command line.

#ifndef MEMLINT_TIDY_PARSEFLAGS_H
#define MEMLINT_TIDY_PARSEFLAGS_H

#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace memlint::tidy {

/// The user's flags that affect parsing, without those that Clang's driver
/// added or that choose a side.
std::vector<std::string> recoverFlags(const clang::Preprocessor &Parse);

/// Whether the parse met any part of the CUDA runtime or driver.
bool usesCuda(const clang::Preprocessor &Parse);

} // namespace memlint::tidy

#endif
