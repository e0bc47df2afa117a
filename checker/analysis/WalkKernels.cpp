// Summarizing a kernel while it is walked, and applying that at its launches.

#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

using api::Space;
using Kind = Symbol::Kind;
using Spread = KernelAccess::Spread;

static constexpr size_t MaxAccesses = 96;
static constexpr size_t MaxWayLength = 4;

static bool isCoordinate(const Symbol &Of, ir::Coordinate Which) {
  return Of.Is == Kind::Thread && Of.Detail == static_cast<uint8_t>(Which);
}

/// Whether the symbol is zero for the first thread, in the first turn of loops.
static bool startsAtZero(const Symbols &Table, SymbolId Id) {
  const Symbol &Of = Table[Id];
  if (Of.Is == Kind::Operation &&
      Of.Detail == static_cast<uint8_t>(ir::Arithmetic::Multiply))
    return (Table.lone(Of.Left) && startsAtZero(Table, Table.lone(Of.Left))) ||
           (Table.lone(Of.Right) && startsAtZero(Table, Table.lone(Of.Right)));
  return (Of.Is == Kind::Thread || (Of.Is == Kind::Opaque && Of.IsGuess)) &&
         Of.Bounds.Low == 0;
}

static Spread spreadOf(const Symbols &Table, TermsId Index) {
  llvm::ArrayRef<Term> Terms = Table.terms(Index);
  if (Terms.empty())
    return Spread::Single;
  if (!llvm::all_of(Terms, [&](const Term &Each) {
        return startsAtZero(Table, Each.Of);
      }))
    return Spread::Unknown;
  auto Count = [&](auto Matches) {
    return llvm::count_if(Terms, [&](const Term &Each) {
      return Each.Factor == 1 && Matches(Table[Each.Of]);
    });
  };
  bool HasThread = Count([](const Symbol &Of) {
                     return isCoordinate(Of, ir::Coordinate::Thread);
                   }) == 1;
  bool HasBlock = Count([&](const Symbol &Of) {
                    const Symbol &Left = Table[Table.lone(Of.Left)];
                    const Symbol &Right = Table[Table.lone(Of.Right)];
                    return Of.Is == Kind::Operation &&
                           Left.Is == Kind::Thread &&
                           Right.Is == Kind::Thread &&
                           (isCoordinate(Left, ir::Coordinate::BlockSize) ||
                            isCoordinate(Right, ir::Coordinate::BlockSize));
                  }) == 1;
  if (HasThread && Terms.size() == (HasBlock ? 2 : 1))
    return HasBlock ? Spread::ByGrid : Spread::ByThread;
  return Spread::Other;
}

void Walker::summarize(const Value &Address, int64_t Size, bool Writes) {
  if (Summary->size() >= MaxAccesses)
    return;
  KernelAccess Access{
      .Writes = Writes, .Size = Size, .Where = Here.visible().place()};
  SymbolId Root = Address.Base;
  while (regionOf(Root) == Region::Dynamic && Table[Root].Is == Kind::Loaded &&
         Access.Way.size() < MaxWayLength) {
    const Symbol &Loaded = Table[Root];
    Access.Way.insert(Access.Way.begin(),
                      {Loaded.Left.Constant,
                       Loaded.Left.isConstant()
                           ? 0
                           : Table.normalize(Loaded.Left.Terms).second});
    Root = Loaded.Source;
  }
  if (regionOf(Root) == Region::Global)
    Access.Global = indexOf(Root);
  else if (regionOf(Root) == Region::Dynamic &&
           Table[Root].Is == Kind::Parameter)
    Access.Parameter = Table[Root].Left.Constant;
  else
    return;
  const Frame *Top = Here.In;
  while (Top->Caller)
    Top = Top->Caller;
  bool IsOwnCopy =
      Access.Parameter != ir::None
          ? Top->Function->Source->Parameters[Access.Parameter].IsObject
          : Linked.Globals[Access.Global].Source->Lives != ir::Storage::Managed;
  if (IsOwnCopy && Access.Way.empty())
    return;

  auto [Index, Stride] = Table.normalize(Address.Number.Terms);
  Range Reached = Path->Known.range(Table, Address.Number);
  Access.Spreads = Stride > 0 ? spreadOf(Table, Index) : Spread::Unknown;
  Access.Stride = Stride;
  Access.Start = std::max(Address.Number.Constant, Reached.Low);
  if (Reached.single())
    Access.Spreads = Spread::Single;
  for (const Fact &Each : Path->Known.all()) {
    for (const Term &Part : Table.terms(Each.Terms)) {
      const Symbol &Of = Table[Part.Of];
      if (Of.Is != Kind::Parameter)
        continue;
      auto Parameter = static_cast<uint32_t>(Of.Left.Constant);
      if (Table.lone({0, Each.Terms}) == Part.Of) {
        Access.Conditions.push_back(
            {Parameter, Each.Bounds, llvm::is_contained(Each.Excluded, 0)});
      } else if (Index != 0) {
        Range Apart = Path->Known.range(
            Table, Table.subtract({0, Index}, Table.number(Part.Of)));
        if (Apart.High < 0)
          Access.Bound = Parameter;
        else if (Apart.Low >= 0)
          Access.Spreads = Spread::Unknown;
      }
    }
  }
  // A constant guard cuts the threads short.
  bool IsCut = Access.Spreads == Spread::ByThread &&
               Path->Known.range(Table, {0, Index}).High <
                   Table[Table.lone({0, Index})].Bounds.High;
  if (IsCut ||
      (Access.Spreads == Spread::ByGrid && Reached.High != INT64_MAX)) {
    Access.Size = Reached.High - Access.Start + Size;
    Access.Spreads = Spread::Single;
  }
  // A volatile flag is meant to be used from both sides at once.
  if (Here.Step->IsVolatile)
    Access.Spreads = Spread::Unknown;
  auto Key = [](const KernelAccess &Of) {
    return std::tie(Of.Parameter, Of.Global, Of.Way, Of.Conditions, Of.Writes,
                    Of.Spreads, Of.Start, Of.Size, Of.Bound);
  };
  if (llvm::none_of(*Summary, [&](const KernelAccess &Known) {
        return Key(Known) == Key(Access);
      }))
    Summary->push_back(std::move(Access));
}

