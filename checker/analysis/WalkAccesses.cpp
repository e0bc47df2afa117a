// Loads, stores, and what any access does to an object's history.

#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

using api::Space;

static Value sizeValue(uint64_t Bytes) {
  return {.Number = {static_cast<int64_t>(Bytes)}, .HasSizeOf = true};
}

Pointer Walker::describe(Value Held, const ir::Argument *Argument) {
  Held = Held.IsUndefined ? Held : memory().asPointer(Held);
  Pointer Described{
      .Held = Held, .Argument = Argument, .IsNull = Held.isZero()};
  if (Held.Base == 0)
    return Described;
  Described.Target = memory().find(Held.Base);
  bool IsFollowed = !Described.Target || !Described.Target->HasEscaped;
  if (regionOf(Held.Base) == Region::Local) {
    if (!Described.Target)
      Described.Target = &memory().edit(Held.Base);
    const Frame *In = Here.In;
    while (In->FirstLocal > indexOf(Held.Base))
      In = In->Caller;
    if (uint32_t Index = indexOf(Held.Base) - In->FirstLocal;
        Index < In->Function->Source->Locals.size()) {
      const ir::Local &Variable = In->Function->Source->Locals[Index];
      Described.Comes = {Origin::Kind::Declared,
                         Space::Pageable,
                         api::Family::Unknown,
                         {In, In->Function->Source->Code.data()},
                         In->Function->place(Variable.Where),
                         Variable.Name};
      if (Variable.Size != 0)
        Described.Bytes = sizeValue(Variable.Size);
    }
  } else if (regionOf(Held.Base) == Region::Global) {
    const LinkedGlobal &Global = Linked.Globals[indexOf(Held.Base)];
    static constexpr Space Spaces[] = {Space::Pageable, Space::Symbol,
                                       Space::Symbol, Space::Managed,
                                       Space::Unknown};
    Described.Global = Global.Source;
    Described.Comes = {.Is = Origin::Kind::Declared,
                       .Lives =
                           Spaces[static_cast<size_t>(Global.Source->Lives)],
                       .Where = {Global.Unit->Source, Global.Source->Where},
                       .Name = Global.Source->Name};
    if (Global.Source->Size != 0)
      Described.Bytes = sizeValue(Global.Source->Size);
    IsFollowed &= Path->GlobalsSource == 0;
  } else if (regionOf(Held.Base) == Region::Dynamic) {
    const Symbol &Base = Table[Held.Base];
    if (Described.Target && Described.Target->Is == Life::Failed)
      return {.Held = Held, .Argument = Argument};
    if (Base.Comes)
      Described.Comes = *Base.Comes;
    Described.Appeared = Base.Made;
    Described.Bytes = Described.Target ? Described.Target->Bytes : std::nullopt;
    IsFollowed &= Base.Is == Symbol::Kind::Allocation;
    // Null is in no space, whatever else the place may hold.
    if (Base.Is != Symbol::Kind::Allocation &&
        Path->Known.truth(Table, Table.number(Held.Base)) == false)
      return {.Held = Held, .Argument = Argument};
  }

  Described.Lives = Held.IsDeviceAlias ? Space::Device : Described.Comes.Lives;
  if (Described.Lives == Space::Pageable && Described.Target &&
      Described.Target->IsRegistered)
    Described.Lives = Space::Pinned;
  else if (Described.Lives == Space::Pageable && !IsFollowed &&
           (Linked.RegistersHostMemory || !Linked.IsClosed))
    Described.Lives = Space::Host;
  if (Described.Target && Described.Target->IsSpaceQueried)
    Described.Lives = Space::Unknown;
  return Described;
}

void Walker::adoptOrigin(const Value &Held, const Origin *Comes) {
  if (Held.Base == 0 || regionOf(Held.Base) != Region::Dynamic ||
      Table[Held.Base].Is == Symbol::Kind::Allocation)
    return;
  Symbol &Base = Table[Held.Base];
  if (!Base.Comes)
    Base.Comes = Comes;
  if (!Base.Made && Base.Is == Symbol::Kind::Loaded)
    Base.Made = Here;
}

void Walker::load() {
  const ir::Instruction &Step = *Here.Step;
  Value Address = evaluate(Step.A);
  bool IsDirect = Step.A.Is == ir::Operand::Kind::Local;
  if (!IsDirect) {
    Address = memory().asPointer(Address);
    // Polling a volatile flag is a way to wait for the device.
    if (Step.IsVolatile)
      Path->Queued.forget();
    accessDirectly(Address, Step.Size, false);
  } else if (const Object *Variable = memory().find(Address.Base);
             Variable && Variable->Copied) {
    noteSequel(Address.Base, SequelEvent::Use::Read);
  }
  Value Loaded = Step.IsVolatile && !Step.IsPointer
                     ? Table.fresh(false, false)
                     : memory().load(Address, Step.Size, Step.IsPointer,
                                     Step.Extra == ir::None ? 0 : Step.Extra);
  if (Step.IsPointer && !IsDirect && !Summary)
    adoptOrigin(Loaded, Shared.Inferred.ofResult(Step));
  setResult(Loaded);
}

