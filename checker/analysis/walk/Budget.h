// How many steps a walk may take. The count of steps is also its clock.

#ifndef MEMLINT_ANALYSIS_WALK_BUDGET_H
#define MEMLINT_ANALYSIS_WALK_BUDGET_H

#include "analysis/values/Value.h"

namespace memlint::analysis {

class Budget {
public:
  explicit Budget(Tick Limit) : Deadline(2 * Limit), Limit(Limit) {}

  Tick spent() const { return Spent; }
  Tick limit() const { return Limit; }
  void spend(Tick Steps) { Spent += Steps; }
  /// From here on, loops are not unrolled.
  bool isHalfSpent() const { return Spent > Limit / 2; }
  /// From here on, only small callees are entered.
  bool isSpent() const { return Spent > Limit; }
  bool isPastDeadline() const { return Spent > Deadline; }

  /// Where the innermost callee's share of the budget ends.
  Tick Deadline;
  bool HasLostPaths = false;

private:
  Tick Limit;
  Tick Spent = 0;
};

} // namespace memlint::analysis

#endif
