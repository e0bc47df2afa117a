#include "report/FixPlan.h"

#include "llvm/ADT/STLExtras.h"

#include <gmock/gmock.h>
#include <random>

namespace memlint::report {
namespace {

Edit insert(uint32_t At, std::string Text) {
  return {{"f", At, At}, std::move(Text)};
}

Edit replace(uint32_t Begin, uint32_t End, std::string Text) {
  return {{"f", Begin, End}, std::move(Text)};
}

Finding at(uint32_t Offset, Fix Repair) {
  return {.Where = {"f", Offset, Offset}, .Repair = std::move(Repair)};
}

FixPlan plan(const std::vector<Finding> &Findings, bool Suggestions = false) {
  return planFixes(Findings, [&](const Finding &Found) {
    return chooseFix(Found, Suggestions);
  });
}

std::string fixed(llvm::StringRef Text, const std::vector<Finding> &Findings,
                  bool Suggestions = false) {
  return applyEdits(Text, plan(Findings, Suggestions).editsByFile()["f"]);
}

TEST(FixPlan, StatementGoesBeforeWrapperInEitherOrder) {
  Finding Wrap = at(0, {{insert(0, "CHECK("), insert(3, ")")}});
  Finding Sync = at(0, {{insert(0, "sync(); ")}});
  EXPECT_EQ(fixed("f();", {Wrap, Sync}), "sync(); CHECK(f());");
  EXPECT_EQ(fixed("f();", {Sync, Wrap}), "sync(); CHECK(f());");
}

TEST(FixPlan, BracketsNest) {
  Finding Wrap = at(0, {{insert(0, "CHECK("), insert(3, ")")}});
  Finding Braces = at(0, {{insert(0, "{ "), insert(4, " g(); }")}});
  Finding After = at(0, {{insert(4, " h();")}});
  EXPECT_EQ(fixed("f();", {After, Wrap, Braces}), "{ CHECK(f()); g(); } h();");
}

TEST(FixPlan, NearestFindingInsertsFirst) {
  Finding Leak = at(0, {{insert(9, " free();")}});
  Finding Launch = at(5, {{insert(9, " check();")}});
  EXPECT_EQ(fixed("a(); k();", {Leak, Launch}), "a(); k(); check(); free();");
}

TEST(FixPlan, OwnInsertionsKeepTheirOrder) {
  EXPECT_EQ(fixed(";", {at(0, {{insert(0, "f("), insert(0, ")")}})}), "f();");
}

TEST(FixPlan, InsertionMayTouchReplacement) {
  Finding Rename = at(0, {{replace(0, 1, "g")}});
  Finding Wrap = at(0, {{insert(0, "CHECK("), insert(3, ")")}});
  EXPECT_EQ(fixed("f();", {Rename, Wrap}), "CHECK(g());");
}

TEST(FixPlan, OverlappingFixIsLeftOutWhole) {
  std::vector<Finding> Findings = {
      at(0, {{replace(0, 3, "X")}}),
      at(1, {{insert(5, "!"), insert(1, "?")}, {insert(0, "#")}})};
  EXPECT_EQ(fixed("abcde", Findings), "Xde");
  EXPECT_EQ(plan(Findings).Conflicts, 1U);
  EXPECT_THAT(plan(Findings).Fixed, testing::ElementsAre(0));
}

TEST(FixPlan, EqualFixesAndPrerequisitesAreWrittenOnce) {
  Fix First = {{insert(1, "1")}, {insert(0, "#")}};
  Fix Second = {{insert(2, "2")}, {insert(0, "#")}};
  EXPECT_EQ(fixed("ab", {at(0, First), at(0, First), at(1, Second)}), "#a1b2");
}

TEST(FixPlan, SuggestionIsOptIn) {
  Finding Found = at(0, {});
  Found.Notes.push_back({.Suggestion = {{replace(0, 1, "b")}}});
  EXPECT_EQ(fixed("a", {Found}), "a");
  EXPECT_EQ(fixed("a", {Found}, true), "b");
}

TEST(FixPlan, FirstOfFixesAtOneOffsetCarriesThemAll) {
  FixPlan Plan = plan(
      {at(0, {{insert(0, "a;")}}), at(0, {{insert(0, "C("), insert(2, ")")}})});
  EXPECT_THAT(Plan.EditsOf[0],
              testing::ElementsAre(insert(0, "a;C("), insert(2, ")")));
  EXPECT_TRUE(Plan.EditsOf[1].empty());
}

TEST(FixPlan, RandomFixesAreWholeAndDisjoint) {
  std::mt19937 Random(1);
  for (int Trial = 0; Trial < 500; ++Trial) {
    std::vector<Finding> Findings;
    for (char Mark = 'A'; Mark < 'G'; ++Mark) {
      uint32_t First = Random() % 10;
      uint32_t Second = 12 + Random() % 10;
      Findings.push_back(
          at(First, {{replace(First, First + Random() % 3, {Mark}),
                      replace(Second, Second + Random() % 3, {Mark})}}));
    }
    FixPlan Plan = plan(Findings);
    std::vector<Edit> Edits = Plan.editsByFile()["f"];
    for (size_t Index = 1; Index < Edits.size(); ++Index) {
      ASSERT_LE(Edits[Index - 1].Where.End, Edits[Index].Where.Begin);
      ASSERT_NE(Edits[Index - 1].Where, Edits[Index].Where);
    }
    std::string Result = applyEdits(std::string(24, '.'), Edits);
    for (size_t Index = 0; Index < Findings.size(); ++Index)
      ASSERT_EQ(llvm::count(Result, static_cast<char>('A' + Index)),
                llvm::is_contained(Plan.Fixed, Index) ? 2 : 0);
  }
}

} // namespace
} // namespace memlint::report
