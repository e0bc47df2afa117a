#include "compile/text/Masking.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>

using llvm::StringRef;

namespace memlint::compile {

bool isWordCharacter(char Character) {
  return llvm::isAlnum(Character) || Character == '_' || Character == '$';
}

static size_t endOfLineComment(StringRef Source, size_t Start) {
  size_t End = Source.find_first_of("\r\n", Start);
  while (End != StringRef::npos && Source[End - 1] == '\\')
    End = Source.find_first_of(
        "\r\n", End + (Source.substr(End).starts_with("\r\n") ? 2 : 1));
  return std::min(End, Source.size());
}

/// The closing quote, or the line's end for an apostrophe in `#error` prose.
static size_t endOfQuoted(StringRef Source, size_t Quote) {
  for (size_t At = Quote + 1; At < Source.size(); ++At) {
    if (Source[At] == '\\')
      At += Source.substr(At + 1).starts_with("\r\n") ? 2 : 1;
    else if (Source[At] == Source[Quote] || Source[At] == '\n' ||
             Source[At] == '\r')
      return At;
  }
  return Source.size();
}

static size_t endOfRawString(StringRef Source, size_t Quote) {
  constexpr size_t LongestDelimiter = 16;
  size_t Length = Source.substr(Quote + 1, LongestDelimiter + 1).find('(');
  if (Length == StringRef::npos)
    return endOfQuoted(Source, Quote);
  std::string Closer = (")" + Source.substr(Quote + 1, Length) + "\"").str();
  size_t End = Source.find(Closer, Quote + Length + 2);
  return End == StringRef::npos ? Source.size() : End + Closer.size() - 1;
}

/// The end of a name, or of a number with its digit separators.
static size_t endOfWord(StringRef Source, size_t Start) {
  bool IsNumber = llvm::isDigit(Source[Start]);
  size_t End = Start;
  while (End < Source.size() &&
         (isWordCharacter(Source[End]) ||
          (IsNumber && Source[End] == '\'' && End + 1 < Source.size() &&
           isWordCharacter(Source[End + 1]))))
    ++End;
  return End;
}

static bool isRawPrefix(StringRef Word) {
  return Word == "R" || Word == "LR" || Word == "uR" || Word == "UR" ||
         Word == "u8R";
}

std::string maskCommentsAndLiterals(StringRef Source) {
  std::string Masked = Source.str();
  auto Blank = [&](size_t Begin, size_t End) {
    Masked.replace(Begin, End - Begin, End - Begin, ' ');
    return End;
  };
  for (size_t At = 0; At < Source.size();) {
    StringRef Rest = Source.substr(At);
    if (isWordCharacter(Rest[0])) {
      size_t End = endOfWord(Source, At);
      if (Source.substr(End).starts_with('"') &&
          isRawPrefix(Source.slice(At, End)))
        End = Blank(End + 1, endOfRawString(Source, End)) + 1;
      At = End;
    } else if (Rest[0] == '"' || Rest[0] == '\'') {
      At = Blank(At + 1, endOfQuoted(Source, At)) + 1;
    } else if (Rest.starts_with("//")) {
      At = Blank(At, endOfLineComment(Source, At));
    } else if (Rest.starts_with("/*")) {
      size_t End = Source.find("*/", At + 2);
      At = Blank(At, End == StringRef::npos ? Source.size() : End + 2);
    } else {
      ++At;
    }
  }
  return Masked;
}

void forEachWord(StringRef Masked, llvm::function_ref<void(StringRef)> Visit) {
  for (size_t At = 0; At < Masked.size(); ++At) {
    if (!isWordCharacter(Masked[At]))
      continue;
    size_t End = endOfWord(Masked, At);
    if (!llvm::isDigit(Masked[At]))
      Visit(Masked.slice(At, End));
    At = End;
  }
}

StringRef textAfter(StringRef Masked, StringRef Word) {
  return Masked.substr(Word.end() - Masked.begin()).ltrim();
}

} // namespace memlint::compile
