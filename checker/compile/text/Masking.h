// Lets plain text searches see only a source's code, as Clang's raw lexer
// tells it from comments and literals.

#ifndef MEMLINT_COMPILE_TEXT_MASKING_H
#define MEMLINT_COMPILE_TEXT_MASKING_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace memlint::compile {

/// Source with comments and the insides of literals turned into spaces. Quotes
/// stay, and so does every offset.
std::string maskCommentsAndLiterals(llvm::StringRef Source);

/// Calls Visit with each identifier or keyword of Source, as a slice of its
/// mask.
void forEachWord(llvm::StringRef Source, llvm::StringRef Masked,
                 llvm::function_ref<void(llvm::StringRef Word)> Visit);

/// What follows Word, a slice of Masked, after any white space.
llvm::StringRef textAfter(llvm::StringRef Masked, llvm::StringRef Word);

bool isWordCharacter(char Character);

} // namespace memlint::compile

#endif
