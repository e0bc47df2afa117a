#include "source/SourceFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

namespace memlint {

llvm::Expected<SourceFile> SourceFile::read(llvm::StringRef Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createFileError(Path, Buffer.getError());
  auto File = fromBytes((*Buffer)->getBuffer());
  if (!File)
    return llvm::createFileError(Path, File.takeError());
  return File;
}

llvm::Expected<SourceFile> SourceFile::fromBytes(llvm::StringRef Bytes) {
  SourceFile File;
  File.HasUtf16Mark =
      Bytes.starts_with("\xff\xfe") || Bytes.starts_with("\xfe\xff");
  // Without a mark, UTF-16 shows in the zero halves of its first two letters.
  auto ZerosAt = [&](size_t First) {
    return Bytes.size() >= 4 && !Bytes[First] && !Bytes[First + 2] &&
           Bytes[1 - First];
  };
  if (Bytes.starts_with("\xff\xfe") || ZerosAt(1))
    File.Saved = Encoding::Utf16Little;
  else if (Bytes.starts_with("\xfe\xff") || ZerosAt(0))
    File.Saved = Encoding::Utf16Big;

  if (File.isTranscoded()) {
    size_t High = File.Saved == Encoding::Utf16Big ? 0 : 1;
    llvm::SmallVector<llvm::UTF16> Units;
    for (size_t At = File.HasUtf16Mark ? 2 : 0; At + 1 < Bytes.size(); At += 2)
      Units.push_back(static_cast<uint8_t>(Bytes[At + High]) << 8 |
                      static_cast<uint8_t>(Bytes[At + 1 - High]));
    if (Bytes.size() % 2 != 0 ||
        !llvm::convertUTF16ToUTF8String(Units, File.Text))
      return llvm::createStringError(
          "the file starts as UTF-16 but is not valid UTF-16");
  } else {
    File.Text = Bytes.str();
  }

  File.LineStarts.push_back(0);
  const std::string &Text = File.Text;
  for (size_t At = 0; At < Text.size(); ++At)
    if (Text[At] == '\n' || (Text[At] == '\r' && Text[At + 1] != '\n'))
      File.LineStarts.push_back(At + 1);
  return File;
}

llvm::Expected<std::string> SourceFile::encode(llvm::StringRef Edited) const {
  if (!isTranscoded())
    return Edited.str();
  llvm::SmallVector<llvm::UTF16> Units;
  if (!llvm::convertUTF8ToUTF16String(Edited, Units))
    return llvm::createStringError("the edited text cannot be saved as UTF-16");
  if (HasUtf16Mark)
    Units.insert(Units.begin(), UNI_UTF16_BYTE_ORDER_MARK_NATIVE);
  std::string Bytes;
  unsigned FirstShift = Saved == Encoding::Utf16Big ? 8 : 0;
  for (llvm::UTF16 Unit : Units) {
    Bytes.push_back(static_cast<char>(Unit >> FirstShift));
    Bytes.push_back(static_cast<char>(Unit >> (8 - FirstShift)));
  }
  return Bytes;
}

LineColumn SourceFile::position(size_t Offset) const {
  auto Next = llvm::upper_bound(LineStarts, Offset);
  return {static_cast<unsigned>(Next - LineStarts.begin()),
          static_cast<unsigned>(Offset - *std::prev(Next) + 1)};
}

size_t SourceFile::lineStart(size_t Offset) const {
  return *std::prev(llvm::upper_bound(LineStarts, Offset));
}

llvm::StringRef SourceFile::lineAt(size_t Offset) const {
  llvm::StringRef Rest = text().substr(lineStart(Offset));
  return Rest.take_front(Rest.find_first_of("\r\n"));
}

llvm::StringRef SourceFile::lineEnding(size_t Offset) const {
  size_t End = text().find_first_of("\r\n", lineStart(Offset));
  if (End == llvm::StringRef::npos)
    End = text().find_first_of("\r\n");
  if (End == llvm::StringRef::npos)
    return "\n";
  return text().substr(End, text().substr(End).starts_with("\r\n") ? 2 : 1);
}

const SourceFile *SourceFiles::get(llvm::StringRef Path) {
  std::scoped_lock Guard(Lock);
  auto [Entry, IsNew] = Files.try_emplace(Path);
  if (IsNew) {
    if (auto File = SourceFile::read(Path))
      Entry->second = std::make_unique<SourceFile>(std::move(*File));
    else
      llvm::consumeError(File.takeError());
  }
  return Entry->second.get();
}

} // namespace memlint
