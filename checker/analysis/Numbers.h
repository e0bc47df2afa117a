// Questions about the numbers on the current path.

#ifndef MEMLINT_ANALYSIS_NUMBERS_H
#define MEMLINT_ANALYSIS_NUMBERS_H

#include "analysis/memory/State.h"

namespace memlint::analysis {

class Numbers {
public:
  Numbers(Symbols &Table, const State &Path) : Table(&Table), Path(&Path) {}

  Range range(Linear Number) const { return Path->Known.range(*Table, Number); }
  std::optional<int64_t> constant(const Value &Number) const;
  Linear add(Linear Left, Linear Right, int64_t RightFactor = 1) const {
    return Table->add(Left, Right, RightFactor);
  }
  Linear multiply(Linear Left, Linear Right) const {
    return Table->multiply(Left, Right);
  }
  bool areEqual(Linear Left, Linear Right) const {
    return range(add(Left, Right, -1)) == Range::only(0);
  }
  /// Whether Size is more than Limit for any sizes other than zero.
  bool exceeds(Linear Size, Linear Limit) const;
  /// Whether the path has branched on a guess since the object was allocated.
  bool hasGuessedSince(const Object *Target) const {
    return Path->Guesses > (Target ? Target->Guesses : 0);
  }
  const State &state() const { return *Path; }

private:
  Symbols *Table;
  const State *Path;
};

} // namespace memlint::analysis

#endif
