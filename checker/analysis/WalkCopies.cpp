// Copies and memsets.

#include "analysis/Walker.h"

namespace memlint::analysis {

using api::CopyKind;
using api::Role;
using api::Space;

static constexpr int64_t PointerSize = 8;

/// Offsets in `cudaMemcpy3DParms`.
namespace parameters3d {
static constexpr int64_t SourceArray = 0;
static constexpr int64_t SourcePointer = 32;
static constexpr int64_t DestinationArray = 64;
static constexpr int64_t DestinationPointer = 96;
static constexpr int64_t Kind = 152;
} // namespace parameters3d

static std::optional<CopyKind> kindOf(std::optional<int64_t> Number) {
  if (!Number || *Number < 0 ||
      *Number > static_cast<int64_t>(CopyKind::Default))
    return std::nullopt;
  return static_cast<CopyKind>(*Number);
}

static bool isSharedWithDevice(const Pointer &End) {
  return End.Lives == Space::Pinned || End.Lives == Space::Managed ||
         (End.Held.IsDeviceAlias && !End.Global);
}

Pointer Walker::resolveSymbol(const Invocation &Call, Role Wanted) {
  Pointer Given =
      describe(Call.value(Wanted).value_or(Value()), Call.argument(Wanted));
  SymbolEvent Named{event(), Call.api(), Given};
  if (regionOf(Given.Held.Base) == Region::Local)
    if (Value Inner = memory().load(Given.Held, PointerSize, true);
        Inner.Base != 0)
      Named.Inner = describe(Inner);
  Shared.tell(&Observer::namedSymbol, Named);
  if (!Given.Global || Given.Global->Lives == ir::Storage::Host ||
      Given.Held.Number != Linear())
    Given = {.Held = Table.fresh(true, true), .Argument = Given.Argument};
  Given.Held.IsDeviceAlias = Given.Lives != Space::Managed;
  Given.Lives = Space::Device;
  Given.IsFixed = true;
  return Given;
}

Pointer Walker::copyEnd(const Invocation &Call, bool IsDestination) {
  if (Role Is = IsDestination ? Role::DestinationSymbol : Role::SourceSymbol;
      Call.find(Is)) {
    Pointer End = resolveSymbol(Call, Is);
    End.Held.Number = memory().settle(Table.add(
        End.Held.Number, Call.value(Role::Offset).value_or(Value()).Number));
    return End;
  }
  Role Array = IsDestination ? Role::DestinationArray : Role::SourceArray;
  Role Plain = IsDestination ? Role::Destination : Role::Source;
  Role Is = Call.find(Array) ? Array : Plain;
  Pointer End = describe(Call.value(Is).value_or(Table.fresh(true, true)),
                         Call.argument(Is));
  if (Is == Array) {
    End.Lives = Space::Device;
    End.IsFixed = true;
  }
  return End;
}

bool Walker::isMisaddressed(const Pointer &Given,
                            const std::optional<Value> &Bytes,
                            bool WantsDevice) {
  const ir::Argument *Spelled = Given.Argument;
  if (Given.IsFixed || !Spelled || Given.Held.Base == 0 || Given.isDevice() ||
      Given.Lives == Space::Managed || Given.Lives == Space::Symbol)
    return false;
  std::optional<int64_t> Count =
      Bytes ? event().Path.constant(*Bytes) : std::nullopt;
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
  Pointer Inner = describe(memory().load(Given.Held, PointerSize, true));
  return Inner.isDevice() || Inner.Lives == Space::Managed ||
         (!Bytes && Inner.Lives == Space::Pinned);
}

void Walker::copy(const Invocation &Call) {
  Pointer To = copyEnd(Call, true);
  Pointer From = copyEnd(Call, false);
  CopyEvent Copy{event(), Call.api(),           To,
                 From,    Call.api().FixedKind, Call.argument(Role::Kind)};
  if (std::optional<Value> Kind = Call.value(Role::Kind))
    Copy.Kind = kindOf(Copy.Path.constant(*Kind));
  Role Size = Call.find(Role::Width) ? Role::Width : Role::Bytes;
  std::optional<Value> Bytes = Call.value(Size);
  if (!Bytes)
    return;
  // When both ends disagree with the kind, the kind is what is wrong.
  bool IsReversed = Copy.hasDirection() &&
                    To.contradicts(Copy.saysToDevice()) &&
                    From.contradicts(Copy.saysFromDevice());
  Copy.To.IsMisaddressed =
      !IsReversed && isMisaddressed(To, Bytes, Copy.saysToDevice());
  Copy.From.IsMisaddressed =
      !IsReversed && isMisaddressed(From, Bytes, Copy.saysFromDevice());
  auto Covers = [&](Role Pitch) {
    return Extent{*Bytes, Call.argument(Size), Call.value(Pitch),
                  Call.value(Role::Height)};
  };
  finishCopy(Call, Copy, Covers(Role::DestinationPitch),
             Covers(Role::SourcePitch));
}

void Walker::copy3D(const Invocation &Call) {
  Value Parameters =
      memory().asPointer(Call.value(Role::Pointer).value_or(Value()));
  auto Member = [&](int64_t Offset, int64_t Size) {
    return memory().load(
        {Table.add(Parameters.Number, {Offset}), Parameters.Base}, Size,
        Size == PointerSize);
  };
  auto End = [&](int64_t Array, int64_t Pitched) {
    Value Handle = Member(Array, PointerSize);
    Value Address = Member(Pitched, PointerSize);
    if (!Address.isZero() || Handle.Base == 0)
      return Address.IsUndefined ? Pointer{Table.fresh(true, true)}
                                 : describe(Address);
    Pointer Fixed = describe(Handle);
    Fixed.Lives = Space::Device;
    Fixed.IsFixed = true;
    return Fixed;
  };
  CopyEvent Copy{
      event(), Call.api(),
      End(parameters3d::DestinationArray, parameters3d::DestinationPointer),
      End(parameters3d::SourceArray, parameters3d::SourcePointer)};
  Copy.Kind =
      kindOf(Copy.Path.constant(Member(parameters3d::Kind, sizeof(int))));
  finishCopy(Call, Copy, std::nullopt, std::nullopt);
}

void Walker::finishCopy(const Invocation &Call, CopyEvent &Copy,
                        std::optional<Extent> ToCovers,
                        std::optional<Extent> FromCovers) {
  Copy.IsAsync = Call.find(Role::Stream).has_value();
  Queue Stream = queueOf(Call, Role::Stream);
  // Each step below may replace the objects that the ends point to.
  auto Refreshed = [&](Pointer End) {
    End.Target = End.Target ? memory().find(End.Held.Base) : nullptr;
    return End;
  };
  Copy.To = Refreshed(Copy.To);
  Copy.From = Refreshed(Copy.From);
  Shared.tell(&Observer::copied, Copy);
  access({event(), Refreshed(Copy.From), Accessor::Copy, false, FromCovers});
  access({event(), Refreshed(Copy.To), Accessor::Copy, true, ToCovers});

  const Value &To = Copy.To.Held;
  const Value &From = Copy.From.Held;
  std::optional<Linear> Bytes =
      ToCovers && !ToCovers->Rows
          ? std::optional(memory().settle(ToCovers->Bytes.Number))
          : std::nullopt;
  if (Copy.isContradictory() || Copy.To.IsMisaddressed ||
      Copy.From.IsMisaddressed || Copy.To.Lives == Space::Symbol) {
    // Nobody knows which way the data went.
    for (auto [End, IsDestination] :
         {std::pair(&Copy.To, true), std::pair(&Copy.From, false)}) {
      memory().forEachReachable(End->Held.Base, [&](SymbolId Each) {
        memory().edit(Each).IsWritten = true;
      });
      memory().forget(End->Held, std::nullopt, Memory::Forgetting::Numbers);
      if (End->Held.Base != 0 && Copy.isContradictory()) {
        memory().edit(End->Held.Base).Copied = Here;
        memory().edit(End->Held.Base).WasDestination = IsDestination;
      }
    }
  } else {
    // The device can now reach whatever the copied pointers lead to.
    if (const Object *Source = memory().find(From.Base);
        Source && Source->Holds.holdsPointers())
      memory().forEachReachable(From.Base, [&](SymbolId Each) {
        if (Each != From.Base && memory().isAllocation(Each))
          memory().edit(Each).IsWritten = memory().edit(Each).IsRead = true;
      });
    if (To.Base != 0)
      memory().copy(To, From,
                    Bytes && Bytes->isConstant()
                        ? std::optional(Bytes->Constant)
                        : std::nullopt);
  }

  bool StaysOnDevice = Copy.To.isDevice() && Copy.From.isDevice();
  bool MayBlock =
      Copy.To.Lives == Space::Pageable || Copy.To.Lives == Space::Host ||
      Copy.From.Lives == Space::Pageable || Copy.From.Lives == Space::Host ||
      (Copy.To.isHost() && Copy.From.isHost()) ||
      (Copy.To.Lives == Space::Unknown && !Copy.saysToDevice()) ||
      (Copy.From.Lives == Space::Unknown && !Copy.saysFromDevice());
  if (Copy.IsAsync ? MayBlock : !StaysOnDevice) {
    Path->Queued.synchronize(Stream);
    return;
  }
  Path->Queued.enqueue(Stream);
  for (auto [End, Writes] :
       {std::pair(&Copy.To, true), std::pair(&Copy.From, false)})
    if (Copy.IsAsync && isSharedWithDevice(*End) && !Path->IsCapturing)
      Path->Queued.add({Here, Call.argument(Role::Stream), End->Held.Base,
                        End->Held.Number, Bytes, Writes},
                       Stream);
}

void Walker::set(const Invocation &Call) {
  Queue Stream = queueOf(Call, Role::Stream);
  Value Address =
      Call.value(Role::Destination).value_or(Table.fresh(true, true));
  const ir::Argument *Spelled = Call.argument(Role::Destination);
  if (Call.api().Does == api::Effect::Set3D) {
    Address = memory().load(Address, PointerSize, true);
    Spelled = nullptr;
  }
  std::optional<Value> Filler = Call.value(Role::Value);
  if (Filler)
    Shared.tell(&Observer::filled,
                {event(), *Filler, *Call.argument(Role::Value)});
  Role Size = Call.find(Role::Width) ? Role::Width : Role::Bytes;
  std::optional<Value> Bytes = Call.value(Size);
  Pointer Target = describe(Address, Spelled);
  Target.IsMisaddressed = isMisaddressed(Target, Bytes, true);
  std::optional<Extent> Covers;
  if (Bytes)
    Covers = {*Bytes, Call.argument(Size), Call.value(Role::DestinationPitch),
              Call.value(Role::Height)};
  access({event(), Target, Accessor::DeviceApi, true, Covers}, false);

  std::optional<int64_t> Count =
      Bytes && !Covers->Rows ? event().Path.constant(*Bytes) : std::nullopt;
  if (Target.IsMisaddressed)
    memory().forEachReachable(Target.Held.Base, [&](SymbolId Each) {
      memory().edit(Each).IsWritten = true;
    });
  else
    memory().forget(Target.Held, Count, Memory::Forgetting::Input);
  if (!Call.find(Role::Stream) && !Target.isDevice()) {
    Path->Queued.synchronize(Stream);
    return;
  }
  Path->Queued.enqueue(Stream);
  if (Call.find(Role::Stream) && isSharedWithDevice(Target) &&
      !Path->IsCapturing)
    Path->Queued.add(
        {Here, Call.argument(Role::Stream), Target.Held.Base,
         Target.Held.Number,
         Bytes && !Covers->Rows ? std::optional(Bytes->Number) : std::nullopt,
         true},
        Stream);
}

void Walker::copyOnHost(const Invocation &Call) {
  std::optional<Value> Bytes = Call.value(Role::Bytes);
  if (!Bytes)
    return;
  std::optional<int64_t> Count = event().Path.constant(*Bytes);
  if (Count == 0)
    return;
  Value Filler = Call.value(Role::Value).value_or(Value::constant(1));
  auto Touch = [&](Role Is, bool Writes) {
    Value Address = memory().asPointer(*Call.value(Is));
    if (Summary)
      accessDirectly(Address, Count.value_or(1), Writes);
    else if (Address.Base != 0)
      access({event(), describe(Address, Call.argument(Is)), Accessor::Host,
              Writes, Extent{*Bytes, Call.argument(Role::Bytes)}},
             !Filler.isZero());
    return Address;
  };
  if (Call.find(Role::Source)) {
    Value From = Touch(Role::Source, false);
    memory().copy(Touch(Role::Destination, true), From, Count);
  } else if (Filler.isZero() && Count) {
    memory().zero(Touch(Role::Destination, true), Count);
  } else {
    memory().forget(Touch(Role::Destination, true), Count,
                    Memory::Forgetting::Input);
  }
}

} // namespace memlint::analysis
