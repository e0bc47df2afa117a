#include "report/ChangedLines.h"
#include "Scratch.h"

namespace memlint::report {
namespace {

class ChangedLinesTest : public testing::Test {
protected:
  /// Whether a finding on one line, with a note on another, is touched.
  bool touches(llvm::StringRef Diff, llvm::StringRef Line,
               llvm::StringRef Noted, std::string Check = "cuda-x",
               llvm::StringRef Name = "a.cu") {
    Folder.write(Name, "1\n2\n3\n4\n5\n6\n7\n8\n");
    Finding Found{std::move(Check), Folder.find(Name, Line)};
    Found.Notes.push_back({Folder.find(Name, Noted)});
    return ChangedLines::fromDiff(Diff, Folder.Root).touches(Found, Sources);
  }

  Scratch Folder;
  SourceFiles Sources;
};

TEST_F(ChangedLinesTest, CountsTheFindingAndItsNotes) {
  const char *Diff = "+++ b/a.cu\n@@ -3 +3,2 @@\n-x\n+3\n+4\n";
  EXPECT_TRUE(touches(Diff, "4", "8"));
  EXPECT_TRUE(touches(Diff, "8", "3"));
  EXPECT_FALSE(touches(Diff, "2", "5"));
}

TEST_F(ChangedLinesTest, DeletionTouchesItsNeighbours) {
  const char *Diff = "+++ b/a.cu\n@@ -4 +3,0 @@\n-x\n";
  EXPECT_TRUE(touches(Diff, "3", "3"));
  EXPECT_TRUE(touches(Diff, "4", "4"));
  EXPECT_FALSE(touches(Diff, "2", "5", "cuda-memory-leak"));
}

TEST_F(ChangedLinesTest, RemovedReleaseTouchesTheLeakAroundIt) {
  const char *Diff = "+++ b/a.cu\n@@ -4 +3,0 @@\n-cudaFree(d);\n";
  EXPECT_TRUE(touches(Diff, "1", "8", "cuda-memory-leak"));
  EXPECT_FALSE(touches(Diff, "6", "8", "cuda-memory-leak"));
  EXPECT_FALSE(touches(Diff, "1", "8"));
}

TEST_F(ChangedLinesTest, SourceTextIsNoHeader) {
  EXPECT_TRUE(touches(
      "+++ b/a.cu\n@@ -0,0 +1 @@\n+++ b/other\n@@ -6,0 +8 @@\n+8\n", "8", "8"));
}

TEST_F(ChangedLinesTest, ReadsQuotedNames) {
  EXPECT_TRUE(touches("+++ \"b/\\303\\251 \\\"\\t.cu\"\t\n@@ -0,0 +1 @@\n+1\n",
                      "1", "1", "cuda-x", "\xc3\xa9 \"\t.cu"));
}

} // namespace
} // namespace memlint::report
