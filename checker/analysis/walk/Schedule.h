// The paths of one run of a function. They advance in the order of the code, so
// that those which meet can merge.

#ifndef MEMLINT_ANALYSIS_WALK_SCHEDULE_H
#define MEMLINT_ANALYSIS_WALK_SCHEDULE_H

#include "analysis/walk/Machine.h"

#include <map>

namespace memlint::analysis {

/// The position of the next instruction, or Ended when the path has ended or
/// waits elsewhere.
using Next = uint32_t;
inline constexpr Next Ended = ir::None;

class Schedule {
public:
  Schedule(Machine &Walk, const Frame &In)
      : In(&In), Started(In.Caller ? Walk.now() : 0), Walk(Walk) {}

  /// Sends the path at hand to Target. It waits there unless it is the first.
  Next goTo(uint32_t Target);
  /// Lets another path wait at Target.
  void add(uint32_t Target, State &&Other) {
    Waiting[Target].push_back(std::move(Other));
  }
  /// The path at hand found no way out of the loop that ends at Exit.
  void stall(uint32_t Exit) {
    Stalled.try_emplace(Exit, std::move(*Walk.Path));
  }
  /// The path at hand has left the function.
  void finish() { wait(Finished, std::move(*Walk.Path)); }
  /// False when no path is left.
  bool takeNext(State &Taken, uint32_t &Position);

  const Frame *const In;
  /// When the function was entered; 0 for the root.
  const Tick Started;
  /// A loop made of `goto`: its turns so far, and the objects after the last.
  struct GotoLoop {
    unsigned Turns = 0;
    ObjectMap AfterLastTurn;
  };
  std::map<uint32_t, GotoLoop> GotoLoops;
  std::vector<State> Finished;

private:
  void wait(std::vector<State> &Others, State &&Arrived);

  Machine &Walk;
  std::map<uint32_t, std::vector<State>> Waiting;
  /// Paths that jumped back, by the jump and its target. They wait until the
  /// rest of their turn has caught up.
  std::map<std::pair<uint32_t, uint32_t>, std::vector<State>> Repeating;
  std::map<uint32_t, State> Stalled;
};

} // namespace memlint::analysis

#endif
