// Runs tasks in forked processes, so that a crash, a hang or a memory blow-up
// costs one task. A worker sees all that the parent had at the fork.

#ifndef MEMLINT_COMPILE_WORKERS_POOL_H
#define MEMLINT_COMPILE_WORKERS_POOL_H

#include "compile/Compile.h"
#include "compile/cache/Bytes.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace memlint::compile {

/// What a task wrote, or why it did not finish.
struct TaskOutcome {
  std::optional<SharedBytes> Output;
  Problem Failure;
};

class Pool {
public:
  /// With no workers, tasks run in this process and without limits.
  Pool(unsigned Workers, const Limits &Allowed)
      : Workers(Workers), Allowed(Allowed) {}

  /// Finish is called in this process, in any order.
  void run(size_t Count,
           llvm::function_ref<void(size_t Task, llvm::raw_ostream &)> Work,
           llvm::function_ref<void(size_t Task, TaskOutcome)> Finish) const;

  bool forks() const { return Workers > 0; }

private:
  unsigned Workers;
  Limits Allowed;
};

} // namespace memlint::compile

#endif
