// Arithmetic on numbers and pointers, for the instruction at hand.

#ifndef MEMLINT_ANALYSIS_WALK_ARITHMETIC_H
#define MEMLINT_ANALYSIS_WALK_ARITHMETIC_H

#include "analysis/walk/Machine.h"

namespace memlint::analysis {

Value literal(Machine &Walk);
Value compute(Machine &Walk);
Value convert(Machine &Walk);
/// A number that is zero just when a branch on the value is not taken.
Linear truthOf(Machine &Walk, const Value &Tested);
/// A number that is zero just when the pointer is null.
Linear addressNumber(Machine &Walk, const Value &Address);

} // namespace memlint::analysis

#endif
