// Library functions, as the API tables describe them.

#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

using api::Effect;
using api::Family;
using api::Role;
using api::Space;

static constexpr int64_t PointerSize = 8;
static constexpr int64_t NonBlockingFlag = 1;
/// `cudaStreamLegacy` and `cudaStreamPerThread` are small numbers.
static constexpr int64_t LastDefaultStream = 2;

Queue Walker::queueOf(const Value &Handle, const ir::Argument *Argument) {
  Pointer Given = describe(Handle, Argument);
  if (Given.Held.isConstant() &&
      Given.Held.Number.Constant <= LastDefaultStream)
    return {};
  access({event(), Given, Accessor::Mention});
  const Object *Target = memory().find(Given.Held.Base);
  if (!Target || !memory().isAllocation(Given.Held.Base))
    return {Queue::Unknown};
  Queue Known{Given.Held.Base, Target->IsBlockingStream};
  memory().edit(Known.Id).LastUse = Steps;
  return Known;
}

Queue Walker::queueOf(const Invocation &Call, Role Wanted) {
  return queueOf(Call.value(Wanted).value_or(Value()), Call.argument(Wanted));
}

void Walker::writeOut(const Invocation &Call, const Value &Written) {
  Value Address = memory().asPointer(Call.value(Role::Out).value_or(Value()));
  accessDirectly(Address, PointerSize, true);
  if (const Object *Into = memory().find(Address.Base);
      Into && Address.Number.isConstant())
    for (const Cell &Old :
         Into->Holds.overlapping(Address.Number.Constant, PointerSize))
      if (Old.isPointer() && Old.Held.Base != Written.Base)
        Path->Overwritten.emplace_back(Old.Held.Base, Here);
  memory().store(Address, Written, PointerSize);
}

Value Walker::allocate(const Invocation &Call, const Value &Status) {
  const api::Function &Api = Call.api();
  std::optional<Value> Bytes = Call.value(Role::Bytes);
  if (std::optional<Value> Count = Call.value(Role::Count); Count && Bytes)
    Bytes = {.Number = Table.multiply(Count->Number, Bytes->Number),
             .HasSizeOf = true};
  if (Bytes && (Bytes->IsUndefined || Bytes->Base != 0))
    Bytes.reset();

  AllocationEvent Allocation{event(), Api, std::nullopt, Bytes,
                             Call.argument(Role::Bytes)};
  const ir::Argument *Out = Call.argument(Role::Out);
  if (Out) {
    Allocation.Out = describe(*Call.value(Role::Out), Out);
    bool PointsToData = Out->Pointee == ir::TypeClass::Byte ||
                        Out->Pointee == ir::TypeClass::Floating ||
                        (Out->Pointee == ir::TypeClass::Integer &&
                         Out->PointeeSize < PointerSize);
    Allocation.IsMisplaced =
        Api.Lives != Space::Handle &&
        (Allocation.Out->isUnset() || (PointsToData && Out->IsVariable));
  }
  Shared.tell(&Observer::allocated, Allocation);
  if (Allocation.IsMisplaced) {
    Path->HasMisplacedAllocation = true;
    return Status;
  }

  // The same call on the same chain gets the same name on every path.
  SymbolId Id = 0;
  for (int64_t Turn = 0; Id == 0 || memory().find(Id); ++Turn)
    Id = Table.intern(Symbol{.Is = Symbol::Kind::Allocation,
                             .Left = {position()},
                             .Right = {Turn},
                             .Made = Here});
  if (!Table[Id].Comes)
    Table[Id].Comes = &Shared.Sources.emplace_back(
        Origin{Origin::Kind::Allocated, Api.Lives, Api.Allocator, Here,
               Here.visible().place(), Call.Callee->Source->Name});
  Object &Fresh = memory().edit(Id);
  Fresh.Bytes = Bytes;
  Fresh.Born = Steps;
  Fresh.Guesses = Path->Guesses;
  Fresh.Owner = Here;
  Fresh.Status = Table.lone(Status.Number);
  if (Api.Allocator == Family::Malloc && !Summary && !Out)
    Fresh.Status = Table.add(
        {.Is = Symbol::Kind::Status, .Bounds = Range::from(0), .Made = Here});
  if (std::optional<Value> Flags = Call.value(Role::Flags))
    Fresh.IsBlockingStream =
        !Flags->isConstant() || (Flags->Number.Constant & NonBlockingFlag) == 0;
  Fresh.Holds.Background = {};
  if (Api.Lives == Space::Device || Api.Lives == Space::Unknown ||
      !Call.Callee->Source->IsLibrary)
    Fresh.Holds.Background = Cell::unknown(Table.fresh(true, false).Base);
  else if (Call.find(Role::Count) || Api.Allocator == Family::Container)
    Fresh.Holds.Background = {Cell::Kind::Zero};
  Fresh.IsWritten = Api.Allocator == Family::Container ||
                    Call.find(Role::Count) || !Call.Callee->Source->IsLibrary;
  if (Out)
    Fresh.Receiver = Here.place(Out->Core);

  if (llvm::SmallVector<SymbolId> Failed;
      Bytes && api::isCudaFamily(Api.Allocator) &&
      Path->Known.range(Table, Bytes->Number).High >= 0)
    Path->Known.restrict(Table, Bytes->Number, Range::from(0), Failed);
  Path->MayHaveLostPointer = true;
  if (!Out)
    return Value::address(Id);
  // The other outputs, such as the pitch, and the memory behind a texture.
  Invocation Rest = Call;
  Rest.Arguments[*Call.find(Role::Out)] = Value();
  borrow(Rest);
  if (Out->Extent > PointerSize && Out->Pointee == ir::TypeClass::Record)
    memory().forget(Allocation.Out->Held, Out->Extent,
                    Memory::Forgetting::Numbers);
  writeOut(Call, Value::address(Id));
  return Status;
}

