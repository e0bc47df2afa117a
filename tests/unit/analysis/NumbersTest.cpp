// Holds Symbols and Facts to concrete evaluation, on seeded random formulas.

#include "analysis/values/Facts.h"

#include "gtest/gtest.h"

#include <random>

namespace memlint::analysis {
namespace {

using ir::Arithmetic;
using Kind = Symbol::Kind;

constexpr unsigned Seeds = 400;
constexpr size_t Inputs = 3;
using Assignment = std::array<int64_t, Inputs>;

std::optional<int64_t> apply(Arithmetic How, int64_t Left, int64_t Right) {
  switch (How) {
  case Arithmetic::Add:
    return Left + Right;
  case Arithmetic::Subtract:
    return Left - Right;
  case Arithmetic::Multiply:
    return Left * Right;
  case Arithmetic::Divide:
    return Right != 0 ? std::optional(Left / Right) : std::nullopt;
  case Arithmetic::Remainder:
    return Right != 0 ? std::optional(Left % Right) : std::nullopt;
  case Arithmetic::ShiftLeft:
    return Left * (int64_t{1} << Right);
  case Arithmetic::ShiftRight:
    return Left >> Right;
  case Arithmetic::And:
    return Left & Right;
  case Arithmetic::Or:
    return Left | Right;
  case Arithmetic::Xor:
    return Left ^ Right;
  default:
    return std::nullopt;
  }
}

/// A formula, and what plain arithmetic makes of it in two runs.
struct Formula {
  Linear Symbolic;
  std::array<int64_t, 2> Concrete;
};

class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {
    for (size_t Index = 0; Index < Inputs; ++Index) {
      Runs[0][Index] = between(-20, 20);
      Runs[1][Index] = between(0, 1) != 0 ? Runs[0][Index] : between(-20, 20);
      Variables[Index] = Table.number(Table.add(
          {.Is = Kind::Parameter, .Left = {static_cast<int64_t>(Index)}}));
    }
  }

  Formula formula(unsigned Depth = 3) {
    if (Depth == 0 || between(0, 4) == 0) {
      if (between(0, 2) == 0)
        return constant(between(-9, 9));
      size_t Index = between(0, Inputs - 1);
      return {Variables[Index], {Runs[0][Index], Runs[1][Index]}};
    }
    Formula Left = formula(Depth - 1);
    if (between(0, 5) == 0)
      return test(Left);
    auto How = static_cast<Arithmetic>(
        between(0, static_cast<int64_t>(Arithmetic::Xor)));
    bool IsShift =
        How == Arithmetic::ShiftLeft || How == Arithmetic::ShiftRight;
    Formula Right = IsShift || between(0, 1) == 0 ? constant(between(1, 6))
                                                  : formula(Depth - 1);
    std::optional<int64_t> One =
        apply(How, Left.Concrete[0], Right.Concrete[0]);
    std::optional<int64_t> Two =
        apply(How, Left.Concrete[1], Right.Concrete[1]);
    if (!One || !Two)
      return Left;
    return {Table.compute(How, Left.Symbolic, Right.Symbolic), {*One, *Two}};
  }

  Formula test(const Formula &Of) {
    bool IsEquality = between(0, 1) == 0;
    auto Holds = [&](int64_t Number) -> int64_t {
      return IsEquality ? Number == 0 : Number <= 0;
    };
    return {Table.test(IsEquality ? Kind::IsZero : Kind::IsNotPositive,
                       Of.Symbolic),
            {Holds(Of.Concrete[0]), Holds(Of.Concrete[1])}};
  }

  /// Takes the branches that the run takes.
  void branch(Facts &Known, size_t Run, std::vector<Formula> &Seen) {
    for (int Count = 0; Count < 12; ++Count) {
      Seen.push_back(formula(between(0, 2)));
      Seen.push_back(test(Seen.back()));
      llvm::SmallVector<SymbolId> Failed;
      ASSERT_TRUE(Known.assume(Table, Seen.back().Symbolic,
                               Seen.back().Concrete[Run] != 0, Failed));
    }
  }

  void expectAllows(const Facts &Known, const Formula &Asked, size_t Run) {
    int64_t Actual = Asked.Concrete[Run];
    EXPECT_TRUE(Known.range(Table, Asked.Symbolic).contains(Actual));
    EXPECT_NE(Known.truth(Table, Asked.Symbolic), Actual == 0);
  }

