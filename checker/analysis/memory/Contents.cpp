#include "analysis/memory/Contents.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

llvm::ArrayRef<Cell> Contents::overlapping(int64_t Offset, int64_t Size) const {
  const Cell *First = llvm::partition_point(
      Cells, [&](const Cell &Each) { return Each.end() <= Offset; });
  const Cell *Last = First;
  while (Last != Cells.end() && Last->Offset < Offset + Size)
    ++Last;
  return {First, Last};
}

Value Contents::read(Symbols &Table, int64_t Offset, int64_t Size,
                     bool IsPointer) const {
  llvm::ArrayRef<Cell> Found = overlapping(Offset, std::max<int64_t>(Size, 1));
  const Cell &Holder = Found.empty() ? Background : Found.front();
  if (!Found.empty() &&
      (Holder.Offset > Offset || Holder.end() < Offset + Size))
    return Table.fresh(IsPointer, true);
  switch (Holder.Is) {
  case Cell::Kind::Scalar:
    if (Holder.Offset != Offset ||
        (Holder.Size != Size && !Holder.Held.isZero()))
      return Table.fresh(IsPointer, true);
    return Holder.Held;
  case Cell::Kind::Undefined:
    return Value::undefined();
  case Cell::Kind::Zero:
    return Value::constant(0);
  case Cell::Kind::Unknown:
    break;
  }
  return Table.loaded(Holder.Held.Base, {Offset + Holder.Held.Number.Constant},
                      IsPointer);
}

/// The part of the cell within the range. What is left of a scalar is unknown.
static Cell clipped(Cell Whole, int64_t Begin, int64_t End) {
  Begin = std::max(Begin, Whole.Offset);
  End = std::min(End, Whole.end());
  if (Whole.Is == Cell::Kind::Scalar && End - Begin != Whole.Size)
    Whole = Cell::unknown(Symbols::Lost);
  Whole.Offset = Begin;
  Whole.Size = End - Begin;
  return Whole;
}

void Contents::write(const Cell &Written) {
  if (Written.Size <= 0)
    return;
  llvm::ArrayRef<Cell> Old = overlapping(Written.Offset, Written.Size);
  size_t Position = Old.data() - Cells.data();
  if (Old.size() == 1 && Old.front().Offset == Written.Offset &&
      Old.front().Size == Written.Size) {
    Cells[Position] = Written;
    return;
  }
  llvm::SmallVector<Cell, 3> New;
  if (!Old.empty() && Old.front().Offset < Written.Offset)
    New.push_back(clipped(Old.front(), Old.front().Offset, Written.Offset));
  New.push_back(Written);
  if (!Old.empty() && Old.back().end() > Written.end())
    New.push_back(clipped(Old.back(), Written.end(), Old.back().end()));
  Cell *Gap = Cells.erase(Cells.begin() + Position,
                          Cells.begin() + Position + Old.size());
  Cells.insert(Gap, New.begin(), New.end());
}

llvm::SmallVector<Cell> Contents::extract(int64_t Offset, int64_t Size,
                                          int64_t Shift) const {
  llvm::SmallVector<Cell> Parts;
  int64_t Reached = Offset;
  auto Append = [&](Cell Part) {
    Reached = Part.end();
    Part.Offset += Shift;
    if (Part.Is == Cell::Kind::Unknown)
      Part.Held.Number.Constant -= Shift;
    Parts.push_back(Part);
  };
  auto FillTo = [&](int64_t End) {
    if (Reached < End)
      Append({Background.Is, Reached, End - Reached, Background.Held});
  };
  for (const Cell &Each : overlapping(Offset, Size)) {
    FillTo(Each.Offset);
    Append(clipped(Each, Offset, Offset + Size));
  }
  FillTo(Offset + Size);
  return Parts;
}

bool Contents::holdsPointers() const {
  bool Holds = false;
  forEachPointer([&](const Value &) { Holds = true; });
  return Holds;
}

} // namespace memlint::analysis
