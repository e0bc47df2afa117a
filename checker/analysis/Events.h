// What a walk tells the checks. An event is valid only during the call that
// delivers it, apart from its Points, Places and IR pointers.

#ifndef MEMLINT_ANALYSIS_EVENTS_H
#define MEMLINT_ANALYSIS_EVENTS_H

#include "analysis/State.h"

namespace memlint::analysis {

/// A pointer, with all that the path knows about it.
struct Pointer {
  Value Held;
  /// As the copy functions see it: the alias of mapped memory is on the device.
  api::Space Lives = api::Space::Unknown;
  Origin Comes;
  /// Null when nothing has happened to the object.
  const Object *Target = nullptr;
  const ir::Global *Global = nullptr;
  /// The size of the whole object.
  std::optional<Value> Bytes;
  /// Null for a load or store.
  const ir::Argument *Argument = nullptr;
  /// For an unknown pointer, where it came into view.
  Point Appeared;
  bool IsNull = false;
  /// It is the address of the pointer or container that was meant.
  bool IsMisaddressed = false;
  /// A symbol or array argument, which is on the device by definition.
  bool IsFixed = false;

  bool isHost() const {
    return Lives == api::Space::Pageable || Lives == api::Space::Pinned ||
           Lives == api::Space::Host;
  }
  bool isDevice() const { return Lives == api::Space::Device; }
  bool isReleased() const { return Target && Target->Is == Life::Released; }
  bool isUnset() const { return IsNull || Held.IsUndefined; }
  /// Whether it cannot be where a copy's kind puts it.
  bool contradicts(bool OnDevice) const {
    return !IsMisaddressed && (OnDevice ? isHost() : isDevice());
  }
};

/// Questions about the numbers on the current path.
class Numbers {
public:
  Numbers(Symbols &Table, const State &Path) : Table(&Table), Path(&Path) {}

  Range range(Linear Number) const { return Path->Known.range(*Table, Number); }
  std::optional<int64_t> constant(const Value &Number) const;
  Linear add(Linear Left, Linear Right, int64_t RightFactor = 1) const {
    return Table->add(Left, Right, RightFactor);
  }
  Linear multiply(Linear Left, Linear Right) const {
    return Table->multiply(Left, Right);
  }
  bool areEqual(Linear Left, Linear Right) const {
    return range(add(Left, Right, -1)) == Range::only(0);
  }
  /// Whether Size is more than Limit for any sizes other than zero.
  bool exceeds(Linear Size, Linear Limit) const;
  /// Whether the path has branched on a guess since the object was allocated.
  bool hasGuessedSince(const Object *Target) const {
    return Path->Guesses > (Target ? Target->Guesses : 0);
  }
  const State &state() const { return *Path; }

private:
  Symbols *Table;
  const State *Path;
};

struct Event {
  Point At;
  Numbers Path;
};

struct AllocationEvent : Event {
  const api::Function &Api;
  /// Where the new pointer goes, for allocators that do not return it.
  std::optional<Pointer> Out;
  std::optional<Value> Bytes;
  const ir::Argument *BytesArgument = nullptr;
  /// Out is the pointer itself and not its address.
  bool IsMisplaced = false;
};

struct ReleaseEvent : Event {
  const api::Function &Api;
  Pointer Released;
};

struct CopyEvent : Event {
  const api::Function &Api;
  Pointer To;
  Pointer From;
  std::optional<api::CopyKind> Kind;
  const ir::Argument *KindArgument = nullptr;
  bool IsAsync = false;

