// Decides which units make up which program.
//
// A collection of samples repeats `main` and many other names with other
// meanings. A declaration is therefore bound to a definition only when one
// candidate is clearly the right one: in the same build target, behind the same
// header, or in the same folder.

#ifndef MEMLINT_PROGRAM_GROUPING_H
#define MEMLINT_PROGRAM_GROUPING_H

#include "ir/Unit.h"

#include "llvm/ADT/ArrayRef.h"

namespace memlint::program {

struct GroupedUnit {
  const ir::Unit *Unit;
  llvm::ArrayRef<std::string> Targets;
};

/// Indices into Units, the one with `main` first. A library's units are part of
/// every program that needs them, and every unit is part of some program.
std::vector<std::vector<unsigned>>
groupIntoPrograms(llvm::ArrayRef<GroupedUnit> Units);

} // namespace memlint::program

#endif
