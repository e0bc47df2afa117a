#include "program/Origins.h"

#include "program/Limits.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace memlint::program {
namespace {

using api::Effect;
using api::Role;
using api::Space;
using ir::Op;
using Kind = ir::Operand::Kind;
using NodeId = uint32_t;

/// The node that may hold anything.
constexpr NodeId Anything = 0;

constexpr uint8_t bit(Space Lives) {
  return 1U << static_cast<unsigned>(Lives);
}

/// A value, or the contents of a cell of memory.
struct Node {
  uint8_t Spaces = 0;
  /// It may also point to cells that are not listed.
  bool IsOpen = false;
  /// As a cell, its address has gone where the pass cannot follow.
  bool IsExposed = false;
  bool IsQueued = false;
  const Origin *Witness = nullptr;
  llvm::SmallVector<NodeId, 1> Cells;

  llvm::SmallVector<NodeId, 1> Copies;
  /// Addresses of its fields: the same spaces, other cells.
  llvm::SmallVector<NodeId, 0> Fields;
  llvm::SmallVector<NodeId, 0> LoadedInto;
  llvm::SmallVector<NodeId, 0> StoredFrom;
};

/// Whether the function asks for a device address, and compares two pointers.
bool comparesMappedAddresses(const Program &Linked,
                             const LinkedFunction &Function) {
  const ir::Function &Source = *Function.Source;
  if (llvm::none_of(Source.Calls, [&](const ir::Call &Made) {
        const LinkedFunction *Callee = Linked.callee(Function, Made);
        return Callee && Callee->effect() == Effect::MapToDevice;
      }))
    return false;
  std::vector<bool> HoldsPointer(Source.Registers);
  auto IsPointer = [&](ir::Operand Value) {
    return Value.Is == Kind::Register && HoldsPointer[Value.index()];
  };
  for (const ir::Instruction &Step : Source.Code) {
    if (Step.Does == Op::Compute && IsPointer(Step.A) && IsPointer(Step.B))
      return true;
    if (Step.Result != ir::None)
      HoldsPointer[Step.Result] = Step.IsPointer;
  }
  return false;
}

class Solver {
public:
  Solver(const Program &Linked, std::deque<Origin> &Sources)
      : Linked(Linked), Sources(Sources) {
    Nodes.push_back(
        {.Spaces = bit(Space::Unknown), .IsOpen = true, .IsExposed = true});
    FirstField = newNodes(Linked.FieldIsInternal.size());
    FirstGlobal = newNodes(Linked.Globals.size());
    for (const LinkedFunction &Each : Linked.Functions)
      FirstOfFunction.push_back(
          newNodes(Each.isDefined() ? Each.Source->Locals.size() + 1 : 0));
    for (auto [Index, IsInternal] : llvm::enumerate(Linked.FieldIsInternal))
      if (!IsInternal && !Linked.IsClosed)
        copy(Anything, FirstField + Index);
    for (auto [Index, Each] : llvm::enumerate(Linked.Globals))
      if (!Linked.seesAllWriters(Each) || !Each.Source->HasKnownStart ||
          !Each.Source->Initial.empty())
        copy(Anything, FirstGlobal + Index);
    for (const LinkedFunction &Each : Linked.Functions)
      if (Each.isDefined() && !Each.Unit->IsDeviceSide &&
          Each.Source->RunsOn != ir::Side::Kernel &&
          Each.Source->RunsOn != ir::Side::Device)
        constrain(Each);
    solve();
  }

