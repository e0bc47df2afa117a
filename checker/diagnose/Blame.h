// Finds the call that makes a function's code wrong, by following the offending
// value back through parameters:
//
//   void fetch(float *to, size_t n) { cudaMemcpy(to, ..., n * 4, ...); }
//   float a[4]; fetch(a, 8);   // The overrun is this call's doing.

#ifndef MEMLINT_DIAGNOSE_BLAME_H
#define MEMLINT_DIAGNOSE_BLAME_H

#include "analysis/Events.h"
#include "diagnose/flow/ControlFlow.h"

namespace memlint::diagnose {

struct Blame {
  /// Nobody but the code at At.
  Blame(analysis::Point At) : Fault(At.visible()) {}

  /// Where it goes wrong.
  analysis::Point Fault;
  /// The calls that hand the value down to there, the outermost first.
  std::vector<analysis::Point> Calls;
};

/// Follows values that the step at At uses, but not out of the frame Within.
Blame blameValues(const ControlFlow &Flow, analysis::Point At,
                  llvm::ArrayRef<ir::Operand> Values,
                  const analysis::Frame *Within = nullptr);

/// The same for a pointer, as far as the frame that At shares with Since, or
/// else with the pointer's origin.
Blame blamePointer(const ControlFlow &Flow, analysis::Point At,
                   const analysis::Pointer &Used, analysis::Point Since = {});

} // namespace memlint::diagnose

#endif
