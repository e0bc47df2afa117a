#include "analysis/walk/Schedule.h"

#include "analysis/memory/Join.h"
#include "program/Limits.h"

namespace memlint::analysis {

bool Schedule::takeNext(State &Taken, uint32_t &Position) {
  auto First = [&] {
    return Waiting.empty() ? ir::None : Waiting.begin()->first;
  };
  if (auto Back = Repeating.begin();
      Back != Repeating.end() && Back->first.first < First()) {
    for (State &Each : Back->second)
      wait(Waiting[Back->first.second], std::move(Each));
    Repeating.erase(Back);
  }
  // A loop that no path could leave is left anyway, or all that follows is
  // lost.
  while (!Stalled.empty() && Stalled.begin()->first <= First()) {
    auto Loop = Stalled.extract(Stalled.begin());
    if (First() > Loop.key() + 1 &&
        (Repeating.empty() || Repeating.begin()->first.first >= Loop.key()))
      Waiting[Loop.key()].push_back(std::move(Loop.mapped()));
  }
  if (Waiting.empty())
    return false;
  auto Earliest = Waiting.begin();
  Position = Earliest->first;
  Taken = std::move(Earliest->second.front());
  Earliest->second.erase(Earliest->second.begin());
  if (Earliest->second.empty())
    Waiting.erase(Earliest);
  return true;
}

void Schedule::wait(std::vector<State> &Others, State &&Arrived) {
  size_t MaxPaths =
      Walk.Effort.isHalfSpent() ? limits::FewerPaths : limits::MaxPaths;
  if (Walk.isOnDevice() || Walk.Effort.isSpent())
    MaxPaths = limits::FewestPaths;
  Walk.Effort.spend(Others.size() *
                    (1 + (Arrived.Objects.size() / limits::ObjectsPerStep)));
  if (!addPath(Walk, Others, std::move(Arrived), MaxPaths))
    Walk.cut(Limit::Paths, *Walk.Here.visible().In->Function);
}

Next Schedule::goTo(uint32_t Target) {
  while (!Walk.Path->Loops.empty() && Walk.Path->Loops.back().In == In &&
         (Target < Walk.Path->Loops.back().Loop->Begin ||
          Target >= Walk.Path->Loops.back().Loop->End))
    Walk.Path->Loops.pop_back();
  uint32_t From = Walk.position();
  uint32_t Horizon = std::max(From, Target);
  bool IsFirst =
      (Waiting.empty() || Horizon < Waiting.begin()->first) &&
      (Repeating.empty() || Horizon < Repeating.begin()->first.first) &&
      (Stalled.empty() || Horizon < Stalled.begin()->first);
  if (IsFirst)
    return Target;
  wait(Target <= From ? Repeating[{From, Target}] : Waiting[Target],
       std::move(*Walk.Path));
  return Ended;
}

} // namespace memlint::analysis
