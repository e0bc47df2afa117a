#include "source/Tokens.h"

#include "clang/Lex/Lexer.h"

namespace memlint {

std::vector<RawToken> tokenize(llvm::StringRef Text) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Language.DollarIdents = true;
  // The lexer needs a zero after the text.
  std::string Copy = Text.str();
  clang::Lexer Lexer({}, Language, Copy.data(), Copy.data(),
                     Copy.data() + Copy.size());
  std::vector<RawToken> Tokens;
  clang::Token Read;
  for (Lexer.LexFromRawLexer(Read); Read.isNot(clang::tok::eof);
       Lexer.LexFromRawLexer(Read)) {
    size_t End = Lexer.getCurrentBufferOffset();
    llvm::StringRef Spelled = Text.slice(End - Read.getLength(), End);
    // A token starts with any line splices that stand right before it.
    if (Read.needsCleaning())
      Spelled = Spelled.ltrim("\\ \t\r\n");
    Tokens.push_back({Spelled, static_cast<uint32_t>(End - Spelled.size()),
                      Read.is(clang::tok::raw_identifier),
                      clang::tok::isStringLiteral(Read.getKind()),
                      Read.isAtStartOfLine()});
  }
  return Tokens;
}

std::vector<llvm::StringRef> wordsIn(llvm::StringRef Text) {
  std::vector<llvm::StringRef> Words;
  for (const RawToken &Each : tokenize(Text))
    if (Each.IsWord)
      Words.push_back(Each.Text);
  return Words;
}

bool mentions(llvm::ArrayRef<RawToken> Tokens, llvm::StringRef Word) {
  return llvm::any_of(Tokens,
                      [&](const RawToken &Each) { return Each.Text == Word; });
}

} // namespace memlint
