// File names and source text are bytes; what is printed has to be text.

#ifndef MEMLINT_REPORT_ESCAPING_H
#define MEMLINT_REPORT_ESCAPING_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace memlint::report {

/// Spells each byte that is not UTF-8 as Clang does: `<E9>`.
std::string validUtf8(llvm::StringRef Bytes);

/// Also spells out control characters, as `<U+001B>`, so that the result stays
/// on its line and cannot steer a terminal. Tabs are kept.
std::string printable(llvm::StringRef Bytes);

} // namespace memlint::report

#endif
