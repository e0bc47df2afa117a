#include "compile/text/Expressions.h"
#include "compile/text/Masking.h"
#include "compile/text/Outline.h"

#include <gtest/gtest.h>

namespace memlint::compile {
namespace {

TEST(Masking, LeavesOnlyCode) {
  EXPECT_EQ(maskCommentsAndLiterals("1'0 'a' R\"x(\")x\"_s; /\\\n/ b\nc"),
            "1'0 ' ' R\"     \"_s;       \nc");
  EXPECT_EQ(maskCommentsAndLiterals("#error don't\nx"), "#error don' \nx");
}

TEST(Outline, CountsIncludesUpToTheFirstOtherLine) {
  Outline Shown = outlineOf("\xef\xbb\xbf/* #include <no> */\r\n"
                            "#include <a/b.h> // why\r\n # include\"c.h\"\n"
                            "#define X\n#include <d>");
  ASSERT_EQ(Shown.Includes.size(), 3U);
  EXPECT_EQ(Shown.Includes[0].Name, "a/b.h");
  EXPECT_EQ(Shown.Includes[1].Name, "c.h");
  EXPECT_FALSE(Shown.Includes[1].IsAngled);
  EXPECT_EQ(Shown.LeadingIncludes, 2U);
}

TEST(Outline, AGuardIsNoCondition) {
  Outline Shown = outlineOf("#ifndef A_H\n#define A_H\n#include <a>\n"
                            "#ifndef B\n#define B\n#include <b>\n#endif\n"
                            "#include <c>\n#endif\n");
  ASSERT_EQ(Shown.Includes.size(), 3U);
  EXPECT_FALSE(Shown.Includes[0].IsConditional);
  EXPECT_TRUE(Shown.Includes[1].IsConditional);
  EXPECT_FALSE(Shown.Includes[2].IsConditional);
}

TEST(Outline, SeesCudaOnlyInCode) {
  EXPECT_TRUE(outlineOf("int x = cudaFree(p);").UsesCuda);
  EXPECT_TRUE(outlineOf("#include <thrust/sort.h>").UsesCuda);
  EXPECT_FALSE(
      outlineOf("// cudaFree\nputs(\"cudaFree\"); use_cudaX();").UsesCuda);
}

TEST(Outline, TellsDefinitionsFromUses) {
  NameUses Names = namesIn("void a(); int b(int (*f)()) const noexcept {"
                           " if (c(1)) { d(); } } E::E() : x(1) {}");
  for (const char *Name : {"b", "E"})
    EXPECT_TRUE(Names.Defined.contains(Name)) << Name;
  for (const char *Name : {"a", "c", "d"})
    EXPECT_TRUE(Names.Mentioned.contains(Name) && !Names.Defined.contains(Name))
        << Name;
}

TEST(Expressions, ChainsAreDeepAndListsAreNot) {
  EXPECT_EQ(deepestExpression("a && b && c && d"), 3U);
  EXPECT_EQ(deepestExpression("f(a, b) + f(a, b) + f(a, b)"), 3U);
  EXPECT_EQ(deepestExpression("{-1, -2, -3, -4}; /* ---- */ a + b;"), 1U);
}

} // namespace
} // namespace memlint::compile
