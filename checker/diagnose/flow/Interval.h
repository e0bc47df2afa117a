// The code that may run between one kind of call and another, across functions:
// from the start of a stream capture to its end, say.

#ifndef MEMLINT_DIAGNOSE_FLOW_INTERVAL_H
#define MEMLINT_DIAGNOSE_FLOW_INTERVAL_H

#include "diagnose/flow/ControlFlow.h"

namespace memlint::diagnose {

class Interval {
public:
  /// It starts at each of Starts, and ends behind each call of Closing.
  Interval(const ControlFlow &Flow, llvm::ArrayRef<Step> Starts,
           api::Effect Closing);

  bool contains(Step At) const { return Inside.contains(At.Source); }

private:
  /// Whether the function can return with the interval still open.
  bool enter(const program::LinkedFunction &Function);
  /// The same for the rest of a function.
  bool spread(Step Start);

  const ControlFlow &Flow;
  api::Effect Closing;
  llvm::DenseSet<const ir::Instruction *> Inside;
  llvm::DenseMap<program::FunctionId, bool> StaysOpen;
  bool HasEnteredTargets = false;
};

} // namespace memlint::diagnose

#endif
