// Arithmetic on numbers and pointers.

#include "analysis/Walker.h"

#include <bit>
#include <cmath>

namespace memlint::analysis {

using ir::Arithmetic;
using Kind = Symbol::Kind;

/// Keeps floating-point operations apart from the integer ones.
static constexpr uint8_t FloatingDetail = 0x80;
static constexpr int64_t MaxThreadsPerBlock = 1024;

static bool isComparison(Arithmetic How) { return How >= Arithmetic::Equal; }

Value Walker::literal() {
  const ir::Instruction &Step = *Here.Step;
  if (Step.Does == ir::Op::SizeOf)
    return {.Number = {Step.Size},
            .Unit = static_cast<uint32_t>(Step.Size),
            .UnitClass = static_cast<ir::TypeClass>(Step.Detail),
            .HasSizeOf = true};
  if (Step.Does == ir::Op::Real)
    return Step.Size == 0 ? Value()
                          : Value{Table.number(Table.intern(Symbol{
                                .Is = Kind::Real, .Left = {Step.Size}}))};
  // Extra is a hash of the text: equal literals give equal answers.
  if (Step.Does == ir::Op::Text) {
    SymbolId Id = Table.intern(Symbol{
        .Left = {Step.Extra}, .Right = {Step.Size}, .Bounds = Range::from(1)});
    static const Origin Literal{.Is = Origin::Kind::Declared,
                                .Lives = api::Space::Pageable};
    Table[Id].Comes = &Literal;
    return Value::address(Id);
  }
  auto Which = static_cast<ir::Coordinate>(Step.Detail);
  bool IsIndex = Which == ir::Coordinate::Thread ||
                 Which == ir::Coordinate::Block ||
                 Which == ir::Coordinate::OtherIndex;
  Symbol Described{.Is = Kind::Thread,
                   .Detail = Step.Detail,
                   .Bounds = Range::from(IsIndex ? 0 : 1)};
  if (Which == ir::Coordinate::Thread)
    Described.Bounds.High = MaxThreadsPerBlock - 1;
  // The other dimensions share a name, but not a value.
  bool IsShared =
      Which != ir::Coordinate::OtherIndex && Which != ir::Coordinate::OtherSize;
  return {
      Table.number(IsShared ? Table.intern(Described) : Table.add(Described))};
}

/// A number that is zero just when the pointer is null.
Linear Walker::addressNumber(const Value &Address) {
  if (Address.Base == 0)
    return Address.Number;
  if (regionOf(Address.Base) != Region::Dynamic)
    return {1};
  if (!memory().isAllocation(Address.Base))
    return Table.number(Address.Base);
  const Object *Target = memory().find(Address.Base);
  // Using what `malloc` returned says that it was not null.
  bool IsUntested =
      Target && Target->LastUse == 0 &&
      Table[Address.Base].Comes->Allocator == api::Family::Malloc &&
      !Path->isFailing();
  if (IsUntested && Target->Status != 0)
    return Table.test(Kind::IsZero, Table.number(Target->Status));
  return {Target && Target->Is == Life::Failed ? 0 : 1};
}

Linear Walker::compare(Arithmetic How, const Value &Left, const Value &Right) {
  bool IsEquality = How == Arithmetic::Equal || How == Arithmetic::NotEqual;
  Linear Difference = Table.subtract(Left.Number, Right.Number);
  if (Left.Base != Right.Base) {
    auto IsUnknown = [&](const Value &Side) {
      return regionOf(Side.Base) == Region::Dynamic &&
             !memory().isAllocation(Side.Base);
    };
    auto IsGuess = [&](const Value &Side) {
      return IsUnknown(Side) && (Side.Base != 0 ? Table[Side.Base].IsGuess
                                                : !Side.Number.isConstant());
    };
    if (Left.isZero() || Right.isZero())
      Difference = Table.subtract(addressNumber(Left), addressNumber(Right));
    else if (IsUnknown(Left) && IsUnknown(Right))
      Difference = Table.add(Difference,
                             Table.subtract(addressNumber({{}, Left.Base}),
                                            addressNumber({{}, Right.Base})));
    else if (IsEquality && !IsGuess(Left) && !IsGuess(Right))
      Difference = {1};
    else
      Difference = Table.fresh(false, true).Number;
  } else if (Here.Step->IsUnsigned && !IsEquality && Left.Base == 0) {
    if (Left.isConstant() && Right.isConstant())
      Difference = {static_cast<uint64_t>(Left.Number.Constant) <
                            static_cast<uint64_t>(Right.Number.Constant)
                        ? -1
                        : static_cast<int64_t>(Left != Right)};
    else if ((Left.isConstant() && Left.Number.Constant < 0) ||
             (Right.isConstant() && Right.Number.Constant < 0))
      Difference =
          Table.opaque(static_cast<uint8_t>(How), Left.Number, Right.Number);
    for (const Value *Side : {&Left, &Right})
      if (SymbolId Id = Table.lone(Side->Number))
        Table[Id].Bounds.Low = std::max<int64_t>(Table[Id].Bounds.Low, 0);
  }

  if (How == Arithmetic::Less)
    Difference = Table.add(Difference, {1});
  Linear Holds =
      Difference.isConstant()
          ? Linear{static_cast<int64_t>(IsEquality ? Difference.Constant == 0
                                                   : Difference.Constant <= 0)}
          : Table.test(IsEquality ? Kind::IsZero : Kind::IsNotPositive,
                       Difference);
  return How == Arithmetic::NotEqual ? Table.subtract({1}, Holds) : Holds;
}

Value Walker::computeFloating(Arithmetic How, const Value &Left,
                              const Value &Right) {
  SymbolId Real = Table.lone(Right.Number);
  if (How == Arithmetic::Subtract && Left.isZero() &&
      Table[Real].Is == Kind::Real)
    return {Table.number(Table.intern(
        Symbol{.Is = Kind::Real,
               .Left = {std::bit_cast<int64_t>(
                   -std::bit_cast<double>(Table[Real].Left.Constant))}}))};
  if (isComparison(How) && Left.isConstant() && Right.isConstant())
    return {compare(How, Left, Right)};
  if (!isComparison(How) && Summary)
    return Table.fresh(false, false);
  Linear Result =
      Table.opaque(FloatingDetail | static_cast<uint8_t>(How), Left.Number,
                   Right.Number, isComparison(How) ? Range{0, 1} : Range());
  return {.Number = Result, .IsComputed = true};
}

Value Walker::compute() {
  const ir::Instruction &Step = *Here.Step;
  Value Left = evaluate(Step.A);
  Value Right = evaluate(Step.B);
  if (Step.Does != ir::Op::Compute) {
    if (Left.IsUndefined)
      return Left;
    if (Left.Base == 0)
      Left = memory().asPointer(Left);
    Linear Index = Right.IsUndefined || Right.Base != 0
                       ? Table.fresh(false, true).Number
                       : Right.Number;
    Left.Number = Table.add(
        Left.Number, Step.Does == ir::Op::Field ? Linear{1} : Index, Step.Size);
    Left.IsComputed |= Step.Does == ir::Op::Index;
    return Left;
  }

  markRead(Left);
  markRead(Right);
  auto How = static_cast<Arithmetic>(Step.Detail);
  if (Left.IsUndefined || Right.IsUndefined)
    return Table.fresh(false, !isComparison(How));
  if (Step.IsFloating)
    return computeFloating(How, Left, Right);
  if (isComparison(How))
    return {compare(How, Left, Right)};

  Value Result{.HasSizeOf = Left.HasSizeOf || Right.HasSizeOf,
               .IsComputed = true};
  if (Left.Base != 0 || Right.Base != 0) {
    const Value &Address = Left.Base != 0 ? Left : Right;
    bool IsOffset =
        (How == Arithmetic::Add && (Left.Base == 0 || Right.Base == 0)) ||
        (How == Arithmetic::Subtract && Right.Base == 0);
    bool IsAligned = How == Arithmetic::And && Right.Number.Constant < 0;
    if (IsOffset || IsAligned) {
      Result.Base = Address.Base;
      Result.IsDeviceAlias = Address.IsDeviceAlias;
    }
    if (How == Arithmetic::Or || How == Arithmetic::Xor ||
        How == Arithmetic::ShiftLeft)
      memory().escape(Address.Base);
    if (!IsOffset &&
        !(How == Arithmetic::Subtract && Left.Base == Right.Base)) {
      Result.Number = Table.fresh(false, true).Number;
      return Result;
    }
  }
  bool IsLinear = How == Arithmetic::Add || How == Arithmetic::Subtract;
  Result.Number = IsLinear ? Table.compute(How, Left.Number, Right.Number)
                           : Table.compute(How, memory().settle(Left.Number),
                                           memory().settle(Right.Number));
  if (How == Arithmetic::Multiply && Left.HasSizeOf != Right.HasSizeOf) {
    Result.Unit = Left.HasSizeOf ? Left.Unit : Right.Unit;
    Result.UnitClass = Left.HasSizeOf ? Left.UnitClass : Right.UnitClass;
  }
  // Bytes divided by a size are a count again.
  Result.HasSizeOf &= How != Arithmetic::Divide || !Right.HasSizeOf;
  return Result;
}

Value Walker::convert() {
  const ir::Instruction &Step = *Here.Step;
  Value Number = evaluate(Step.A);
  if (Step.IsFloating) {
    const Symbol &Source = Table[Table.lone(Number.Number)];
    auto Real = std::bit_cast<double>(Source.Left.Constant);
    constexpr double MaxExact = 1e15;
    if (Source.Is == Kind::Real && std::abs(Real) < MaxExact)
      return {.Number = {static_cast<int64_t>(Real)}, .IsFromReal = true};
    if (!Number.isConstant())
      return {.Number =
                  Table.opaque(FloatingDetail, Number.Number, {Step.Size}),
              .IsComputed = true};
    Number.IsFromReal = !Number.isZero();
  }
  if (Number.isConstant() && Step.Size > 0 && Step.Size < 8) {
    unsigned Bits = Step.Size * 8;
    uint64_t Low =
        Number.Number.Constant & llvm::maskTrailingOnes<uint64_t>(Bits);
    Number.Number.Constant = Step.IsUnsigned ? static_cast<int64_t>(Low)
                                             : llvm::SignExtend64(Low, Bits);
  }
  return Number;
}

} // namespace memlint::analysis