  bool saysToDevice() const {
    return Kind == api::CopyKind::HostToDevice ||
           Kind == api::CopyKind::DeviceToDevice;
  }
  bool saysFromDevice() const {
    return Kind == api::CopyKind::DeviceToHost ||
           Kind == api::CopyKind::DeviceToDevice;
  }
  bool hasDirection() const { return Kind && Kind != api::CopyKind::Default; }
  bool isContradictory() const {
    return hasDirection() && (To.contradicts(saysToDevice()) ||
                              From.contradicts(saysFromDevice()));
  }
};

/// The first use of either buffer after a contradictory copy.
struct SequelEvent : Event {
  Point Copy;
  bool OfDestination;
  enum class Use : uint8_t { Read, Overwritten, Released } How;
};

enum class Accessor : uint8_t {
  /// Host code, or a library function that runs there.
  Host,
  /// A kernel, seen from its launch.
  Launch,
  /// Device code, seen from inside.
  Device,
  /// `cudaMemset`, cuBLAS and the like, which need memory that the device can
  /// reach.
  DeviceApi,
  Copy,
  /// Prefetch, advise or attach.
  Hint,
  /// The pointer or handle is passed on, and perhaps never followed.
  Mention,
};

/// The bytes that an operation covers.
struct Extent {
  /// For rows, the width of one.
  Value Bytes;
  const ir::Argument *Argument = nullptr;
  std::optional<Value> Pitch;
  std::optional<Value> Rows;
};

struct AccessEvent : Event {
  Pointer Accessed;
  Accessor By;
  bool Writes = false;
  /// For copies, memsets and hints.
  std::optional<Extent> Covers;
  /// The size of one load or store.
  int64_t ElementSize = 0;
  /// For a launch: where the kernel does it, and the argument that bounds its
  /// index.
  Place InKernel;
  std::optional<Value> Bound;
  /// The pointer was found inside Accessed.Argument, and is not the argument.
  bool IsNested = false;
  /// Queued work that may use the same bytes.
  const Work *Race = nullptr;
  /// All queued work is in the stream of Race.
  bool IsOnlyStream = false;
  /// The launch with which the host takes turns in a loop.
  Point TakesTurnsWith;
};

struct SetEvent : Event {
  Value Filler;
  const ir::Argument &Argument;
};

/// The argument of a function that wants a symbol.
struct SymbolEvent : Event {
  const api::Function &Api;
  Pointer Given;
  /// What Given points to, if that is a pointer.
  std::optional<Pointer> Inner;
};

struct LeakEvent : Event {
  const Object &Lost;
  const Origin &Comes;
  enum class Cause : uint8_t {
    EndOfScope,
    Return,
    Jump,
    Exception,
    Overwritten,
    OwnerGone
  } Why;
  /// The variable that held it and has just gone out of scope.
  const ir::Local *Variable = nullptr;
  /// The statement that leaves the scope still used the memory.
  bool IsUsedOnExit = false;
  /// It was allocated into a by-value parameter, for a caller that never sees
  /// it.
  bool IsInParameter = false;
};

/// A pointer variable goes out of scope, and what it holds does not leak.
struct VariableExitEvent : Event {
  const ir::Local &Variable;
  bool IsNull;
};

/// What became of an allocation, or of its loss, when it did not simply leak.
struct FateEvent : Event {
  Point Owner;
  Point LostAt;
  enum class Fate : uint8_t {
    /// It escaped, or was still reachable when the walk ended.
    Kept,
    /// After the loss, `cudaDeviceReset` released it.
    Reset,
    /// After the loss, the process ended with an error.
    Aborted,
    /// After the loss, the program went on.
    Survived,
  } Is;
};

struct StatusEvent : Event {
  enum class Outcome : uint8_t {
    Read,
    Discarded,
    Overwritten,
    NeverRead,
    InAssert
  } Is;
  Point LostAt;
};

struct LaunchEvent : Event {
  /// Whether some code collects the launch's error, or might.
  bool IsCollected;
};

class Observer {
public:
  virtual ~Observer() = default;

  virtual void allocated(const AllocationEvent &) {}
  virtual void released(const ReleaseEvent &) {}
  virtual void copied(const CopyEvent &) {}
  virtual void usedAfterCopy(const SequelEvent &) {}
  virtual void accessed(const AccessEvent &) {}
  virtual void filled(const SetEvent &) {}
  virtual void namedSymbol(const SymbolEvent &) {}
  virtual void leaked(const LeakEvent &) {}
  virtual void variableEnded(const VariableExitEvent &) {}
  virtual void metFate(const FateEvent &) {}
  virtual void statusEnded(const StatusEvent &) {}
  virtual void launchEnded(const LaunchEvent &) {}
  /// The function was not walked in full.
  virtual void ranOutOfBudget(const LinkedFunction &) {}
};

} // namespace memlint::analysis

#endif
