#include "compile/text/Masking.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace memlint::compile {

bool isWordCharacter(char Character) {
  return llvm::isAlnum(Character) || Character == '_' || Character == '$';
}

/// Source is a string, because the lexer needs a zero after the text.
static void forEachToken(
    const std::string &Source,
    llvm::function_ref<void(clang::tok::TokenKind, size_t Begin, size_t End)>
        Visit) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Language.DollarIdents = true;
  const char *Start = Source.c_str();
  clang::Lexer Lexer({}, Language, Start, Start, Start + Source.size());
  Lexer.SetCommentRetentionState(true);
  clang::Token Read;
  for (Lexer.LexFromRawLexer(Read); Read.isNot(clang::tok::eof);
       Lexer.LexFromRawLexer(Read)) {
    size_t End = Lexer.getCurrentBufferOffset();
    Visit(Read.getKind(), End - Read.getLength(), End);
  }
}

std::string maskCommentsAndLiterals(StringRef Source) {
  std::string Masked = Source.str();
  auto Blank = [&](size_t Begin, size_t End) {
    Masked.replace(Begin, End - Begin, End - Begin, ' ');
  };
  forEachToken(Source.str(), [&](auto Kind, size_t Begin, size_t End) {
    if (Kind == clang::tok::comment)
      return Blank(Begin, End);
    StringRef Text = Source.slice(Begin, End);
    size_t Open = Text.find_first_of("\"'");
    if (Open == StringRef::npos || Kind == clang::tok::numeric_constant)
      return;
    // A quote that is never closed, as in `#error` prose, is an unknown token.
    Blank(Begin + Open + 1,
          Kind == clang::tok::unknown ? End : Begin + Text.rfind(Text[Open]));
  });
  return Masked;
}

void forEachWord(StringRef Source, StringRef Masked,
                 llvm::function_ref<void(StringRef)> Visit) {
  forEachToken(Source.str(), [&](auto Kind, size_t Begin, size_t End) {
    // A token starts with any line splices that stand right before it.
    if (Kind == clang::tok::raw_identifier)
      Visit(Masked.slice(Begin, End).ltrim("\\ \t\r\n"));
  });
}

StringRef textAfter(StringRef Masked, StringRef Word) {
  return Masked.substr(Word.end() - Masked.begin()).ltrim();
}

} // namespace memlint::compile
