// What a function may do through each of its parameters, field by field. A walk
// that does not enter a callee applies these in its place. For
//
//   void grow(Grid *g) { g->rows += 1; cudaFree(g->old); }
//
// they say that it writes the four bytes of `rows` and releases what `old`
// points to, so the walk keeps all that it knows of the other fields.

#ifndef MEMLINT_PROGRAM_EFFECTS_H
#define MEMLINT_PROGRAM_EFFECTS_H

#include "program/Program.h"

#include <map>

namespace memlint::program {

/// Some bytes of what a parameter points to, or all that the pointers among
/// those bytes lead to.
struct Target {
  static constexpr int64_t ToTheEnd = INT32_MAX;

  uint32_t Parameter = 0;
  int64_t Offset = 0;
  int64_t Size = ToTheEnd;
  bool IsBehind = false;

  auto operator<=>(const Target &) const = default;
};

/// Each includes those above it.
enum class Use : uint8_t {
  Reads,
  WritesNumbers,
  /// It may replace pointers too.
  Writes,
  /// It may release the memory, or store a pointer to it.
  Keeps,
};

struct Effects {
  std::map<Target, Use> Uses;
  /// What the result may point to.
  std::vector<Target> Returns;
};

/// Computes the effects of callees before those of their callers, on demand.
class EffectTable {
public:
  explicit EffectTable(const Program &Linked) : Linked(Linked) {}

  const Effects &of(const LinkedFunction &Function);

private:
  const Program &Linked;
  std::map<FunctionId, Effects> Known;
  unsigned Depth = 0;
};

} // namespace memlint::program

#endif
