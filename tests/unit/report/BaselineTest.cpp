#include "report/Baseline.h"
#include "Scratch.h"

namespace memlint::report {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

bool everything(llvm::StringRef, llvm::StringRef) { return true; }
bool nothing(llvm::StringRef, llvm::StringRef) { return false; }

class BaselineTest : public testing::Test {
protected:
  Finding found(llvm::StringRef Code, std::string Message, size_t From = 0) {
    return {"cuda-x", Folder.find("a.cu", Code, From), std::move(Message), "f"};
  }
  void accept(const std::vector<Finding> &Findings,
              Baseline::Coverage Covers = everything) {
    SourceFiles Sources;
    Accepted.update(Findings, Covers, Sources);
  }
  Baseline::Comparison compare(const std::vector<Finding> &Findings,
                               Baseline::Coverage Covers = everything) {
    SourceFiles Sources;
    return Accepted.compare(Findings, Covers, Sources);
  }
  std::string errorOf(llvm::StringRef Text) {
    return llvm::toString(Baseline::read(Folder.write("b", Text)).takeError());
  }

  Scratch Folder;
  Baseline Accepted{Folder.path("baseline.json")};
};

TEST(NormalizedCode, DropsWhatFormattersChange) {
  EXPECT_EQ(normalizedCode(
                "f( (unsigned  int *) p, // why\n \"a \" \"b\" /*c*/\\\n)"),
            "f((unsigned int*)p,\"a b\")");
  EXPECT_EQ(normalizedCode("k << <1'000, ' '>> > ()"), "k<<<1'000,' '>>>()");
  EXPECT_EQ(normalizedCode(R"(f("\" // x" ))"), R"(f("\" // x"))");
}

TEST_F(BaselineTest, SurvivesMovingAndReformatting) {
  Folder.write("a.cu", "g(a,b);");
  accept({found("g(a,b)", "'a+1' is bad")});
  Folder.write("a.cu", "\n\n  g(a,\n    b);");
  Baseline::Comparison Result =
      compare({found("g(a,\n    b)", "'a + 1' is bad")});
  EXPECT_THAT(Result.IsKnown, ElementsAre(true));
  EXPECT_TRUE(Result.Stale.empty());
}

TEST_F(BaselineTest, OneMoreCopyIsNew) {
  Folder.write("a.cu", "g(); g();");
  accept({found("g()", "bad")});
  EXPECT_THAT(compare({found("g()", "bad"), found("g()", "bad", 1)}).IsKnown,
              ElementsAre(true, false));
}

TEST_F(BaselineTest, TellsVariablesAtOnePlaceApart) {
  Folder.write("a.cu", "return;");
  accept({found("return", "'b' leaks")});
  EXPECT_THAT(
      compare({found("return", "'a' leaks"), found("return", "'b' leaks")})
          .IsKnown,
      ElementsAre(false, true));
  EXPECT_THAT(compare({found("return", "'a' leaks")}).IsKnown,
              ElementsAre(false));
  EXPECT_THAT(compare({found("return", "nothing frees 'b'")}).IsKnown,
              ElementsAre(true));
}

TEST_F(BaselineTest, OnlyCoveredOrRemovedFilesGoStale) {
  std::string Path = Folder.write("a.cu", "g();");
  accept({found("g()", "bad")});
  EXPECT_EQ(compare({}).Stale.size(), 1U);
  EXPECT_EQ(compare({}, nothing).Stale.size(), 0U);
  ASSERT_FALSE(llvm::sys::fs::remove(Path));
  EXPECT_EQ(compare({}, nothing).Stale.size(), 1U);
}

TEST_F(BaselineTest, UpdateKeepsWhatTheRunDidNotCover) {
  Folder.write("a.cu", "g(); h();");
  accept({found("g()", "bad"), found("h()", "bad")});
  Baseline::Entries Before = Accepted.entries();
  accept({found("g()", "bad")}, nothing);
  EXPECT_EQ(Accepted.entries(), Before);
  accept({found("g()", "bad")});
  EXPECT_EQ(Accepted.entries().size(), 1U);
}

TEST_F(BaselineTest, RoundTripsAnyBytes) {
  Folder.write("a.cu", "g(\"\xe9\");");
  accept({found("g(\"\xe9\")", "\xe9\n"), found("g(\"\xe9\")", "\xe9\n")});
  ASSERT_EQ(llvm::toString(Accepted.write()), "");
  EXPECT_EQ(Folder.read("baseline.json"), R"json({
  "version": 1,
  "baseline": [
    {"file": "a.cu", "function": "f", "check": "cuda-x", "code": "g(\"<E9>\")", "message": "<E9>\n", "count": 2}
  ]
}
)json");
  EXPECT_EQ(
      llvm::cantFail(Baseline::read(Folder.path("baseline.json"))).entries(),
      Accepted.entries());
}

TEST_F(BaselineTest, NamesWhatIsWrongWithAFile) {
  EXPECT_THAT(errorOf("<<<<<<< HEAD"), HasSubstr("invalid JSON"));
  EXPECT_THAT(errorOf("[]"), HasSubstr("not a baseline"));
  EXPECT_THAT(errorOf(R"({"version": 2})"), HasSubstr("has version 2"));
  EXPECT_THAT(errorOf(R"({"version": 1, "baseline": [{"file": 3}]})"),
              HasSubstr("expected string at baseline[0].file"));
}

} // namespace
} // namespace memlint::report
