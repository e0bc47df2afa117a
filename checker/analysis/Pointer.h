// A pointer, with all that the path knows about it.

#ifndef MEMLINT_ANALYSIS_POINTER_H
#define MEMLINT_ANALYSIS_POINTER_H

#include "analysis/memory/Object.h"

namespace memlint::analysis {

struct Pointer {
  Value Held;
  /// As the copy functions see it: the alias of mapped memory is on the device.
  api::Space Lives = api::Space::Unknown;
  Origin Comes;
  /// Null when nothing has happened to the object.
  const Object *Target = nullptr;
  const ir::Global *Global = nullptr;
  /// The size of the whole object.
  std::optional<Value> Bytes;
  /// Null for a load or store.
  const ir::Argument *Argument = nullptr;
  /// For an unknown pointer, where it came into view.
  Point Appeared;
  bool IsNull = false;
  /// It is the address of the pointer or container that was meant.
  bool IsMisaddressed = false;
  /// A symbol or array argument, which is on the device by definition.
  bool IsFixed = false;

  bool isHost() const {
    return Lives == api::Space::Pageable || Lives == api::Space::Pinned ||
           Lives == api::Space::Host;
  }
  bool isDevice() const { return Lives == api::Space::Device; }
  /// Whether host and device can both touch the memory, and so race.
  bool isSharedWithDevice() const {
    return Lives == api::Space::Pinned || Lives == api::Space::Managed ||
           (Held.IsDeviceAlias && !Global);
  }
  bool isReleased() const { return Target && Target->Is == Life::Released; }
  bool isUnset() const { return IsNull || Held.IsUndefined; }
  /// Whether it cannot be where a copy's kind puts it.
  bool contradicts(bool OnDevice) const {
    return !IsMisaddressed && (OnDevice ? isHost() : isDevice());
  }
};

} // namespace memlint::analysis

#endif
