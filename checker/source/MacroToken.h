// A NOLINT comment in a macro's definition covers every use of the macro. But a
// finding is shown at the use, so the parse keeps where its tokens came from.

#ifndef MEMLINT_SOURCE_MACROTOKEN_H
#define MEMLINT_SOURCE_MACROTOKEN_H

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace memlint {

struct FileOffset {
  /// Absolute, with links resolved.
  std::string File;
  uint32_t Offset = 0;

  auto operator<=>(const FileOffset &) const = default;
};

/// A token that the expansion of a macro produced.
struct MacroToken {
  /// For a token of a macro's body, the macro's name where it is used. For one
  /// of an argument, the token itself.
  FileOffset Shown;
  /// The token's text, when it names a function that is called there.
  std::string Callee;
  /// The start of each line that it passed through, in files with a NOLINT.
  std::vector<FileOffset> Lines;

  auto operator<=>(const MacroToken &) const = default;
};

} // namespace memlint

#endif