  void collect(llvm::DenseMap<const void *, const Origin *> &Known) {
    llvm::DenseMap<std::pair<const Origin *, uint8_t>, const Origin *> Inferred;
    for (auto [Key, Id] : Questions) {
      const Node &Answer = Nodes[Id];
      bool IsHost =
          (Answer.Spaces & ~(bit(Space::Pageable) | bit(Space::Pinned))) == 0;
      if (!Answer.Witness ||
          (Answer.Spaces & (bit(Space::Unknown) | bit(Space::Symbol))) != 0 ||
          (!IsHost && !std::has_single_bit(Answer.Spaces)))
        continue;
      const Origin *&Shared = Inferred[{Answer.Witness, Answer.Spaces}];
      if (!Shared) {
        Origin Made = *Answer.Witness;
        Made.Lives =
            std::has_single_bit(Answer.Spaces) ? Made.Lives : Space::Host;
        Shared = &Sources.emplace_back(Made);
      }
      Known[Key] = Shared;
    }
  }

private:
  NodeId newNodes(size_t Count) {
    Nodes.resize(Nodes.size() + Count);
    return Nodes.size() - Count;
  }
  NodeId result(const LinkedFunction &Function) const {
    return FirstOfFunction[Function.Id];
  }
  NodeId local(const LinkedFunction &Function, uint32_t Index) const {
    return FirstOfFunction[Function.Id] + 1 + Index;
  }

  void touch(NodeId Id) {
    if (!std::exchange(Nodes[Id].IsQueued, true))
      Queue.push_back(Id);
  }

  NodeId pointerTo(NodeId Cell, Space Lives, Place Where,
                   llvm::StringRef Name) {
    NodeId Id = newNodes(1);
    Nodes[Id].Spaces = bit(Lives);
    Nodes[Id].Cells.push_back(Cell);
    Nodes[Id].Witness =
        &Sources.emplace_back(Origin{.Is = Origin::Kind::Inferred,
                                     .Lives = Lives,
                                     .Where = Where,
                                     .Name = Name});
    touch(Id);
    return Id;
  }

  void copy(NodeId From, NodeId To) {
    if (From == ir::None || From == To || !Edges.insert({From, To}).second)
      return;
    Nodes[From].Copies.push_back(To);
    flow(From, To);
  }

  void expose(NodeId Cell) {
    if (std::exchange(Nodes[Cell].IsExposed, true))
      return;
    copy(Anything, Cell);
    copy(Cell, Anything);
  }

  void flowSpaces(NodeId From, NodeId To) {
    if ((Nodes[From].Spaces & ~Nodes[To].Spaces) == 0)
      return;
    Nodes[To].Spaces |= Nodes[From].Spaces;
    if (!Nodes[To].Witness)
      Nodes[To].Witness = Nodes[From].Witness;
    touch(To);
  }

  void flow(NodeId From, NodeId To) {
    if (To != Anything) {
      flowSpaces(From, To);
      if (Nodes[From].IsOpen && !std::exchange(Nodes[To].IsOpen, true))
        touch(To);
    }
    for (NodeId Cell : Nodes[From].Cells) {
      Node &Target = Nodes[To];
      if (llvm::is_contained(Target.Cells, Cell))
        continue;
      if (To != Anything && Target.Cells.size() < limits::MaxOriginCells) {
        Target.Cells.push_back(Cell);
        touch(To);
        continue;
      }
      if (!std::exchange(Target.IsOpen, true))
        touch(To);
      if (!Nodes[Cell].IsExposed)
        Exposed.push_back(Cell);
    }
  }

  void solve() {
    while (!Queue.empty() || !Exposed.empty()) {
      if (Queue.empty()) {
        expose(Exposed.pop_back_val());
        continue;
      }
      NodeId Id = Queue.front();
      Queue.pop_front();
      Nodes[Id].IsQueued = false;
      llvm::SmallVector<NodeId> Cells(Nodes[Id].Cells.begin(),
                                      Nodes[Id].Cells.end());
      if (Nodes[Id].IsOpen)
        Cells.push_back(Anything);
      for (NodeId Cell : Cells) {
        for (NodeId Into : Nodes[Id].LoadedInto)
          copy(Cell, Into);
        for (NodeId From : Nodes[Id].StoredFrom)
          copy(From, Cell);
      }
      for (NodeId To : Nodes[Id].Copies)
        flow(Id, To);
      for (NodeId To : Nodes[Id].Fields)
        flowSpaces(Id, To);
    }
  }

