#include "analysis/track/Devices.h"

#include "analysis/walk/Machine.h"

namespace memlint::analysis {

void Devices::on(Machine &Walk, const UnseenCodeRan &) {
  SelectedAt = Walk.now();
}

} // namespace memlint::analysis
