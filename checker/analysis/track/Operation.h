// A copy, memset, launch or library call, as its stream sees it.

#ifndef MEMLINT_ANALYSIS_TRACK_OPERATION_H
#define MEMLINT_ANALYSIS_TRACK_OPERATION_H

#include "analysis/Pointer.h"

namespace memlint::analysis {

struct Operation {
  /// Bytes that it surely reads or writes.
  struct Span {
    Pointer Start;
    /// Empty when only the first byte is sure.
    std::optional<Linear> Bytes;
    bool Writes = false;
  };

  Queue Stream;
  /// Null or defaulted for the default stream.
  const ir::Argument *StreamArgument = nullptr;
  llvm::SmallVector<Span, 2> Spans;
};

} // namespace memlint::analysis

#endif
