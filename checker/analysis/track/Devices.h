// Which allocations are on the current device.

#ifndef MEMLINT_ANALYSIS_TRACK_DEVICES_H
#define MEMLINT_ANALYSIS_TRACK_DEVICES_H

#include "analysis/track/Hooks.h"

namespace memlint::analysis {

struct Devices {
  /// Since then, the current device has stayed the same.
  Tick SelectedAt = 0;

  bool differsFrom(const Devices &) const { return false; }
  void join(const Devices &Other) {
    SelectedAt = std::max(SelectedAt, Other.SelectedAt);
  }
  void on(Machine &Walk, const UnseenCodeRan &);
};

} // namespace memlint::analysis

#endif