void Walker::store() {
  const ir::Instruction &Step = *Here.Step;
  Value Address = memory().asPointer(evaluate(Step.A));
  Value Stored = evaluate(Step.B);
  accessDirectly(Address, Step.Size, true, !Stored.isZero());
  if (regionOf(Address.Base) != Region::Local)
    markRead(Stored);

  if (const Object *Into = memory().find(Address.Base);
      Into && Address.Number.isConstant())
    for (const Cell &Old :
         Into->Holds.overlapping(Address.Number.Constant, Step.Size)) {
      if (Old.isPointer() && Old.Held.Base != Stored.Base &&
          memory().isAllocation(Old.Held.Base) && !Stored.IsUndefined)
        Path->Overwritten.emplace_back(Old.Held.Base, Here);
      for (UnreadStatus &Each : Path->Unread)
        if (Old.Is == Cell::Kind::Scalar &&
            Table.lone(Old.Held.Number) == Each.Id && Old.Held != Stored)
          Each.OverwrittenAt = Here;
    }
  if (memory().isAllocation(Stored.Base) && Stored.Number == Linear()) {
    if (Step.A.Is != ir::Operand::Kind::Local)
      Path->LastActivity = Steps;
    if (const Object *Target = memory().find(Stored.Base);
        Target && !Target->Receiver && Target->Owner.In == Here.In)
      memory().edit(Stored.Base).Receiver =
          Here.place(Step.A.Is == ir::Operand::Kind::Local
                         ? Here.function().Locals[Step.A.index()].Where
                         : Step.Where);
  }
  memory().store(Address, Stored, Step.Size,
                 Step.Extra == ir::None ? 0 : Step.Extra);
}

void Walker::copyObject() {
  const ir::Instruction &Step = *Here.Step;
  Value To = memory().asPointer(evaluate(Step.A));
  std::optional<int64_t> Size =
      Step.Size != 0 ? std::optional(Step.Size) : std::nullopt;
  if (Step.Does == ir::Op::Zero) {
    accessDirectly(To, Step.Size, true, false);
    memory().zero(To, Size);
    return;
  }
  Value From = memory().asPointer(evaluate(Step.B));
  accessDirectly(From, Step.Size, false);
  accessDirectly(To, Step.Size, true);
  if (const Object *Source = memory().find(From.Base);
      Source && Source->Holds.holdsPointers())
    Path->LastActivity = Steps;
  if (const Object *Into = memory().find(To.Base);
      Into && To.Number.isConstant())
    for (const Cell &Old :
         Into->Holds.overlapping(To.Number.Constant, Step.Size))
      if (Old.isPointer() && memory().isAllocation(Old.Held.Base))
        Path->Overwritten.emplace_back(Old.Held.Base, Here);
  memory().copy(To, From, Size);
}

void Walker::accessDirectly(const Value &Address, int64_t Size, bool Writes,
                            bool IsData) {
  if (regionOf(Address.Base) == Region::Local) {
    if (!Summary)
      noteUse(Address.Base, !Writes, Writes, IsData);
    return;
  }
  if (Address.Base == 0)
    return;
  if (Summary)
    summarize(Address, Size, Writes);
  if (Summary && regionOf(Address.Base) != Region::Global)
    return;
  // Most accesses are to host memory, where no check has anything to say.
  const Origin *Comes = regionOf(Address.Base) == Region::Dynamic
                            ? Table[Address.Base].Comes
                            : nullptr;
  const Object *Target = memory().find(Address.Base);
  bool IsPlain = regionOf(Address.Base) == Region::Global
                     ? Linked.Globals[indexOf(Address.Base)].Source->Lives ==
                           ir::Storage::Host
                     : !Comes || Comes->Lives == Space::Pageable;
  if (IsPlain && !Address.IsDeviceAlias &&
      (!Target || (Target->Is != Life::Released && !Target->IsRegistered)))
    noteUse(Address.Base, !Writes, Writes, IsData);
  else
    access({event(), describe(Address),
            Summary ? Accessor::Device : Accessor::Host, Writes, std::nullopt,
            Size},
           IsData);
}

