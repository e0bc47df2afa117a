// How nvcc and a shell cut text into values.

#ifndef MEMLINT_COMPILE_FLAGS_WORDS_H
#define MEMLINT_COMPILE_FLAGS_WORDS_H

#include "compile/flags/Flags.h"

namespace memlint::compile {

/// Splits as nvcc does: at commas that are neither escaped nor quoted.
std::vector<std::string> splitList(llvm::StringRef Value, Syntax Written);

/// Splits as a shell does, and GCC in an `@file`.
std::vector<std::string> splitWords(llvm::StringRef Text);

/// Splits the text of nvcc's `--options-file`, where `'` is a plain character.
std::vector<std::string> splitOptionsFile(llvm::StringRef Text);

/// The words that the host compiler gets for a value of `-Xcompiler`.
std::vector<std::string> splitHostOptions(llvm::StringRef Value,
                                          Syntax Written);

llvm::StringRef unquote(llvm::StringRef Value);

} // namespace memlint::compile

#endif