  NodeId nodeOf(ir::Operand Value) {
    if (Value.Is == Kind::Register)
      return Registers[Value.index()];
    if (Value.Is == Kind::Local) {
      const ir::Local &Variable = Current->Source->Locals[Value.index()];
      NodeId &Address = LocalAddresses[Value.index()];
      if (Address == ir::None)
        Address = pointerTo(local(*Current, Value.index()), Space::Pageable,
                            Current->place(Variable.Where), Variable.Name);
      return Address;
    }
    if (Value.Is != Kind::Global)
      return ir::None;
    GlobalId Id = Current->Unit->Globals[Value.index()];
    auto [Known, IsNew] = GlobalAddresses.try_emplace(Id);
    if (IsNew) {
      const LinkedGlobal &Global = Linked.Globals[Id];
      Known->second = pointerTo(FirstGlobal + Id, Global.space(),
                                {Global.Unit->Source, Global.Source->Where},
                                Global.Source->Name);
    }
    return Known->second;
  }

  NodeId load(ir::Operand Address) {
    if (Address.Is == Kind::Local)
      return local(*Current, Address.index());
    NodeId From = nodeOf(Address);
    if (From == ir::None)
      return Anything;
    NodeId Into = newNodes(1);
    Nodes[From].LoadedInto.push_back(Into);
    touch(From);
    return Into;
  }

  void store(ir::Operand Address, NodeId Value) {
    if (Value == ir::None)
      return;
    NodeId To = Address.Is == Kind::Local ? ir::None : nodeOf(Address);
    if (To == ir::None) {
      copy(Value, Address.Is == Kind::Local ? local(*Current, Address.index())
                                            : Anything);
      return;
    }
    Nodes[To].StoredFrom.push_back(Value);
    touch(To);
  }

  /// A pointer made from a number may be anything; only null is nothing.
  NodeId pointerOf(ir::Operand Value) {
    NodeId Id = nodeOf(Value);
    return Id == ir::None && Value.Is == Kind::Register ? Anything : Id;
  }

  NodeId libraryCall(const ir::Instruction &Step, const ir::Call &Made,
                     const LinkedFunction &Callee) {
    const api::Function *Api = Callee.Api;
    auto Passed = [&](Role Wanted) {
      std::optional<unsigned> Index = Api->position(Wanted);
      return Index && *Index < Made.Arguments.size()
                 ? Made.Arguments[*Index].Value
                 : ir::Operand();
    };
    if (Api && !(Api->Lives == Space::Pinned && EquatesMappedAddresses) &&
        Api->Lives != Space::Unknown && Api->Lives != Space::Handle) {
      NodeId Fresh = pointerTo(newNodes(1), Api->Lives,
                               Current->place(Step.Where), Callee.Source->Name);
      // Old storage under a new name: its elements are not followed.
      if (ir::Operand Old = Passed(Role::Pointer)) {
        store(Old, Anything);
        copy(Anything, Nodes[Fresh].Cells.front());
      }
      if (ir::Operand Out = Passed(Role::Out))
        store(Out, Fresh);
      return Fresh;
    }
    if (Api && (Api->Does == Effect::Release || Api->Does == Effect::HostSet))
      return Anything;
    bool Keeps = Callee.effect() == Effect::Escape ||
                 Callee.effect() == Effect::CallBack;
    for (const ir::Argument &Each : Made.Arguments) {
      if (Keeps || Each.IsCallable)
        copy(nodeOf(Each.Value), Anything);
      else if (Each.IsPointer && !Each.IsReadOnly)
        store(Each.Value, Anything);
    }
    return Anything;
  }

  NodeId call(const ir::Instruction &Step) {
    const ir::Call &Made = Current->Source->Calls[Step.Extra];
    const LinkedFunction *Callee = Linked.callee(*Current, Made);
    if (!Made.Launch.empty())
      return ir::None;
    if (Callee && !Callee->isDefined() && !Callee->isUnseen())
      return libraryCall(Step, Made, *Callee);
    bool IsKnown = Callee && Callee->isDefined();
    for (auto [Index, Each] : llvm::enumerate(Made.Arguments)) {
      bool IsDeclared = IsKnown && Index < Callee->Source->Parameters.size();
      copy(IsDeclared && Callee->Source->Parameters[Index].IsPointer
               ? pointerOf(Each.Value)
               : nodeOf(Each.Value),
           IsDeclared ? local(*Callee, Index) : Anything);
    }
    return IsKnown ? result(*Callee) : Anything;
  }

