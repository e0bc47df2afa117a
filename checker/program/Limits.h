// The limits of `Limits.def`, as constants.

#ifndef MEMLINT_PROGRAM_LIMITS_H
#define MEMLINT_PROGRAM_LIMITS_H

#include <cstdint>

namespace memlint::limits {

#define LIMIT(Name, Value) inline constexpr uint32_t Name = Value;
#include "program/Limits.def"

} // namespace memlint::limits

#endif
