// Statuses: whether anything reads them, and what a failure means for a path.
//
// A call forks no path. Only a test of its status does, and the failing side is
// followed just far enough to see its clean-up.

#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

using Outcome = StatusEvent::Outcome;

/// How many CUDA calls other than clean-up may follow a failure.
static constexpr uint32_t MaxCallsAfterFailure = 2;

static const api::Function *apiAt(const Program &Linked, Point At) {
  const LinkedFunction *Callee =
      At ? Linked.callee(*At.In->Function, *At.call()) : nullptr;
  return Callee ? Callee->Api : nullptr;
}

Value Walker::newStatus() {
  // One failure is enough for a path.
  if (Path->isFailing())
    return {};
  return {Table.number(Table.add({.Is = Symbol::Kind::Status,
                                  .IsFromStatus = true,
                                  .Bounds = Range::from(0),
                                  .Made = Here}))};
}

void Walker::receiveStatus(const Invocation &Call, const Value &Status,
                           bool WasFailing) {
  const ir::Call &Made = Call.Made;
  if (!Made.ReturnsStatus || Summary || WasFailing)
    return;
  const api::Function *Api = Call.Callee ? Call.Callee->Api : nullptr;
  bool OnlyAsks =
      Api && (Api->Does == api::Effect::LastError ||
              (Api->IsQuery && Api->Does == api::Effect::Synchronize));
  bool IsFresh = Table[Table.lone(Status.Number)].Made == Here;
  auto Unread = llvm::find_if(Path->Unread, [&](const UnreadStatus &Each) {
    return Each.Id == Table.lone(Status.Number);
  });
  if (Here.function().IsLibrary || Here.function().HasErrors ||
      Made.IsInFailureBranch || Path->IsAborting || Path->IsUnwinding) {
    markRead(Status);
    return;
  }
  if (Made.IsInAssert && !OnlyAsks)
    Shared.tell(&Observer::statusEnded, {event(), Outcome::InAssert});
  // A checker hands back the status that it was given.
  if (Call.Callee &&
      llvm::any_of(Call.Callee->Source->Parameters,
                   [](const ir::Parameter &Each) { return Each.IsStatus; }))
    return;
  if (!Made.IsDiscarded) {
    if (Unread != Path->Unread.end())
      Unread->Call = Here;
    else if (IsFresh && !(OnlyAsks && Api->IsQuery))
      Path->Unread.push_back({Table.lone(Status.Number), Here});
    return;
  }
  if (Unread != Path->Unread.end())
    Path->Unread.erase(Unread);
  if (OnlyAsks || Path->Known.truth(Table, Status.Number) == false)
    return;
  if (!Api && Path->Known.truth(Table, Status.Number) == true)
    Shared.tell(&Observer::statusEnded, {event(), Outcome::Discarded});
  else if (!llvm::is_contained(Path->Discarded, Here))
    Path->Discarded.push_back(Here);
}

void Walker::markRead(const Value &Used) {
  if (Path->Unread.empty() || Used.Number.isConstant())
    return;
  llvm::erase_if(Path->Unread, [&](const UnreadStatus &Each) {
    bool IsRead = Each.Id == Table.lone(Used.Number);
    if (IsRead)
      Shared.tell(&Observer::statusEnded, {event(Each.Call), Outcome::Read});
    return IsRead;
  });
}

void Walker::findUnreadStatuses() {
  llvm::erase_if(Path->Unread, [&](const UnreadStatus &Each) {
    Linear Status = Table.number(Each.Id);
    auto IsIt = [&](const Value &Held) { return Held.Number == Status; };
    if (IsIt(Path->Result) || llvm::any_of(Path->Registers, IsIt))
      return false;
    for (const ObjectEntry &Holder : Path->Objects)
      if (llvm::any_of(Holder.Shared->Holds.Cells,
                       [&](const Cell &Held) { return IsIt(Held.Held); }) ||
          llvm::any_of(
              Holder.Shared->Holds.Indexed,
              [&](const IndexedCell &Held) { return IsIt(Held.Held); }))
        return false;
    // It was lost from sight rather than dropped when its holder was forgotten.
    bool IsDropped = Each.OverwrittenAt ||
                     Here.Step->Does != ir::Op::EndStatement ||
                     Each.Call.In == Here.In;
    bool IsExcused = Path->isFailing() || Path->IsAborting ||
                     Path->IsUnwinding || Here.function().HasErrors ||
                     !IsDropped;
    Outcome Is = Each.OverwrittenAt ? Outcome::Overwritten : Outcome::NeverRead;
    Shared.tell(&Observer::statusEnded,
                {event(Each.Call), IsExcused ? Outcome::Read : Is,
                 Each.OverwrittenAt ? Each.OverwrittenAt : Here});
    return true;
  });
}

void Walker::fail(SymbolId Status) {
  bool IsOneCall = Table[Status].Is == Symbol::Kind::Status;
  const api::Function *Api =
      IsOneCall ? apiAt(Linked, Table[Status].Made) : nullptr;
  if (Api && Api->IsQuery)
    return;
  Path->SinceFailure = std::max<uint32_t>(Path->SinceFailure, 1);
  Path->Discarded.clear();
  bool MayBeAny = !IsOneCall || (Api && Api->Does == api::Effect::LastError);
  llvm::SmallVector<std::pair<SymbolId, Life>> Affected;
  for (const ObjectEntry &Each : Path->Objects) {
    SymbolId Own = Each.Shared->Status;
    if (Own == Status)
      Affected.emplace_back(Each.Id, Life::Failed);
    else if (MayBeAny && Own != 0 && Each.Shared->Is == Life::Live &&
             memory().isTracked(Each.Id) &&
             Path->Known.truth(Table, Table.number(Own)) != false)
      Affected.emplace_back(Each.Id, Life::Unknown);
  }
  for (auto [Id, Is] : Affected)
    memory().edit(Id).Is = Is;
}

bool Walker::noteCudaCall(bool IsCleanUp) {
  Path->LastActivity = Steps;
  if (IsCleanUp)
    return true;
  for (Loss &Each : Path->Losses)
    Each.IsSettled = true;
  if (!Path->isFailing() || Path->SinceFailure++ <= MaxCallsAfterFailure)
    return true;
  settleLosses(FateEvent::Fate::Survived);
  return false;
}

void Walker::flushDiscarded() {
  for (const Point &Each : Path->Discarded)
    Shared.tell(&Observer::statusEnded, {event(Each), Outcome::Discarded});
  Path->Discarded.clear();
}

void Walker::collectLastError() {
  Path->Discarded.clear();
  endLaunches(true);
}

void Walker::endLaunches(bool IsCollected) {
  for (const Point &Each : Path->UncheckedLaunches)
    Shared.tell(&Observer::launchEnded, {event(Each), IsCollected});
  Path->UncheckedLaunches.clear();
}

} // namespace memlint::analysis
