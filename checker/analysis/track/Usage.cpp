#include "analysis/track/Usage.h"

#include "analysis/walk/Machine.h"

namespace memlint::analysis {

void Usage::join(const Usage &Other) {
  IsWritten |= Other.IsWritten;
  IsRead |= Other.IsRead;
  Filled = std::max(Filled, Other.Filled);
  LastUse = std::max(LastUse, Other.LastUse);
}

void Usage::on(Machine &Walk, const ObjectUsed &Use) {
  Memory Objects = Walk.memory();
  // Only an allocation's reads are worth a copy of the object.
  if (!Objects.isAllocation(Use.Id) &&
      (!Use.Writes ||
       (regionOf(Use.Id) == Region::Dynamic && !Objects.find(Use.Id))))
    return;
  Usage &Used = Objects.edit(Use.Id);
  Used.LastUse = Walk.now();
  Used.IsWritten |= Use.Writes;
  if (Use.Writes && Use.IsData)
    Used.Filled = Walk.now();
}

void Usage::on(Machine &Walk, const Accessed &Done) {
  const AccessEvent &Access = Done.Access;
  SymbolId Id = Access.Accessed.Held.Base;
  if (Access.touchesData() && !Access.Writes && Access.By != Accessor::Host &&
      Walk.memory().isAllocation(Id))
    Walk.memory().edit(Id).IsRead = true;
}

} // namespace memlint::analysis
