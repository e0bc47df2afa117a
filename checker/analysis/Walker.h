// The path walk: runs one function with unknown arguments, entering its
// callees.
//
// Paths advance in the order of the code, so that those which meet can merge. A
// loop runs turn by turn while it is short and does something of interest; then
// its counters are forgotten and one general turn stands for the rest.
//
// The members are defined in one file for each topic.

#ifndef MEMLINT_ANALYSIS_WALKER_H
#define MEMLINT_ANALYSIS_WALKER_H

#include "analysis/Analysis.h"
#include "analysis/Memory.h"

namespace memlint::analysis {

class Walker {
public:
  /// With a summary to fill, the code runs on the device.
  Walker(Analysis &Shared, KernelSummary *Summary)
      : Shared(Shared), Linked(Shared.Linked), Summary(Summary) {}

  void walk(const LinkedFunction &Root);

private:
  /// One run of a function, for all the paths that one path turns into.
  struct Activation {
    const Frame *In;
    std::map<uint32_t, std::vector<State>> Waiting;
    /// Paths that jumped back, by the jump and its target. They wait until the
    /// rest of their turn has caught up.
    std::map<std::pair<uint32_t, uint32_t>, std::vector<State>> Returning;
    /// For each loop, a path that found no way out of it.
    std::map<uint32_t, State> Stalled;
    std::map<uint32_t, unsigned> GotoCounts;
    std::vector<State> Finished;
  };
  /// A call with its arguments evaluated.
  struct Invocation {
    const ir::Call &Made;
    const LinkedFunction *Callee;
    llvm::SmallVector<Value, 8> Arguments;

    const api::Function &api() const { return *Callee->Api; }
    /// The position of the argument with this role.
    std::optional<unsigned> find(api::Role Wanted) const;
    std::optional<Value> value(api::Role Wanted) const;
    const ir::Argument *argument(api::Role Wanted) const;
  };
  /// The position of the next instruction, or Ended when the path has ended or
  /// waits elsewhere.
  using Next = uint32_t;
  static constexpr Next Ended = ir::None;

  Memory memory() { return {*Path, Table, Linked}; }
  Event event() { return {Here, {Table, *Path}}; }
  Event event(Point At) { return {At, {Table, *Path}}; }
  uint32_t position() const { return Here.Step - Here.function().Code.data(); }

  // Walker.cpp
  /// False when the budget ran out.
  bool run(const Frame &In, State &&Start, std::vector<State> &Finished);
  bool takeNext(Activation &Running, State &Taken, uint32_t &Position);
  void runPath(Activation &Running, uint32_t Position);
  Next execute(Activation &Running);
  Next goTo(Activation &Running, uint32_t Target);
  void wait(std::vector<State> &Waiting, State &&Arrived);
  Next branch(Activation &Running);
  Next unwind(Activation &Running, uint32_t Target);
  Next finish(Activation &Running, Value Result);
  Linear truthOf(const Value &Tested);
  bool assume(Linear Tested, bool IsTrue);
  void clearRegisters(uint32_t First);
  Value evaluate(ir::Operand Source);
  void setResult(const Value &Result);

  // WalkArithmetic.cpp
  Value compute();
  Value computeFloating(ir::Arithmetic How, const Value &Left,
                        const Value &Right);
  Linear compare(ir::Arithmetic How, const Value &Left, const Value &Right);
  Linear addressNumber(const Value &Address);
  Value convert();
  Value literal();

  // WalkLoops.cpp
  Next testLoop(Activation &Running);
  bool isWorthAnotherTurn(LoopRun &Run);
  void widen(const ObjectMap &Before, bool CountsFromBefore);

  // WalkAccesses.cpp
  Pointer describe(Value Held, const ir::Argument *Argument = nullptr);
  void load();
  void store();
  void copyObject();
  void accessDirectly(const Value &Address, int64_t Size, bool Writes,
                      bool IsData = true);
  /// Tells the checks, and updates the object's history.
  void access(AccessEvent Access, bool IsData = true);
  void noteUse(SymbolId Id, bool Reads, bool Writes, bool IsData = true);
  void noteSequel(SymbolId Id, SequelEvent::Use How);
  void findRace(AccessEvent &Access, std::optional<Work> &Race);
  void adoptOrigin(const Value &Held, const Origin *Comes);

