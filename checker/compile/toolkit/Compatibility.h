// The headers in `headers/`, which are built into the tool, and the additions
// that make a current toolkit accept sources written for an older one.

#ifndef MEMLINT_COMPILE_TOOLKIT_COMPATIBILITY_H
#define MEMLINT_COMPILE_TOOLKIT_COMPATIBILITY_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace memlint::compile {

/// Where the parser sees the built-in headers. It is on no disk.
inline constexpr llvm::StringLiteral BuiltinDirectory =
    "/<cuda-memlint>/include";

/// Name is relative to BuiltinDirectory. The text ends before a zero byte.
std::optional<llvm::StringRef> builtinHeader(llvm::StringRef Name);

/// Whether amend changes this system header.
bool isAmended(llvm::StringRef Path);

std::string amend(llvm::StringRef Path, llvm::StringRef Text);

} // namespace memlint::compile

#endif
