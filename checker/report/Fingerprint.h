// Recognises a finding after its lines have moved or been reformatted.

#ifndef MEMLINT_REPORT_FINGERPRINT_H
#define MEMLINT_REPORT_FINGERPRINT_H

#include "report/Finding.h"
#include "source/SourceFile.h"

#include "llvm/ADT/ArrayRef.h"

namespace memlint::report {

/// Every field is valid UTF-8. Copies of a bug in one function are identical.
struct Identity {
  std::string File;
  std::string Function;
  std::string Check;
  /// The reported source, as normalizedCode gives it.
  std::string Code;

  auto operator<=>(const Identity &) const = default;
};

/// Drops what a formatter may change: comments, line splices, the white space
/// that separates no words, and the seams between string literals.
std::string normalizedCode(llvm::StringRef Code);

/// The file is named relative to Folder.
Identity identify(const Finding &Found, llvm::StringRef Folder,
                  SourceFiles &Sources);

/// The identity that the check's finding would have at that place.
Identity identify(const Mention &Place, llvm::StringRef Check,
                  llvm::StringRef Folder, SourceFiles &Sources);

/// For each finding, a hash of its identity and its rank among identical ones.
std::vector<std::string> fingerprints(llvm::ArrayRef<Finding> Findings,
                                      llvm::StringRef Folder,
                                      SourceFiles &Sources);

} // namespace memlint::report

#endif
