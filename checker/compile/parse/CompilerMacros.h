// Projects test `__NVCC__` or `__GNUC__` to learn what builds them. Libraries
// test them to use what only that compiler has. So the project's files see the
// macros of the build's compilers, and system headers see Clang's.

#ifndef MEMLINT_COMPILE_PARSE_COMPILERMACROS_H
#define MEMLINT_COMPILE_PARSE_COMPILERMACROS_H

#include "compile/parse/ClangArguments.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace memlint::compile {

/// Those in which the job's compilers differ from Clang as it is run here.
PredefinedMacros compilerMacros(const Job &Work,
                                const ClangArguments &Arguments);

void showToProject(clang::Preprocessor &Macros, const PredefinedMacros &Shown);

} // namespace memlint::compile

#endif
