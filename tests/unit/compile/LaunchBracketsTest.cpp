#include "Properties.h"

#include "clang/Lex/Lexer.h"

#include <gtest/gtest.h>
#include <random>

namespace memlint::compile {
namespace {

TEST(LaunchBrackets, JoinsWhatEditorsSplit) {
  EXPECT_EQ(joinLaunchBrackets("k << <1, 1 >> > (x);"), "k <<< 1, 1 >>>  (x);");
  EXPECT_EQ(joinLaunchBrackets("k< < <a, b> > >();"), "k<<<  a, b>>>  ();");
  EXPECT_EQ(joinLaunchBrackets("k<<<a, b >> >();"), "k<<<a, b >>> ();");
  EXPECT_EQ(joinLaunchBrackets("k<T> <<\n <a>>>();"), "k<T> <<<\n a>>>();");
}

TEST(LaunchBrackets, KeepsTheEndOfATemplateApart) {
  EXPECT_EQ(joinLaunchBrackets("k<<<1, n<T>>> >();"), "k<<<1, n<T> >>>();");
}

TEST(LaunchBrackets, LeavesOtherCodeAlone) {
  for (const char *Source :
       {"friend O &operator<< <T>(O &, A<B<C<T> > > &);", "A<B<C<int> > > x;",
        "puts(\"k << <1 >> >\");", "// k << <1 >> >", "/* k << <1 >> > */",
        "auto s = R\"x()\" k << <1 >> >)x\";", "// a \\\n k << <1 >> >",
        "k<<<1, 1>>>(); A<B<C<int> > > x;", "<<<<<<< HEAD"})
    EXPECT_EQ(joinLaunchBrackets(Source), Source);
}

TEST(LaunchBrackets, IsNotMisledByApostrophes) {
  EXPECT_EQ(joinLaunchBrackets("f(1'000, '\"'); k<< <1>> >();"),
            "f(1'000, '\"'); k<<< 1>>> ();");
  EXPECT_EQ(joinLaunchBrackets("#error can't\nk<< <1>> >();"),
            "#error can't\nk<<< 1>>> ();");
}

std::vector<std::string> tokensOf(const std::string &Source) {
  clang::LangOptions Language;
  Language.CUDA = Language.CPlusPlus = Language.CPlusPlus11 = true;
  Language.CPlusPlus14 = Language.LineComment = true;
  Language.RawStringLiterals = true;
  clang::Lexer Reader({}, Language, Source.data(), Source.data(),
                      Source.data() + Source.size());
  std::vector<std::string> Tokens;
  for (clang::Token Next;
       Reader.LexFromRawLexer(Next), Next.isNot(clang::tok::eof);)
    Tokens.emplace_back(Reader.getBufferLocation() - Next.getLength(),
                        Next.getLength());
  return Tokens;
}

TEST(LaunchBrackets, AnySpacingGivesTheTokensOfTheTidyLaunch) {
  std::mt19937 Random(1);
  auto Pick = [&](std::vector<std::string> Choices) {
    return Choices[Random() % Choices.size()];
  };
  auto Spaced = [&](const std::string &Bracket) {
    std::vector<std::string> Gaps = {"", "", " ", "\t", "  ", "\n", "\r\n "};
    return Bracket + Pick(Gaps) + Bracket + Pick(Gaps) + Bracket;
  };
  for (int Round = 0; Round < 2000; ++Round) {
    std::string Tidy;
    std::string Messy;
    for (int Launch = 0; Launch < 3; ++Launch) {
      std::string Head =
          Pick({"", "f(\"<< <\");", "/* >> > */", "A<B<C<int> > > v;",
                "// don't << <\n", "x = 1'0 << 2;", "s = R\"(\" << <)\";"}) +
          Pick({"k", "k<int>", "n::k<A<int> > "});
      std::string Shape =
          Pick({"1, 1", "n >> 5, 1 << 5", "dim3(a > b), f<T>()", "g, b, 0, s"});
      Tidy += Head + "<<<" + Shape + ">>>(x);";
      Messy += Head + Spaced("<") + Shape + Spaced(">") + "(x);";
    }
    ASSERT_EQ(tokensOf(joinLaunchBrackets(Messy)), tokensOf(Tidy)) << Messy;
  }
}

TEST(LaunchBrackets, RandomTextKeepsItsProperties) {
  std::mt19937 Random(2);
  llvm::StringRef Alphabet = "<<<>>>  \n\r\\\"'/*;()R1k";
  for (int Round = 0; Round < 20000; ++Round) {
    std::string Source(Random() % 40, ' ');
    for (char &Each : Source)
      Each = Alphabet[Random() % Alphabet.size()];
    ASSERT_EQ(brokenByJoining(Source), "") << Source;
  }
}

} // namespace
} // namespace memlint::compile