  NodeId field(const ir::Instruction &Step) {
    NodeId Record = pointerOf(Step.A);
    if (Step.Extra == ir::None)
      return Record;
    NodeId Address = newNodes(1);
    Nodes[Address].Cells.push_back(FirstField +
                                   Current->Unit->Fields[Step.Extra]);
    touch(Address);
    if (Record != ir::None) {
      Nodes[Record].Fields.push_back(Address);
      touch(Record);
    }
    return Address;
  }

  /// The node for the instruction's result; ir::None for a number.
  NodeId constrain(const ir::Instruction &Step) {
    switch (Step.Does) {
    case Op::Move: {
      NodeId Merged = Moved[Step.Result] == ir::None
                          ? Moved[Step.Result] = newNodes(1)
                          : Moved[Step.Result];
      copy(pointerOf(Step.A), Merged);
      return Merged;
    }
    case Op::Text:
      return pointerTo(Anything, Space::Pageable, Current->place(Step.Where),
                       "");
    case Op::Load:
      return Step.IsPointer ? load(Step.A) : ir::None;
    case Op::Store:
      if (Step.IsPointer)
        store(Step.A, pointerOf(Step.B));
      return ir::None;
    case Op::Copy:
      store(Step.A, load(Step.B));
      return ir::None;
    case Op::Field:
      return field(Step);
    case Op::Index:
      return pointerOf(Step.A);
    case Op::Call:
      return call(Step);
    case Op::Return:
      copy(pointerOf(Step.A), result(*Current));
      return ir::None;
    case Op::Forget:
      copy(nodeOf(Step.A), Anything);
      return ir::None;
    case Op::EndStatement:
      std::fill(Moved.begin() + std::min<size_t>(Step.Extra, Moved.size()),
                Moved.end(), ir::None);
      return ir::None;
    default:
      return ir::None;
    }
  }

  void constrain(const LinkedFunction &Function) {
    const ir::Function &Source = *Function.Source;
    Current = &Function;
    Registers.assign(Source.Registers, ir::None);
    Moved.assign(Source.Registers, ir::None);
    LocalAddresses.assign(Source.Locals.size(), ir::None);
    bool HasUnseenCallers = Function.IsAddressTaken || !Function.HasCallers ||
                            (!Linked.IsClosed && !Source.IsInternal);
    if (HasUnseenCallers)
      copy(result(Function), Anything);
    for (auto [Index, Parameter] : llvm::enumerate(Source.Parameters)) {
      if (HasUnseenCallers || !Parameter.IsPointer)
        copy(Anything, local(Function, Index));
      else
        Questions.emplace_back(&Parameter, local(Function, Index));
    }
    for (const ir::Instruction &Step : Source.Code) {
      NodeId Result = constrain(Step);
      if (Step.Result != ir::None)
        Registers[Step.Result] = Result;
      // The walk knows a local better than this pass does.
      if (Result != ir::None && Step.IsPointer && Step.A.Is != Kind::Local &&
          !Source.IsLibrary)
        Questions.emplace_back(&Step, Result);
    }
  }

  const Program &Linked;
  std::deque<Origin> &Sources;
  std::vector<Node> Nodes;
  llvm::DenseSet<std::pair<NodeId, NodeId>> Edges;
  std::deque<NodeId> Queue;
  llvm::SmallVector<NodeId> Exposed;
  std::vector<std::pair<const void *, NodeId>> Questions;
  NodeId FirstField = 0;
  NodeId FirstGlobal = 0;
  std::vector<NodeId> FirstOfFunction;
  llvm::DenseMap<GlobalId, NodeId> GlobalAddresses;

  /// Pinned memory may then rightly stand where device memory would.
  bool EquatesMappedAddresses =
      llvm::any_of(Linked.Functions, [this](const LinkedFunction &Each) {
        return comparesMappedAddresses(Linked, Each);
      });

  const LinkedFunction *Current = nullptr;
  std::vector<NodeId> Registers;
  /// Registers that several branches assign.
  std::vector<NodeId> Moved;
  std::vector<NodeId> LocalAddresses;
};

} // namespace

Origins::Origins(const Program &Linked) {
  Solver(Linked, Sources).collect(Known);
}

} // namespace memlint::program
