// What the program does next with the ends of a copy whose kind contradicts
// them. That tells which way the data was meant to go.

#ifndef MEMLINT_ANALYSIS_TRACK_SEQUELS_H
#define MEMLINT_ANALYSIS_TRACK_SEQUELS_H

#include "analysis/track/Hooks.h"

namespace memlint::analysis {

struct Sequels {
  /// The copy that waits to see how the object is used.
  Point Copied;
  bool WasDestination = false;

  void join(const Sequels &) {}
  static void on(Machine &Walk, const ObjectUsed &Use);
  static void on(Machine &Walk, const ObjectReleased &Gone);
};

} // namespace memlint::analysis

#endif
