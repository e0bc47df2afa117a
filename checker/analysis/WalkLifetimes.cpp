// The ends of scopes and paths, and the search for memory that nothing leads
// to.

#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

using Cause = LeakEvent::Cause;
using Fate = FateEvent::Fate;

static Cause causeOf(ir::Exit How) {
  switch (How) {
  case ir::Exit::Return:
    return Cause::Return;
  case ir::Exit::Jump:
    return Cause::Jump;
  case ir::Exit::Exception:
    return Cause::Exception;
  case ir::Exit::EndOfScope:
  case ir::Exit::EndOfStatement:
    break;
  }
  return Cause::EndOfScope;
}

void Walker::leave(uint32_t FirstLocal, ir::Exit How) {
  const ir::Function &Function = Here.function();
  SymbolId First = makeId(Region::Local, Here.In->FirstLocal + FirstLocal);
  auto Begin =
      std::ranges::lower_bound(Path->Objects, First, {}, &ObjectEntry::Id);
  auto End = std::ranges::lower_bound(Path->Objects, makeId(Region::Global, 0),
                                      {}, &ObjectEntry::Id);
  bool IsScope = How != ir::Exit::EndOfStatement && !Function.IsLibrary;

  Leaving Variables;
  if (IsScope && !Summary && Here.In->Function->Reaches.CudaAllocation)
    for (uint32_t Index = FirstLocal; Index < Function.Locals.size(); ++Index) {
      const ir::Local &Variable = Function.Locals[Index];
      if (Variable.Size == sizeof(void *) &&
          Variable.Type != ir::TypeClass::Record &&
          Variable.Type != ir::TypeClass::Array && !Variable.Name.empty())
        Variables.emplace_back(
            &Variable, memory().load(evaluate(ir::Operand::local(Index)),
                                     sizeof(void *), true));
    }
  for (const ObjectEntry &Each : llvm::make_range(Begin, End))
    Each.Shared->Holds.forEachPointer([&](const Value &Held) {
      Path->MayHaveLostPointer |= memory().isAllocation(Held.Base);
    });
  Path->Objects.erase(Begin, End);
  if (!IsScope)
    return;
  findLeaks(causeOf(How), Variables);
  findUnreadStatuses();
  for (const auto &[Variable, Held] : Variables)
    if (!memory().isTracked(Held.Base) ||
        llvm::none_of(Path->Losses, [&](const Loss &Each) {
          return Each.At == Here && Each.Object == Held.Base;
        }))
      Shared.tell(&Observer::variableEnded,
                  {event(), *Variable, Held.isZero()});
}

void Walker::findLeaks(Cause Why, const Leaving &Variables) {
  if (!std::exchange(Path->MayHaveLostPointer, false) || Summary) {
    Path->Overwritten.clear();
    return;
  }
  ObjectMap &Objects = Path->Objects;
  std::vector<bool> IsReachable(Objects.size());
  llvm::SmallVector<size_t, 32> Found;
  auto Reach = [&](const Value &Held) {
    if (!memory().isAllocation(Held.Base))
      return;
    auto Entry =
        std::ranges::lower_bound(Objects, Held.Base, {}, &ObjectEntry::Id);
    if (size_t Index = Entry - Objects.begin(); Entry != Objects.end() &&
                                                Entry->Id == Held.Base &&
                                                !IsReachable[Index]) {
      IsReachable[Index] = true;
      Found.push_back(Index);
    }
  };
  auto Spread = [&] {
    while (!Found.empty())
      Objects[Found.pop_back_val()].Shared->Holds.forEachPointer(Reach);
  };
  for (auto [Index, Each] : llvm::enumerate(Objects))
    if (!memory().isAllocation(Each.Id)) {
      IsReachable[Index] = true;
      Each.Shared->Holds.forEachPointer(Reach);
    }
  Spread();
  // What only a register holds is lost when the statement ends.
  llvm::for_each(Path->Registers, Reach);
  Reach(Path->Result);
  Path->MayHaveLostPointer = !Found.empty();
  Spread();
  Steps += Objects.size() / 32;

  for (auto [Index, Each] : llvm::enumerate(Objects))
    if (!IsReachable[Index] && memory().isTracked(Each.Id) &&
        Each.Shared->Is != Life::Released && Each.Shared->Is != Life::Failed)
      reportLeak(Each.Id, Why, Variables);
  size_t Kept = 0;
  for (size_t Index = 0; Index < Objects.size(); ++Index)
    if (IsReachable[Index] && Kept++ != Index)
      Objects[Kept - 1] = std::move(Objects[Index]);
  Objects.resize(Kept);
  if (!Path->MayHaveLostPointer)
    Path->Overwritten.clear();
}

void Walker::reportLeak(SymbolId Id, Cause Why, const Leaving &Variables) {
  const Object &Lost = *memory().find(Id);
  bool IsInBrokenCode = Lost.Owner.function().HasErrors;
  for (const Frame *In = Here.In; In; In = In->Caller)
    IsInBrokenCode |= In->Function->Source->HasErrors;
  if (Lost.HasEscaped || Lost.Is != Life::Live || IsInBrokenCode) {
    Shared.tell(&Observer::metFate, {event(), Lost.Owner, {}, Fate::Kept});
    return;
  }
  if (Path->IsAborting)
    return;
  LeakEvent Leak{
      event(Why == Cause::Exception && Path->ThrownAt ? Path->ThrownAt : Here),
      Lost, *Table[Id].Comes, Why};
  for (const auto &[Variable, Held] : Variables)
    if (Held == Value::address(Id) && !Leak.Variable)
      Leak.Variable = Variable;
  for (const auto &[Overwritten, At] : Path->Overwritten)
    if (Overwritten == Id && !Leak.Variable) {
      Leak.At = At;
      Leak.Why = Cause::Overwritten;
    }
  Leak.IsUsedOnExit = Lost.LastUse > Path->StatementStarted;
  const ir::Function &Function = Here.function();
  Leak.IsInParameter =
      Leak.Variable &&
      Leak.Variable < Function.Locals.data() + Function.Parameters.size() &&
      Lost.Owner.In == Here.In && !Lost.IsRead && Why != Cause::Exception &&
      !Path->isFailing();
  Path->HasMisplacedAllocation |= Leak.IsInParameter;
  Shared.tell(&Observer::leaked, Leak);
  if (Loss Entry{Lost.Owner, Leak.At, Id};
      !llvm::is_contained(Path->Losses, Entry))
    Path->Losses.push_back(Entry);
}

void Walker::settleLosses(Fate Is) {
  for (const Loss &Each : Path->Losses)
    Shared.tell(&Observer::metFate,
                {event(), Each.Owner, Each.At,
                 Is == Fate::Aborted && Each.IsSettled ? Fate::Survived : Is});
  Path->Losses.clear();
}

void Walker::endPath(bool IsFailure, bool IsEndOfProgram) {
  if (Summary)
    return;
  const Frame *Root = Here.In;
  while (Root->Caller)
    Root = Root->Caller;
  // What follows a function's return is known to its callers.
  if (IsFailure || IsEndOfProgram || !Root->Function->HasCallers)
    settleLosses(IsFailure ? Fate::Aborted : Fate::Survived);
  if (IsFailure)
    return;
  flushDiscarded();
  if (IsEndOfProgram)
    endLaunches(false);
  for (const ObjectEntry &Each : Path->Objects)
    if (memory().isTracked(Each.Id) && Each.Shared->Is == Life::Live)
      Shared.tell(&Observer::metFate,
                  {event(), Each.Shared->Owner, {}, Fate::Kept});
}

} // namespace memlint::analysis