void Walker::noteSequel(SymbolId Id, SequelEvent::Use How) {
  const Object *Used = memory().find(Id);
  if (!Used || !Used->Copied)
    return;
  Point Copy = Used->Copied;
  Shared.tell(&Observer::usedAfterCopy,
              {event(), Copy, Used->WasDestination, How});
  llvm::SmallVector<SymbolId, 2> Ends;
  for (const ObjectEntry &Each : Path->Objects)
    if (Each.Shared->Copied == Copy)
      Ends.push_back(Each.Id);
  for (SymbolId Each : Ends)
    memory().edit(Each).Copied = {};
}

void Walker::noteUse(SymbolId Id, bool Reads, bool Writes, bool IsData) {
  if (Id == 0 || regionOf(Id) == Region::Function)
    return;
  noteSequel(Id,
             Reads ? SequelEvent::Use::Read : SequelEvent::Use::Overwritten);
  // Only an allocation's reads are worth a copy of the object.
  if (!memory().isAllocation(Id) &&
      (!Writes || (regionOf(Id) == Region::Dynamic && !memory().find(Id))))
    return;
  Object &Used = memory().edit(Id);
  Used.LastUse = Steps;
  Used.IsWritten |= Writes;
  if (Writes)
    Used.Filled = IsData ? Steps : Used.Filled;
}

void Walker::findRace(AccessEvent &Access, std::optional<Work> &Race) {
  const Value &Address = Access.Accessed.Held;
  Linear Size = Access.Covers
                    ? Access.Covers->Bytes.Number
                    : Linear{std::max<int64_t>(Access.ElementSize, 1)};
  for (const Work &Each : Path->Queued.pending()) {
    if (Each.Object != Address.Base || (!Each.Writes && !Access.Writes))
      continue;
    Linear Distance = Table.subtract(Address.Number, Each.Offset);
    Range Apart = Path->Known.range(Table, Distance);
    bool CoversItsStart =
        Apart == Range::only(0) ||
        (Apart.High <= 0 &&
         Path->Known.range(Table, Table.add(Distance, Size)).Low > 0);
    Linear Beyond =
        Each.Bytes ? Table.subtract(Distance, *Each.Bytes) : Linear();
    bool IsWhole =
        Each.Offset == Linear() && Each.Bytes && Access.Accessed.Bytes &&
        Path->Known
                .range(Table, Table.subtract(*Each.Bytes,
                                             Access.Accessed.Bytes->Number))
                .Low >= 0;
    if (CoversItsStart || IsWhole ||
        (Each.Bytes && Apart.Low >= 0 &&
         Path->Known.range(Table, Beyond).High < 0)) {
      Race = Each;
      Access.Race = &*Race;
      Access.IsOnlyStream =
          llvm::all_of(Path->Queued.pending(), [&](const Work &Other) {
            return Other.Waiters.front() == Race->Waiters.front();
          });
      // Go on as the mended program would, so that one cause is one finding.
      Path->Queued.synchronize(Race->Waiters.front());
      return;
    }
  }
}

void Walker::access(AccessEvent Access, bool IsData) {
  SymbolId Id = Access.Accessed.Held.Base;
  const Object *Target = Access.Accessed.Target;
  std::optional<Work> Race;
  if (Access.By == Accessor::Host) {
    findRace(Access, Race);
    if (Target && Access.Accessed.Lives == Space::Managed &&
        !Target->IsHinted && Target->LastHostUse < Target->LastKernelUse &&
        llvm::any_of(
            Path->Loops,
            [&](const LoopRun &Each) {
              return Target->Born < Each.Started &&
                     Each.Started < Target->LastHostUse;
            }))
      Access.TakesTurnsWith = Target->LastKernel;
  }
  Shared.tell(&Observer::accessed, Access);
  // A second release is then the same bug again.
  if (Access.Accessed.isReleased())
    memory().edit(Id).Is = Life::Unknown;
  if (Id == 0 || Access.By == Accessor::Device ||
      Access.By == Accessor::Mention)
    return;
  if (Access.By == Accessor::Hint) {
    memory().edit(Id).IsHinted = true;
    return;
  }
  noteUse(Id, !Access.Writes, Access.Writes, IsData);
  if (Access.Accessed.Lives == Space::Managed && Access.By == Accessor::Host) {
    memory().edit(Id).LastHostUse = Steps;
  } else if (Access.Accessed.Lives == Space::Managed &&
             Access.By == Accessor::Launch) {
    memory().edit(Id).LastKernelUse = Steps;
    memory().edit(Id).LastKernel = Here;
  }
  if (!Access.Writes && Access.By != Accessor::Host &&
      memory().isAllocation(Id))
    memory().edit(Id).IsRead = true;
}

} // namespace memlint::analysis