void Walker::release(const Invocation &Call) {
  const api::Function &Api = Call.api();
  Pointer Released = describe(Call.value(Role::Pointer).value_or(Value()),
                              Call.argument(Role::Pointer));
  Released.IsMisaddressed =
      api::isCudaFamily(Api.Allocator) &&
      (Released.Comes.Is == Origin::Kind::Declared ||
       (Released.Argument && Released.Argument->IsAddressOf)) &&
      isMisaddressed(Released, std::nullopt, true);
  if (!Summary)
    Shared.tell(&Observer::released, {event(), Api, Released});
  if (Api.Allocator == Family::StreamOrdered)
    Path->Queued.enqueue(queueOf(Call, Role::Stream));
  else if ((api::isCudaFamily(Api.Allocator) &&
            !api::isHandleFamily(Api.Allocator)) ||
           Released.isDevice() || Api.Allocator == Family::Unknown)
    Path->Queued.forget();
  if (Released.IsMisaddressed)
    memory().forget(Released.Held, PointerSize, Memory::Forgetting::Guess);
  SymbolId Id = Released.Held.Base;
  if (Id == 0 || regionOf(Id) != Region::Dynamic ||
      (Released.Target && Released.Target->Is == Life::Failed))
    return;
  // A wrong release is the finding. What follows from it is not another.
  bool IsKnown =
      Released.Comes.Is == Origin::Kind::Allocated && memory().isAllocation(Id);
  if (Released.Held.IsDeviceAlias || Released.Held.Number != Linear() ||
      (IsKnown && Api.Allocator != Family::Unknown &&
       !api::releases(Api.Allocator, Released.Comes.Allocator))) {
    memory().escape(Id);
    return;
  }
  if (!IsKnown && Path->Known.truth(Table, Table.number(Id)) == false)
    return;
  noteSequel(Id, SequelEvent::Use::Released);
  Object &Gone = memory().edit(Id);
  if (Gone.Is != Life::Released) {
    Gone.Is = Life::Released;
    Gone.ReleasedAt = Here;
    if (!IsKnown)
      Gone.Guesses = Path->Guesses;
  }
  Gone.LastUse = Steps;
  if (Gone.Holds.holdsPointers()) {
    Path->MayHaveLostPointer = true;
    Gone.Holds = {.Background = Cell::unknown(Symbols::Lost)};
  }
}

