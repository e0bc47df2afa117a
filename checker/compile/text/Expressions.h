// Clang takes quadratic time over a long chain of `&&`, and overflows its stack
// on other chains. Counting operators beforehand gives a quick, clear answer.

#ifndef MEMLINT_COMPILE_TEXT_EXPRESSIONS_H
#define MEMLINT_COMPILE_TEXT_EXPRESSIONS_H

#include "llvm/ADT/StringRef.h"

namespace memlint::compile {

/// About how many operators deep the source's expressions can nest. The items
/// of a list count apart, and macros are not expanded.
size_t deepestExpression(llvm::StringRef Source);

} // namespace memlint::compile

#endif
