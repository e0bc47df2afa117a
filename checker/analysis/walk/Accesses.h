// Loads, stores, and the accesses that library functions make.

#ifndef MEMLINT_ANALYSIS_WALK_ACCESSES_H
#define MEMLINT_ANALYSIS_WALK_ACCESSES_H

#include "analysis/walk/Machine.h"

namespace memlint::analysis {

void load(Machine &Walk);
void store(Machine &Walk);
void copyObject(Machine &Walk);
/// An access by the code being walked. IsData: it writes more than zeros.
void accessDirectly(Machine &Walk, const Value &Address, int64_t Size,
                    bool Writes, bool IsData = true);
/// Tells the checks and the trackers.
void access(Machine &Walk, AccessEvent Access, bool IsData = true);
/// Gives an unknown pointer the origin that the whole program implies.
void adoptOrigin(Machine &Walk, const Value &Held, const Origin *Comes);

} // namespace memlint::analysis

#endif
