#include "report/Diff.h"
#include "report/FixPlan.h"

#include <gtest/gtest.h>
#include <random>

namespace memlint::report {
namespace {

std::string patch(llvm::StringRef Path, llvm::StringRef Text,
                  const std::vector<Edit> &Edits) {
  std::string Patch;
  llvm::raw_string_ostream Out(Patch);
  printUnifiedDiff(Path, Text, Edits, Out);
  return Patch;
}

TEST(Diff, DistantChangesMakeTwoHunks) {
  EXPECT_EQ(patch("f", "1\n2\n3\n4\n5\n6\n7\n8\n9",
                  {{{"f", 1, 1}, "\nnew"}, {{"f", 16, 17}, "nine"}}),
            "--- a/f\n+++ b/f\n"
            "@@ -1,4 +1,5 @@\n 1\n+new\n 2\n 3\n 4\n"
            "@@ -6,4 +7,4 @@\n 6\n 7\n 8\n"
            "-9\n\\ No newline at end of file\n"
            "+nine\n\\ No newline at end of file\n");
}

TEST(Diff, UnusualNameIsQuoted) {
  EXPECT_TRUE(patch("a\nb", "x\n", {{{"f", 0, 1}, "y"}})
                  .starts_with("--- \"a/a\\nb\"\n"));
}

TEST(Diff, EditThatChangesNothingPrintsNothing) {
  EXPECT_EQ(patch("f", "x\n", {{{"f", 0, 1}, "x"}}), "");
}

TEST(Diff, RandomLineChangesRebuildTheEditedText) {
  std::mt19937 Random(2);
  auto RandomText = [&](size_t Limit) {
    std::string Text(Random() % Limit, ' ');
    for (char &Letter : Text)
      Letter = "ab\n\r"[Random() % 4];
    return Text;
  };
  for (int Trial = 0; Trial < 2000; ++Trial) {
    std::string Text = RandomText(40);
    std::vector<Edit> Edits;
    for (uint32_t At = Random() % 8; At <= Text.size();
         At += 1 + Random() % 9) {
      uint32_t End = std::min<uint32_t>(At + Random() % 3, Text.size());
      Edits.push_back({{"f", At, End}, RandomText(4)});
      At = End;
    }

    std::string Rebuilt;
    llvm::StringRef Rest = Text;
    size_t Line = 0;
    for (const LineChange &Change : lineChanges(Text, Edits)) {
      for (; Line < Change.LinesBefore; ++Line) {
        Rebuilt += Rest.take_front(Rest.find('\n') + 1);
        Rest = Rest.split('\n').second;
      }
      for (const std::string &Old : Change.Removed)
        ASSERT_TRUE(Rest.consume_front(Old));
      for (const std::string &New : Change.Added)
        Rebuilt += New;
      Line += Change.Removed.size();
    }
    ASSERT_EQ(Rebuilt + Rest.str(), applyEdits(Text, Edits));
  }
}

} // namespace
} // namespace memlint::report