void Walker::applyAccess(const Invocation &Call, const KernelAccess &Access,
                         Queue Stream) {
  bool IsFromParameter = Access.Parameter != ir::None;
  if (IsFromParameter && Access.Parameter >= Call.Arguments.size())
    return;
  for (const KernelAccess::Condition &Each : Access.Conditions) {
    Linear Passed = Each.Parameter < Call.Arguments.size()
                        ? addressNumber(Call.Arguments[Each.Parameter])
                        : Linear();
    Range Possible = Path->Known.range(Table, Passed);
    if (Possible.intersect(Each.Bounds).isEmpty() ||
        (Each.IsNotZero && Possible == Range::only(0)))
      return;
  }
  llvm::SmallVector<Value> Pointers{
      IsFromParameter ? Call.Arguments[Access.Parameter]
                      : Value::address(makeId(Region::Global, Access.Global))};
  for (const KernelAccess::Step &Each : Access.Way) {
    llvm::SmallVector<Value> Loaded;
    for (const Value &From : Pointers) {
      const Object *Holder =
          From.Number.isConstant() ? memory().find(From.Base) : nullptr;
      if (!Holder)
        continue;
      int64_t Offset = From.Number.Constant + Each.Offset;
      for (const Cell &Held : Holder->Holds.Cells)
        if (Held.isPointer() &&
            (Each.Stride > 0 ? Held.Offset >= Offset &&
                                   (Held.Offset - Offset) % Each.Stride == 0
                             : Held.Offset == Offset))
          Loaded.push_back(Held.Held);
    }
    Pointers = std::move(Loaded);
  }

  auto Dimension = [&](size_t Index) {
    return memory()
        .load(evaluate(Call.Made.Launch[Index].Value), sizeof(int), false)
        .Number;
  };
  std::optional<Value> Bound = Access.Bound < Call.Arguments.size()
                                   ? std::optional(Call.Arguments[Access.Bound])
                                   : std::nullopt;
  Linear Bytes{Access.Size};
  if (Bound)
    Bytes = Table.add({-Access.Start}, Bound->Number, Access.Stride);
  else if (Access.Spreads == Spread::ByThread ||
           Access.Spreads == Spread::ByGrid)
    Bytes = Table.scale(Access.Spreads == Spread::ByGrid
                            ? Table.multiply(Dimension(0), Dimension(1))
                            : Dimension(1),
                        Access.Stride);
  for (const Value &Each : Pointers) {
    Pointer Accessed =
        describe(Each, IsFromParameter ? &Call.Made.Arguments[Access.Parameter]
                                       : nullptr);
    access({event(), Accessed, Accessor::Launch, Access.Writes, std::nullopt,
            Access.Stride, Access.Where, Bound, !Access.Way.empty()});
    bool IsShared = Accessed.Lives == Space::Pinned ||
                    Accessed.Lives == Space::Managed ||
                    (Each.IsDeviceAlias && !Accessed.Global);
    if (IsShared && Access.Spreads != Spread::Unknown && !Path->IsCapturing)
      Path->Queued.add({Here, &Call.Made.Launch[2], Accessed.Held.Base,
                        Table.add(Accessed.Held.Number, {Access.Start}), Bytes,
                        Access.Writes},
                       Stream);
  }
}