void Walker::reset() {
  llvm::SmallVector<SymbolId> Released;
  for (const ObjectEntry &Each : Path->Objects)
    if (memory().isTracked(Each.Id) && Each.Shared->Is == Life::Live &&
        Table[Each.Id].Comes->Allocator != Family::StreamOrdered)
      Released.push_back(Each.Id);
  // It resets one device or context, and which holds what is not tracked.
  bool IsCertain = !Linked.SelectsDevices && Path->Loops.empty();
  for (SymbolId Each : Released) {
    Object &Gone = memory().edit(Each);
    Gone.Is = IsCertain ? Life::Released : Life::Unknown;
    Gone.ReleasedAt = Here;
    Shared.tell(&Observer::metFate,
                {event(), Gone.Owner, {}, FateEvent::Fate::Kept});
  }
  settleLosses(FateEvent::Fate::Reset);
  Path->Queued.forget();
}

// Each launch of a graph allocates its memory nodes again, at the same address.
void Walker::reviveGraphMemory() {
  llvm::SmallVector<SymbolId> Revived;
  for (const ObjectEntry &Each : Path->Objects)
    if (Each.Shared->Is == Life::Released &&
        (!memory().isAllocation(Each.Id) ||
         Table[Each.Id].Comes->Allocator == Family::StreamOrdered))
      Revived.push_back(Each.Id);
  for (SymbolId Each : Revived)
    memory().edit(Each).Is = Life::Unknown;
}

Value Walker::locate(const Invocation &Call) {
  std::optional<Value> Given = Call.value(Role::Pointer);
  if (Given && (Given->Base == 0 || regionOf(Given->Base) != Region::Dynamic ||
                Table[Given->Base].Comes))
    return Given->Base != 0 ? *Given : Table.fresh(true, true);
  Value Located = Given ? *Given : Table.fresh(true, false);
  Table[Located.Base].Comes = &Shared.Sources.emplace_back(
      Origin{Origin::Kind::Allocated, Call.api().Lives, Call.api().Allocator,
             Here, Here.visible().place(), Call.Callee->Source->Name});
  return Located;
}

void Walker::useByRoles(const Invocation &Call) {
  std::optional<int64_t> PointerMode;
  if (std::optional<Value> Handle = Call.value(Role::BlasHandle)) {
    // The legacy API has the same names, and other arguments.
    if (!Call.argument(Role::BlasHandle)->IsPointer)
      return;
    if (!Linked.SetsPointerMode && Linked.IsClosed)
      PointerMode = 0;
    else if (memory().isAllocation(Handle->Base))
      PointerMode =
          event().Path.constant(memory().load(*Handle, sizeof(int), false));
  }
  for (auto [Is, Passed, Described] : llvm::zip(
           Call.api().ArgumentRoles, Call.Arguments, Call.Made.Arguments)) {
    if (Is < Role::HostIn || Is > Role::ScalarOut || Described.IsIndirect)
      continue;
    bool Writes =
        Is == Role::HostOut || Is == Role::DeviceOut || Is == Role::ScalarOut;
    bool IsScalar = Is == Role::ScalarIn || Is == Role::ScalarOut;
    if (Summary)
      accessDirectly(memory().asPointer(Passed), Described.PointeeSize, Writes);
    else if (IsScalar ? PointerMode == 1
                      : Is == Role::DeviceIn || Is == Role::DeviceOut)
      access(
          {event(), describe(Passed, &Described), Accessor::DeviceApi, Writes});
    else if (Passed.Base != 0 && (!IsScalar || PointerMode == 0))
      access({event(), describe(Passed, &Described), Accessor::Host, Writes,
              std::nullopt, Described.PointeeSize});
  }
}

