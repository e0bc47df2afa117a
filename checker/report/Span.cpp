#include "report/Span.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::report {

Span byteSpan(const Location &Where, SourceFiles &Sources) {
  const SourceFile *File = Sources.get(Where.File);
  if (!File)
    return {};
  return {File->position(Where.Begin), File->position(Where.End)};
}

static LineColumn characterPosition(const SourceFile &File, size_t Offset) {
  LineColumn Position = File.position(Offset);
  llvm::StringRef Before = File.text().slice(File.lineStart(Offset), Offset);
  if (Position.Line == 1)
    Before.consume_front("\xef\xbb\xbf");
  Position.Column = Before.size() + 1;
  // Any other encoding is taken to have one byte for each character.
  if (File.isUtf8())
    Position.Column -= llvm::count_if(
        Before.bytes(), [](uint8_t Byte) { return (Byte & 0xc0) == 0x80; });
  return Position;
}

Span characterSpan(const Location &Where, SourceFiles &Sources) {
  const SourceFile *File = Sources.get(Where.File);
  if (!File)
    return {};
  return {characterPosition(*File, Where.Begin),
          characterPosition(*File, Where.End)};
}

} // namespace memlint::report