bool Walker::launchIndirectly(const Invocation &Call) {
  constexpr int64_t PointerSize = 8;
  std::optional<Value> Addresses = Call.value(api::Role::Pointer);
  if (!Addresses || !Call.find(api::Role::Stream) ||
      regionOf(Call.Arguments[0].Base) != Region::Function || Path->isFailing())
    return false;
  const LinkedFunction &Kernel =
      Linked.Functions[indexOf(Call.Arguments[0].Base)];
  if (!Kernel.isDefined())
    return false;
  auto [Entry, IsNew] = Shared.Launches.try_emplace({Here.Step, Kernel.Id});
  ir::Call &Made = Entry->second;
  if (IsNew) {
    Made.Launch = {Call.Made.Arguments[1], Call.Made.Arguments[2],
                   *Call.argument(api::Role::Stream)};
    for (const ir::Parameter &Each : Kernel.Source->Parameters)
      Made.Arguments.push_back(
          {.IsPointer = Each.IsPointer, .IsIndirect = Each.IsObject});
  }
  Invocation Direct{Made, &Kernel};
  for (auto [Index, Each] : llvm::enumerate(Kernel.Source->Parameters)) {
    Value Address =
        memory().load({Table.add(Addresses->Number,
                                 {static_cast<int64_t>(Index)}, PointerSize),
                       Addresses->Base},
                      PointerSize, true);
    if (regionOf(Address.Base) == Region::Dynamic &&
        !memory().isAllocation(Address.Base))
      return false;
    Direct.Arguments.push_back(
        Each.IsObject
            ? Address
            : memory().load(Address, Kernel.Source->Locals[Index].Size,
                            Each.IsPointer));
  }
  launch(Direct);
  return true;
}

void Walker::launch(const Invocation &Call) {
  noteCudaCall(false);
  flushDiscarded();
  Queue Stream =
      queueOf(evaluate(Call.Made.Launch[2].Value), &Call.Made.Launch[2]);
  Path->Queued.enqueue(Stream);
  const KernelSummary *Known =
      Call.Callee ? Shared.summaryOf(*Call.Callee) : nullptr;
  // Reads come first: they tell whether the data that was there mattered.
  for (bool Writes : {false, true})
    for (const KernelAccess &Each :
         Known ? llvm::ArrayRef(*Known) : llvm::ArrayRef<KernelAccess>())
      if (Each.Writes == Writes)
        applyAccess(Call, Each, Stream);

  for (auto [Passed, Described] :
       llvm::zip(Call.Arguments, Call.Made.Arguments)) {
    markRead(Passed);
    if (memory().isTracked(Passed.Base) &&
        (!Known || Table[Passed.Base].Comes->Lives == Space::Handle))
      access({event(), describe(Passed, &Described), Accessor::Mention});
    // The summary may be incomplete, so all that the kernel can reach counts as
    // written.
    memory().forEachReachable(Passed.Base, [&](SymbolId Each) {
      if (regionOf(Each) == Region::Local &&
          (Described.IsIndirect || !memory().find(Each) ||
           !memory().find(Each)->IsRegistered))
        return;
      if (!Known)
        noteUse(Each, true, Each != Passed.Base || !Described.IsReadOnly);
      if (!memory().find(Each))
        return;
      Object &Reached = memory().edit(Each);
      Reached.IsWritten = Reached.IsRead = true;
      Reached.LastUse = Steps;
      if (!Reached.Holds.Cells.empty() ||
          Reached.Holds.Background.Is != Cell::Kind::Unknown ||
          !describe(Value::address(Each)).isDevice())
        memory().forget(Value::address(Each), std::nullopt,
                        Memory::Forgetting::Numbers);
      else
        Reached.Holds.Background = Cell::unknown(Table.fresh(true, false).Base);
    });
  }
  if (!Call.Callee || Call.Callee->Reaches.Symbols || !Known)
    for (auto [Index, Each] : llvm::enumerate(Linked.Globals))
      if (Each.Source->Lives == ir::Storage::Managed ||
          Each.Source->Lives == ir::Storage::Device)
        memory().forEachReachable(
            makeId(Region::Global, Index), [&](SymbolId Id) {
              memory().forget(Value::address(Id), std::nullopt,
                              Memory::Forgetting::Numbers);
              memory().edit(Id).IsWritten = true;
            });
  // `cudaLaunchKernel` returns its error.
  if (!Here.function().HasErrors && !Here.call()->ReturnsStatus &&
      llvm::none_of(Path->UncheckedLaunches,
                    [&](const Point &Each) { return Each.Step == Here.Step; }))
    Path->UncheckedLaunches.push_back(Here);
}

} // namespace memlint::analysis
