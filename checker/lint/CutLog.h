// Records where limits dropped work, once for each function and limit.

#ifndef MEMLINT_LINT_CUTLOG_H
#define MEMLINT_LINT_CUTLOG_H

#include "analysis/Events.h"
#include "report/Cut.h"

namespace memlint::lint {

class CutLog : public analysis::Observer {
public:
  std::vector<Cut> Cuts;

private:
  void cutShort(const analysis::CutEvent &Dropped) override;

  llvm::DenseSet<std::pair<analysis::FunctionId, unsigned>> Known;
};

} // namespace memlint::lint

#endif