  // WalkCalls.cpp
  Next call(Activation &Running);
  bool shouldEnter(const Invocation &Call);
  /// Null when the callee ran out of budget and has to be skipped.
  std::optional<Next> enter(Activation &Running, const Invocation &Call);
  const Frame &frameFor(const LinkedFunction &Callee);
  void handOver(const Invocation &Call, const Frame &Callee);
  Value skip(const Invocation &Call);
  void borrow(const Invocation &Call);
  void giveAway(const Invocation &Call);
  void forgetUnseenEffects();
  Value unknownResult(const Invocation &Call);

  // WalkApi.cpp
  /// Empty when the path ends.
  std::optional<Value> callApi(const Invocation &Call);
  Value allocate(const Invocation &Call, const Value &Status);
  void release(const Invocation &Call);
  void reset();
  void reviveGraphMemory();
  Value locate(const Invocation &Call);
  void useByRoles(const Invocation &Call);
  void queueLibraryWork(const Invocation &Call);
  Queue queueOf(const Invocation &Call, api::Role Wanted);
  Queue queueOf(const Value &Handle, const ir::Argument *Argument);
  void writeOut(const Invocation &Call, const Value &Written);

  // WalkCopies.cpp
  Pointer resolveSymbol(const Invocation &Call, api::Role Wanted);
  Pointer copyEnd(const Invocation &Call, bool IsDestination);
  void copy(const Invocation &Call);
  void copy3D(const Invocation &Call);
  void finishCopy(const Invocation &Call, CopyEvent &Copy,
                  std::optional<Extent> ToCovers,
                  std::optional<Extent> FromCovers);
  void set(const Invocation &Call);
  void copyOnHost(const Invocation &Call);
  bool isMisaddressed(const Pointer &Given, const std::optional<Value> &Bytes,
                      bool WantsDevice);

  // WalkKernels.cpp
  void summarize(const Value &Address, int64_t Size, bool Writes);
  void launch(const Invocation &Call);
  /// `cudaLaunchKernel`. False when its kernel or arguments are not known.
  bool launchIndirectly(const Invocation &Call);
  void applyAccess(const Invocation &Call, const KernelAccess &Access,
                   Queue Stream);

  // WalkLifetimes.cpp
  void leave(uint32_t FirstLocal, ir::Exit How);
  using Leaving = llvm::SmallVector<std::pair<const ir::Local *, Value>>;
  void findLeaks(LeakEvent::Cause Why, const Leaving &Variables = {});
  void reportLeak(SymbolId Id, LeakEvent::Cause Why, const Leaving &Variables);
  void settleLosses(FateEvent::Fate Is);
  /// The root has returned, or the process exits.
  void endPath(bool IsFailure, bool IsEndOfProgram);

  // WalkStatuses.cpp
  Value newStatus();
  void receiveStatus(const Invocation &Call, const Value &Status,
                     bool WasFailing);
  void markRead(const Value &Used);
  void findUnreadStatuses();
  void fail(SymbolId Status);
  /// False when the path has ignored a failure for too long to be of interest.
  bool noteCudaCall(bool IsCleanUp);
  void flushDiscarded();
  void collectLastError();
  void endLaunches(bool IsCollected);

  Analysis &Shared;
  const Program &Linked;
  KernelSummary *Summary;
  Symbols Table;
  llvm::DenseMap<std::tuple<const Frame *, const ir::Instruction *, FunctionId>,
                 const Frame *>
      Frames;
  State *Path = nullptr;
  Point Here;
  Tick Steps = 0;
  Tick Budget = 0;
  /// Where the innermost callee's share of the budget ends.
  Tick Deadline = 0;
  bool HasLostPaths = false;
  /// The library functions that this walk has called.
  llvm::DenseSet<FunctionId> Asked;
  /// The call at hand repeats one, and may have to agree with its answer.
  bool IsAskedAgain = false;
};

} // namespace memlint::analysis

#endif