// Which stream a handle uses is not followed, so any wait counts.
void Walker::queueLibraryWork(const Invocation &Call) {
  for (auto [Is, Passed] : llvm::zip(Call.api().ArgumentRoles, Call.Arguments))
    if (Pointer Result = describe(Passed); Is == Role::DeviceOut &&
                                           Result.Lives == Space::Managed &&
                                           !Path->IsCapturing)
      Path->Queued.add({Here, nullptr, Result.Held.Base, Result.Held.Number,
                        std::nullopt, true},
                       {Queue::Unknown});
}

std::optional<Value> Walker::callApi(const Invocation &Call) {
  const LinkedFunction &Callee = *Call.Callee;
  Effect Does =
      Callee.Library == api::Library::Other ? Effect::Escape : Effect::Borrow;
  if (Callee.Api)
    Does = Callee.Api->Does;
  bool IsCuda = !Summary && (Callee.Library == api::Library::Cuda ||
                             Callee.Library == api::Library::DeviceLibrary);
  if (IsCuda && Does != Effect::Irrelevant &&
      !noteCudaCall(Does == Effect::Release || Does == Effect::Reset ||
                    Does == Effect::Unregister))
    return std::nullopt;
  if (IsCuda && Callee.Library == api::Library::DeviceLibrary)
    flushDiscarded();
  bool RunsCallback =
      llvm::any_of(Call.Made.Arguments,
                   [](const ir::Argument &Each) { return Each.IsCallable; }) &&
      (Does == Effect::Borrow || Does == Effect::Escape) &&
      !Callee.Source->Name.starts_with("std::basic_ostream");
  auto Given = [&](Role Wanted) {
    return memory().asPointer(Call.value(Wanted).value_or(Value()));
  };
  Value Result = Does == Effect::Allocate && !Call.Made.ReturnsStatus
                     ? Value()
                     : unknownResult(Call);

  switch (Does) {
  case Effect::Borrow:
  case Effect::Escape:
  case Effect::Launch:
    if (Does == Effect::Launch && !Summary && launchIndirectly(Call))
      break;
    if (Does == Effect::Launch)
      reviveGraphMemory();
    if (Callee.Api)
      useByRoles(Call);
    if (Summary)
      for (auto [Passed, Described] :
           llvm::zip(Call.Arguments, Call.Made.Arguments)) {
        if (regionOf(Passed.Base) == Region::Local && !Described.IsReadOnly)
          memory().forget(Passed,
                          Described.Extent != 0
                              ? std::optional<int64_t>(Described.Extent)
                              : std::nullopt,
                          Memory::Forgetting::Guess);
      }
    else if (Does == Effect::Escape || (RunsCallback && !IsCuda))
      giveAway(Call);
    else
      borrow(Call);
    if (IsCuda || (RunsCallback && !Summary))
      Path->Queued.forget();
    if (IsCuda && Callee.Api && Call.find(Role::BlasHandle) &&
        !Call.find(Role::ScalarOut))
      queueLibraryWork(Call);
    if (RunsCallback && !IsCuda && !Summary)
      forgetUnseenEffects();
    break;
  case Effect::Irrelevant:
  case Effect::QueryAttribute:
  case Effect::SelectDevice:
    borrow(Call);
    break;
  case Effect::QuerySpace:
    borrow(Call);
    if (SymbolId Id = Given(Role::Pointer).Base) {
      memory().edit(Id).IsSpaceQueried = true;
      memory().escape(Id);
    }
    break;
  case Effect::Allocate:
    return allocate(Call, Result);
  case Effect::Release:
    release(Call);
    break;
  case Effect::Reallocate: {
    Value Old = Given(Role::Pointer);
    Result = allocate(Call, Value());
    memory().copy(Result, Old, std::nullopt);
    memory().edit(Result.Base).IsWritten = true;
    release(Call);
    if (Old.Base != 0 && regionOf(Old.Base) == Region::Dynamic)
      memory().edit(Old.Base).Is = Life::Unknown;
    noteUse(Result.Base, false, true);
    break;
  }
  case Effect::Copy:
    copy(Call);
    break;
  case Effect::Copy3D:
    copy3D(Call);
    break;
  case Effect::Set:
  case Effect::Set3D:
    set(Call);
    break;
  case Effect::HostCopy:
  case Effect::HostSet:
    copyOnHost(Call);
    return Given(Role::Destination);
  case Effect::Register:
  case Effect::Unregister:
    if (SymbolId Id = Given(Role::Pointer).Base) {
      noteUse(Id, true, false);
      memory().edit(Id).IsRegistered = Does == Effect::Register;
    }
    if (Does == Effect::Unregister)
      Path->Queued.forget();
    break;
  case Effect::MapToDevice:
  case Effect::SymbolAddress: {
    Value Alias = Does == Effect::MapToDevice
                      ? Given(Role::Pointer)
                      : resolveSymbol(Call, Role::Symbol).Held;
    bool IsManaged = describe(Alias).Lives == Space::Managed;
    Alias = Alias.Base != 0 ? Alias : Table.fresh(true, false, Here);
    Alias.IsDeviceAlias = !IsManaged;
    writeOut(Call, Alias);
    break;
  }
  case Effect::SymbolSize:
    writeOut(Call, resolveSymbol(Call, Role::Symbol)
                       .Bytes.value_or(Table.fresh(false, false)));
    break;
  case Effect::Hint: {
    std::optional<Value> Bytes = Call.value(Role::Bytes);
    access({event(),
            describe(Given(Role::Pointer), Call.argument(Role::Pointer)),
            Accessor::Hint, false,
            Bytes ? std::optional(Extent{*Bytes, Call.argument(Role::Bytes)})
                  : std::nullopt});
    break;
  }
  case Effect::SynchronizeDevice:
    Path->Queued.forget();
    break;
  case Effect::Synchronize:
    if (Queue Awaited =
            queueOf(Call, Call.find(Role::Event) ? Role::Event : Role::Stream);
        !Callee.Api->IsQuery || !Call.Made.IsDiscarded)
      Path->Queued.synchronize(
          {Awaited.Id, Awaited.IsBlocking && !Call.find(Role::Event)});
    break;
  case Effect::RecordEvent:
  case Effect::WaitEvent: {
    Queue Event{queueOf(Call, Role::Event).Id, false};
    if (Does == Effect::RecordEvent)
      Path->Queued.record(Event, queueOf(Call, Role::Stream));
    else
      Path->Queued.wait(queueOf(Call, Role::Stream), Event);
    break;
  }
  case Effect::Reset:
    reset();
    break;
  case Effect::LastError:
    if (!Call.Made.IsDiscarded)
      collectLastError();
    break;
  case Effect::BeginCapture:
  case Effect::EndCapture:
    Path->IsCapturing = Does == Effect::BeginCapture;
    borrow(Call);
    break;
  case Effect::SetPointerMode:
    memory().store(Given(Role::BlasHandle),
                   Call.value(Role::Value).value_or(Table.fresh(false, true)),
                   sizeof(int));
    break;
  case Effect::Exit: {
    bool IsFailure =
        Path->Known.truth(
            Table, Call.value(Role::Value).value_or(Value()).Number) == true;
    endPath(IsFailure, !IsFailure && !Path->isFailing());
    return std::nullopt;
  }
  case Effect::Locate:
    if (!Call.find(Role::Out))
      return locate(Call);
    borrow(Call);
    writeOut(Call, locate(Call));
    break;
  case Effect::Resize:
    if (SymbolId Id = Given(Role::Pointer).Base)
      memory().edit(Id).Bytes = Call.value(Role::Bytes);
    break;
  case Effect::Fill:
    if (std::optional<Value> Filler = Call.value(Role::Value);
        !Filler || !Filler->isZero() || !Call.argument(Role::Value)->Value) {
      memory().escape(Filler ? Filler->Base : 0);
      noteUse(Given(Role::Pointer).Base, false, true);
      memory().forget(Given(Role::Pointer), std::nullopt,
                      Memory::Forgetting::Input);
    }
    break;
  }
  return Result;
}

} // namespace memlint::analysis
