#include "analysis/walk/Accesses.h"

#include "analysis/kernels/Summarizer.h"

namespace memlint::analysis {

using api::Space;

void adoptOrigin(Machine &Walk, const Value &Held, const Origin *Comes) {
  if (Held.Base == 0 || regionOf(Held.Base) != Region::Dynamic ||
      Walk.Table[Held.Base].Is == Symbol::Kind::Allocation)
    return;
  Symbol &Base = Walk.Table[Held.Base];
  if (!Base.Comes)
    Base.Comes = Comes;
  if (!Base.Made && Base.Is == Symbol::Kind::Loaded)
    Base.Made = Walk.Here;
}

void load(Machine &Walk) {
  const ir::Instruction &Step = *Walk.Here.Step;
  Value Address = Walk.evaluate(Step.A);
  bool IsDirect = Step.A.Is == ir::Operand::Kind::Local;
  if (!IsDirect) {
    Address = Walk.memory().asPointer(Address);
    // Polling a volatile flag is a way to wait for the device.
    if (Step.IsVolatile)
      Walk.tracker<Streams>().forget();
    accessDirectly(Walk, Address, Step.Size, false);
  } else if (const Object *Variable = Walk.memory().find(Address.Base);
             Variable && Variable->Copied) {
    Walk.noteUse(Address.Base, true, false);
  }
  Value Loaded =
      Step.IsVolatile && !Step.IsPointer
          ? Walk.Table.fresh(false, false)
          : Walk.memory().load(Address, Step.Size, Step.IsPointer,
                               Step.Extra == ir::None ? 0 : Step.Extra);
  if (Step.IsPointer && !IsDirect && !Walk.isOnDevice())
    adoptOrigin(Walk, Loaded, Walk.Shared.Inferred.ofResult(Step));
  Walk.setResult(Loaded);
}

void store(Machine &Walk) {
  const ir::Instruction &Step = *Walk.Here.Step;
  Value Address = Walk.memory().asPointer(Walk.evaluate(Step.A));
  Value Stored = Walk.evaluate(Step.B);
  accessDirectly(Walk, Address, Step.Size, true, !Stored.isZero());
  if (regionOf(Address.Base) != Region::Local)
    Walk.tracker<Statuses>().markRead(Walk, Stored);

  Walk.noteOverwrite(Address, Step.Size, Stored);
  if (Walk.memory().isAllocation(Stored.Base) && Stored.Number == Linear()) {
    if (Step.A.Is != ir::Operand::Kind::Local)
      Walk.Path->LastActivity = Walk.now();
    if (const Object *Target = Walk.memory().find(Stored.Base);
        Target && !Target->Receiver && Target->Owner.In == Walk.Here.In)
      Walk.memory().edit(Stored.Base).Receiver = Walk.Here.place(
          Step.A.Is == ir::Operand::Kind::Local
              ? Walk.Here.function().Locals[Step.A.index()].Where
              : Step.Where);
  }
  Walk.memory().store(Address, Stored, Step.Size,
                      Step.Extra == ir::None ? 0 : Step.Extra);
}

void copyObject(Machine &Walk) {
  const ir::Instruction &Step = *Walk.Here.Step;
  Value To = Walk.memory().asPointer(Walk.evaluate(Step.A));
  std::optional<int64_t> Size =
      Step.Size != 0 ? std::optional(Step.Size) : std::nullopt;
  if (Step.Does == ir::Op::Zero) {
    accessDirectly(Walk, To, Step.Size, true, false);
    Walk.memory().zero(To, Size);
    return;
  }
  Value From = Walk.memory().asPointer(Walk.evaluate(Step.B));
  accessDirectly(Walk, From, Step.Size, false);
  accessDirectly(Walk, To, Step.Size, true);
  if (const Object *Source = Walk.memory().find(From.Base);
      Source && Source->Holds.holdsPointers())
    Walk.Path->LastActivity = Walk.now();
  Walk.noteOverwrite(To, Step.Size, std::nullopt);
  Walk.memory().copy(To, From, Size);
}

void accessDirectly(Machine &Walk, const Value &Address, int64_t Size,
                    bool Writes, bool IsData) {
  if (regionOf(Address.Base) == Region::Local) {
    if (!Walk.isOnDevice())
      Walk.noteUse(Address.Base, !Writes, Writes, IsData);
    return;
  }
  if (Address.Base == 0)
    return;
  if (Walk.isOnDevice())
    Walk.Kernel->add(Walk, Address, Size, Writes);
  if (Walk.isOnDevice() && regionOf(Address.Base) != Region::Global)
    return;
  // Most accesses are to host memory, where no check has anything to say.
  const Origin *Comes = regionOf(Address.Base) == Region::Dynamic
                            ? Walk.Table[Address.Base].Comes
                            : nullptr;
  const Object *Target = Walk.memory().find(Address.Base);
  bool IsPlain =
      regionOf(Address.Base) == Region::Global
          ? Walk.Linked.Globals[indexOf(Address.Base)].Source->Lives ==
                ir::Storage::Host
          : !Comes || Comes->Lives == Space::Pageable;
  if (IsPlain && !Address.IsDeviceAlias &&
      (!Target || (Target->Is != Life::Released && !Target->IsRegistered)))
    Walk.noteUse(Address.Base, !Writes, Writes, IsData);
  else
    access(Walk,
           {Walk.event(), Walk.describe(Address),
            Walk.isOnDevice() ? Accessor::Device : Accessor::Host, Writes,
            std::nullopt, Size},
           IsData);
}

void access(Machine &Walk, AccessEvent Access, bool IsData) {
  SymbolId Id = Access.Accessed.Held.Base;
  Walk.notify(Accessing{Access});
  Walk.tell(&Observer::accessed, Access);
  if (Id == 0)
    return;
  // A second release is then the same bug again.
  if (Access.Accessed.isReleased())
    Walk.memory().edit(Id).Is = Life::Unknown;
  if (Access.touchesData())
    Walk.noteUse(Id, !Access.Writes, Access.Writes, IsData);
  Walk.notify(Accessed{Access});
}

} // namespace memlint::analysis
