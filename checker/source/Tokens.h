// A text as the compiler's lexer sees it, before the preprocessor has skipped
// or expanded anything.

#ifndef MEMLINT_SOURCE_TOKENS_H
#define MEMLINT_SOURCE_TOKENS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace memlint {

struct RawToken {
  /// Points into the text that was split.
  llvm::StringRef Text;
  uint32_t Offset = 0;
  /// An identifier or a keyword.
  bool IsWord = false;
  bool IsString = false;
  bool StartsLine = false;
};

/// Leaves out comments.
std::vector<RawToken> tokenize(llvm::StringRef Text);

/// The identifiers and keywords, in order.
std::vector<llvm::StringRef> wordsIn(llvm::StringRef Text);
bool mentions(llvm::ArrayRef<RawToken> Tokens, llvm::StringRef Word);

} // namespace memlint

#endif
