// What an object holds: values at known offsets, over a background that is
// undefined, zero, or unknown.

#ifndef MEMLINT_ANALYSIS_MEMORY_CONTENTS_H
#define MEMLINT_ANALYSIS_MEMORY_CONTENTS_H

#include "analysis/values/Symbols.h"

namespace memlint::analysis {

/// A size that reaches to the end of any object.
inline constexpr int64_t ToTheEnd = int64_t{1} << 60;

struct Cell {
  enum class Kind : uint8_t {
    Scalar,
    Undefined,
    Zero,
    /// The byte at X is whatever Held.Base had at X + Held.Number.Constant.
    Unknown,
  };
  Kind Is = Kind::Undefined;
  int64_t Offset = 0;
  int64_t Size = 0;
  Value Held;

  static Cell unknown(SymbolId Source) {
    return {Kind::Unknown, 0, 0, Value::address(Source)};
  }
  int64_t end() const { return Offset + Size; }
  bool isPointer() const { return Is == Kind::Scalar && Held.Base != 0; }
  bool operator==(const Cell &) const = default;
};

/// A value that was stored at an offset which is not a constant.
struct IndexedCell {
  Linear Offset;
  Value Held;
  /// The size of the array, or 0.
  int64_t Extent = 0;

  bool operator==(const IndexedCell &) const = default;
};

struct Contents {
  /// Sorted, and none overlaps another.
  llvm::SmallVector<Cell, 1> Cells;
  llvm::SmallVector<IndexedCell, 0> Indexed;
  Cell Background;

  Value read(Symbols &Table, int64_t Offset, int64_t Size,
             bool IsPointer) const;
  /// The cells that share a byte with the range.
  llvm::ArrayRef<Cell> overlapping(int64_t Offset, int64_t Size) const;
  void write(const Cell &Written);
  /// Everything in the range, background too, moved by Shift bytes.
  llvm::SmallVector<Cell> extract(int64_t Offset, int64_t Size,
                                  int64_t Shift) const;

  template <typename Visitor> void forEachPointer(Visitor Visit) const {
    for (const Cell &Each : Cells)
      if (Each.isPointer())
        Visit(Each.Held);
    for (const IndexedCell &Each : Indexed)
      if (Each.Held.Base != 0)
        Visit(Each.Held);
  }
  bool holdsPointers() const;
  bool operator==(const Contents &) const = default;
};

} // namespace memlint::analysis

#endif
