#include "report/Formats.h"
#include "Scratch.h"
#include "report/Escaping.h"
#include "report/FixPlan.h"

#include "llvm/Support/JSON.h"

#include <random>

namespace memlint::report {
namespace {

using testing::HasSubstr;
using testing::Not;

class FormatsTest : public testing::Test {
protected:
  void report(llvm::StringRef Name, llvm::StringRef Text, std::string Message) {
    Folder.write(Name, Text);
    Found = {"cuda-x", Folder.find(Name, "g()"), std::move(Message), "f"};
  }
  std::string text() {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    printText(Found, Folder.Root, Sources, Out);
    return Text;
  }
  std::string printed(decltype(printJson) Print) {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    Print({.Findings = Found, .Version = "1.0.0", .Root = Folder.Root}, Sources,
          Out);
    return Text;
  }

  Scratch Folder;
  SourceFiles Sources;
  Finding Found;
};

TEST(Escaping, SpellsOutWhatIsNotText) {
  EXPECT_EQ(validUtf8("\xc3\xa9\xe9\n\xc3"), "\xc3\xa9<E9>\n<C3>");
  EXPECT_EQ(printable("a\x1b[0m\n\tb"), "a<U+001B>[0m<U+000A>\tb");
}

TEST_F(FormatsTest, TextShowsInlineFixUnderTheLine) {
  report("a.cu", "  g();\n", "bad");
  Found.Repair.Edits = {{{Found.Where.File, 2, 3}, "h"}};
  EXPECT_EQ(text(), "a.cu:1:3: warning: bad [cuda-x]\n"
                    "    1 |   g();\n"
                    "      |   ^~~\n"
                    "      |   h\n");
}

TEST_F(FormatsTest, TextShowsInsertedLines) {
  report("a.cu", "g();\r\n}\r\n", "bad");
  Found.Repair.Edits = {{{Found.Where.File, 6, 6}, "\th();\r\n"}};
  EXPECT_THAT(text(), testing::EndsWith("^~~\n    2 +         h();\n"));
}

TEST_F(FormatsTest, TextOutlivesItsFile) {
  Found = {"cuda-x", {Folder.path("gone.cu"), 5, 6}, "bad"};
  EXPECT_EQ(text(), "gone.cu: warning: bad [cuda-x]\n");
}

TEST_F(FormatsTest, GitHubEscapesItsSyntax) {
  report("a,b:c%.cu", "g();", "50%\n::error::x");
  EXPECT_EQ(printed(printGitHub),
            "::warning file=a%2Cb%3Ac%25.cu,line=1,endLine=1,col=1,endColumn=4,"
            "title=cuda-x::50%25<U+000A>::error::x\n");
}

TEST_F(FormatsTest, SarifCountsCharactersAndEscapes) {
  report("a b#.cu", "\xef\xbb\xbf/*\xc3\xa9*/g();", "{0} t[i](x)");
  std::string Sarif = printed(printSarif);
  EXPECT_THAT(Sarif, HasSubstr(R"("uri": "a%20b%23.cu")"));
  EXPECT_THAT(Sarif, HasSubstr(R"("startColumn": 6)"));
  EXPECT_THAT(Sarif, HasSubstr(R"({{0}} t\\[i\\](x))"));
}

TEST_F(FormatsTest, OneEncodingHoldsForTheWholeFile) {
  report("a.cu", "/*\xc3\xa9*/g(); // \xe9", "bad");
  EXPECT_THAT(printed(printSarif), HasSubstr(R"("startColumn": 7)"));
}

TEST_F(FormatsTest, FixThatIsNotUtf8IsLeftOut) {
  report("a.cu", "g();", "bad");
  Found.Repair.Edits = {{Found.Where, "h(/*\xe9*/)"}};
  EXPECT_THAT(printed(printJson), Not(HasSubstr("\"fix\"")));
  EXPECT_THAT(printed(printSarif), Not(HasSubstr("\"fixes\"")));
}

TEST_F(FormatsTest, RandomBytesStayText) {
  std::mt19937 Random(3);
  auto RandomBytes = [&] {
    std::string Bytes(12, ' ');
    for (char &Byte : Bytes)
      Byte = static_cast<char>(1 + Random() % 255);
    std::erase(Bytes, '/');
    return Bytes;
  };
  for (int Trial = 0; Trial < 100; ++Trial) {
    report(RandomBytes(), "x" + RandomBytes() + "g()" + RandomBytes(),
           RandomBytes());
    Found.Function = RandomBytes();
    Found.Notes = {{Found.Where, RandomBytes()}};
    Found.Repair.Edits = {{Found.Where, RandomBytes()}};
    for (auto *Print : {printJson, printSarif})
      ASSERT_EQ(llvm::toString(llvm::json::parse(printed(Print)).takeError()),
                "");
    ASSERT_EQ(llvm::count(printed(printGitHub), '\n'), 1);
    ASSERT_TRUE(llvm::json::isUTF8(text() + printed(printGitHub)));
    ASSERT_THAT(text(), Not(HasSubstr("\x1b")));
  }
}

} // namespace
} // namespace memlint::report
