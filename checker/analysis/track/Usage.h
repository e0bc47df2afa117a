// Whether, and when, an object was read and written.

#ifndef MEMLINT_ANALYSIS_TRACK_USAGE_H
#define MEMLINT_ANALYSIS_TRACK_USAGE_H

#include "analysis/track/Hooks.h"

namespace memlint::analysis {

struct Usage {
  /// Something may have written it, if only zeros.
  bool IsWritten = false;
  /// A kernel, a library or a copy may have read it.
  bool IsRead = false;
  /// When it last got data other than zeros.
  Tick Filled = 0;
  Tick LastUse = 0;

  void join(const Usage &Other);
  static void on(Machine &Walk, const ObjectUsed &Use);
  static void on(Machine &Walk, const Accessed &Done);
};

} // namespace memlint::analysis

#endif
