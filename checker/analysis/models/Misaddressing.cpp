#include "analysis/models/Misaddressing.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

using api::Space;

bool isMisaddressed(Machine &Walk, const Pointer &Given,
                    const std::optional<Value> &Bytes, bool WantsDevice) {
  const ir::Argument *Spelled = Given.Argument;
  if (Given.IsFixed || !Spelled || Given.Held.Base == 0 || Given.isDevice() ||
      Given.Lives == Space::Managed || Given.Lives == Space::Symbol)
    return false;
  std::optional<int64_t> Count =
      Bytes ? Walk.event().Path.constant(*Bytes) : std::nullopt;
  if (Spelled->IsAddressOf && Spelled->Pointee == ir::TypeClass::Container)
    return true;
  if (Spelled->Pointee == ir::TypeClass::Record && Count &&
      Spelled->PointeeSize != 0 && *Count % Spelled->PointeeSize == 0 &&
      Spelled->PointeeSize != PointerSize)
    return false;
  const Object *Holder = Given.Target;
  bool HoldsPointer =
      Holder && Given.Held.Number.isConstant() && Given.isHost() &&
      llvm::any_of(Holder->Holds.overlapping(Given.Held.Number.Constant, 1),
                   [&](const Cell &Each) {
                     return Each.isPointer() &&
                            Each.Offset == Given.Held.Number.Constant;
                   });
  bool IsVariable =
      (HoldsPointer ||
       (Spelled->IsAddressOf && Spelled->Pointee == ir::TypeClass::Pointer)) &&
      Given.Comes.Is == Origin::Kind::Declared && Given.Bytes &&
      Given.Bytes->Number == Linear{PointerSize};
  if (IsVariable && Bytes &&
      (Count ? *Count != PointerSize
             : Bytes->HasSizeOf && Bytes->UnitClass != ir::TypeClass::Pointer))
    return true;
  // A table of pointers starts with one, too.
  bool IsTable = Given.Comes.Is != Origin::Kind::Declared &&
                 Given.Held.Number == Linear() && !Spelled->IsAddressOf;
  if (!HoldsPointer || !WantsDevice || IsTable ||
      (Spelled->Pointee == ir::TypeClass::Pointer && !Spelled->IsAddressOf))
    return false;
  Pointer Inner =
      Walk.describe(Walk.memory().load(Given.Held, PointerSize, true));
  return Inner.isDevice() || Inner.Lives == Space::Managed ||
         (!Bytes && Inner.Lives == Space::Pinned);
}

} // namespace memlint::analysis