  int64_t evaluate(Linear Number, size_t Run) const {
    int64_t Total = Number.Constant;
    for (const Term &Each : Table.terms(Number.Terms))
      Total += Each.Factor * evaluate(Table[Each.Of], Run);
    return Total;
  }

  Symbols Table;

private:
  int64_t between(int64_t Low, int64_t High) {
    return Low + static_cast<int64_t>(Random() % (High - Low + 1));
  }
  static Formula constant(int64_t Number) {
    return {{Number}, {Number, Number}};
  }

  int64_t evaluate(const Symbol &Of, size_t Run) const {
    if (Of.Is == Kind::Parameter)
      return Runs[Run][Of.Left.Constant];
    int64_t Left = evaluate(Of.Left, Run);
    if (Of.Is != Kind::Operation)
      return Of.Is == Kind::IsZero ? Left == 0 : Left <= 0;
    return *apply(static_cast<Arithmetic>(Of.Detail), Left,
                  evaluate(Of.Right, Run));
  }

  std::mt19937 Random;
  std::array<Assignment, 2> Runs;
  std::array<Linear, Inputs> Variables;
};

TEST(Symbols, SimplifyingKeepsTheValue) {
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    SCOPED_TRACE(Seed);
    Generator Make(Seed);
    for (int Count = 0; Count < 30; ++Count) {
      Formula Made = Make.formula();
      for (size_t Run : {0, 1}) {
        EXPECT_EQ(Make.evaluate(Made.Symbolic, Run), Made.Concrete[Run]);
        Make.expectAllows(Facts(), Made, Run);
      }
    }
  }
}

TEST(Facts, AllowTheRunThatTheyCameFrom) {
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    SCOPED_TRACE(Seed);
    Generator Make(Seed);
    Facts Known;
    std::vector<Formula> Seen;
    Make.branch(Known, 0, Seen);
    // Knowing nothing would pass the rest.
    EXPECT_EQ(Known.truth(Make.Table, Seen.back().Symbolic),
              Seen.back().Concrete[0] != 0);
    for (int Count = 0; Count < 30; ++Count)
      Seen.push_back(Make.formula());
    for (const Formula &Each : Seen)
      Make.expectAllows(Known, Each, 0);
  }
}

TEST(Facts, AJoinAllowsBothRunsAndKeepsWhatTheyShare) {
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    SCOPED_TRACE(Seed);
    Generator Make(Seed);
    Facts Shared;
    std::vector<Formula> Agreed;
    for (int Count = 0; Count < 40; ++Count)
      if (Formula Each = Make.test(Make.formula(1));
          Each.Concrete[0] == Each.Concrete[1]) {
        llvm::SmallVector<SymbolId> Failed;
        Shared.assume(Make.Table, Each.Symbolic, Each.Concrete[0] != 0, Failed);
        Agreed.push_back(Each);
      }
    std::array<Facts, 2> Paths{Shared, Shared};
    std::vector<Formula> Seen;
    for (size_t Run : {0, 1})
      Make.branch(Paths[Run], Run, Seen);
    std::array<std::vector<Fact>, 2> Lost;
    Paths[0].join(Make.Table, Paths[1], Lost);
    for (size_t Run : {0, 1})
      for (const Formula &Each : Seen)
        Make.expectAllows(Paths[0], Each, Run);
    for (const Formula &Each : Agreed)
      EXPECT_EQ(Paths[0].truth(Make.Table, Each.Symbolic),
                Each.Concrete[0] != 0);
  }
}

TEST(Facts, ARemainderHasTheSignOfItsDividend) {
  Symbols Table;
  Linear Count = Table.fresh(false, false).Number;
  Linear Rest = Table.compute(Arithmetic::Remainder, Count, {4});
  Facts Known;
  EXPECT_EQ(Known.range(Table, Rest), (Range{-3, 3}));
  llvm::SmallVector<SymbolId> Failed;
  Known.restrict(Table, Count, Range::from(0), Failed);
  EXPECT_EQ(Known.range(Table, Rest), (Range{0, 3}));
}

TEST(Facts, AQuotientIsRelatedToItsDividend) {
  Symbols Table;
  Linear Count = Table.fresh(false, false).Number;
  Facts Known;
  llvm::SmallVector<SymbolId> Failed;
  Known.restrict(Table, Count, Range::from(1), Failed);
  Linear Blocks =
      Table.compute(Arithmetic::Divide, Table.add(Count, {63}), {64});
  EXPECT_EQ(Known.range(Table, Table.subtract(Table.scale(Blocks, 64), Count)),
            (Range{0, 63}));
}

} // namespace
} // namespace memlint::analysis
