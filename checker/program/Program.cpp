#include "program/Program.h"

#include "program/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::program {

using Kind = ir::Operand::Kind;

static constexpr unsigned MaxWeighedDepth = 200;
/// `cudaDevAttrPageableMemoryAccess`, and its sibling for host page tables.
static constexpr int64_t PageableAccessAttributes[] = {88, 100};

namespace {

/// Gives one number to everything that shares a key. Two strong definitions of
/// a key mean that the units are not one program after all: each then keeps its
/// own, and declarations stay unresolved.
template <typename Linked> class SymbolTable {
public:
  explicit SymbolTable(std::vector<Linked> &All) : All(All) {}

  template <typename Entity>
  void count(const Entity &Declared, bool IsDefined) {
    if (IsDefined && !Declared.IsInternal && !Declared.IsInline)
      ++Definitions[Declared.Key];
  }

  template <typename Entity>
  uint32_t add(const Entity &Declared, bool IsDefined, const LinkedUnit &Unit) {
    uint32_t Id = All.size();
    if (!Declared.IsInternal && !Declared.Key.empty() &&
        !(IsDefined && Definitions.lookup(Declared.Key) > 1)) {
      std::string Key = Declared.Key;
      // Inline definitions are the same only if they come from the same text.
      if (IsDefined && Declared.IsInline && Declared.Where.isValid()) {
        auto [First, IsNew] = InlineFiles.try_emplace(
            Key, Unit.Source->Files[Declared.Where.File]);
        if (!IsNew && First->second != Unit.Source->Files[Declared.Where.File])
          Key += Unit.Source->Files[Declared.Where.File];
      }
      Id = Ids.try_emplace(Key, Id).first->second;
    }
    if (Id == All.size()) {
      All.push_back({&Declared, &Unit});
      Defined.push_back(IsDefined);
    } else if (IsDefined && !Defined[Id]) {
      All[Id] = {&Declared, &Unit};
      Defined[Id] = true;
    }
    return Id;
  }

private:
  std::vector<Linked> &All;
  std::vector<bool> Defined;
  llvm::StringMap<uint32_t> Ids;
  llvm::StringMap<unsigned> Definitions;
  llvm::StringMap<llvm::StringRef> InlineFiles;
};

} // namespace

api::Space LinkedGlobal::space() const {
  switch (Source->Lives) {
  case ir::Storage::Host:
    return api::Space::Pageable;
  case ir::Storage::Device:
  case ir::Storage::Constant:
    return api::Space::Symbol;
  case ir::Storage::Managed:
    return api::Space::Managed;
  case ir::Storage::Shared:
    break;
  }
  return api::Space::Unknown;
}

Program::Program(llvm::ArrayRef<const ir::Unit *> Sources, bool IsWholeProject,
                 const ProjectFunctions &Described)
    : IsWholeProject(IsWholeProject) {
  for (const ir::Unit *Each : Sources)
    Units.push_back({Each});
  link(Described);
  for (LinkedFunction &Each : Functions)
    if (Each.isDefined())
      findDirectReach(Each);
  for (const LinkedGlobal &Each : Globals)
    for (const ir::InitialValue &Cell : Each.Source->Initial) {
      if (Cell.Value.Is == Kind::Function)
        Functions[Each.Unit->Functions[Cell.Value.index()]].IsAddressTaken =
            true;
      else if (Cell.Value.Is == Kind::Global)
        Globals[Each.Unit->Globals[Cell.Value.index()]].IsWritten = true;
    }
  spreadReach();
  for (LinkedFunction &Each : Functions)
    weigh(Each, 0);
  bool CallsUnseen = llvm::any_of(Functions, [](const LinkedFunction &Each) {
    return Each.isUnseen() && Each.HasCallers &&
           Each.Source->RunsOn == ir::Side::Host && !Each.Source->IsInline;
  });
  IsClosed = IsWholeProject || (Main != ir::None && !CallsUnseen);
}

void Program::link(const ProjectFunctions &Described) {
  SymbolTable FunctionTable(Functions);
  SymbolTable GlobalTable(Globals);
  llvm::StringMap<uint32_t> FieldIds;
  for (const LinkedUnit &Unit : Units)
    for (const ir::Function &Each : Unit.Source->Functions)
      FunctionTable.count(Each, Each.isDefined());
  for (LinkedUnit &Unit : Units) {
    for (const ir::Function &Each : Unit.Source->Functions)
      Unit.Functions.push_back(FunctionTable.add(Each, Each.isDefined(), Unit));
    for (const ir::Global &Each : Unit.Source->Globals)
      Unit.Globals.push_back(GlobalTable.add(Each, Each.IsDefined, Unit));
    for (const ir::Field &Each : Unit.Source->Fields) {
      auto [Known, IsNew] =
          FieldIds.try_emplace(Each.Key, FieldIsInternal.size());
      if (IsNew)
        FieldIsInternal.push_back(Each.IsInternal);
      Unit.Fields.push_back(Known->second);
    }
  }
  for (size_t Index = 0, HostUnits = Units.size(); Index < HostUnits; ++Index)
    if (!Units[Index].Source->DeviceSide.empty())
      linkDeviceSide(Units[Index]);

  for (auto [Id, Each] : llvm::enumerate(Functions)) {
    const ir::Function &Source = *Each.Source;
    Each.Id = Id;
    if (auto Own = Described.find(Source.Name); Own != Described.end()) {
      Each.Api = &Own->second;
    } else if (!Source.isDefined() &&
               (Source.IsLibrary || Source.HasCLinkage)) {
      std::string Name = Source.Name;
      llvm::replace(Name, ' ', '-');
      Each.Api = api::findFunction(Name);
      Each.Library = api::libraryOf(Source.Name, Source.HasCLinkage);
    }
    if (Source.IsMain && Source.isDefined() && !Each.Unit->IsDeviceSide)
      Main = Id;
  }
}

// The device side shares its globals with the host side, and no functions.
void Program::linkDeviceSide(const LinkedUnit &Host) {
  LinkedUnit &Device = Units.emplace_back(LinkedUnit{
      .Source = &Host.Source->DeviceSide.front(), .IsDeviceSide = true});
  llvm::StringMap<uint32_t> HostIds;
  for (auto [Each, Id] : llvm::zip(Host.Source->Functions, Host.Functions))
    if (Each.RunsOn == ir::Side::Kernel)
      HostIds[Each.Key] = Id;
  for (auto [Each, Id] : llvm::zip(Host.Source->Globals, Host.Globals))
    HostIds[Each.Key] = Id;
  HostIds.erase("");
  for (const ir::Function &Each : Device.Source->Functions) {
    if (auto Twin = HostIds.find(Each.Key); Twin != HostIds.end() &&
                                            Each.RunsOn == ir::Side::Kernel &&
                                            Each.isDefined())
      Functions[Twin->second].DeviceVersion = Functions.size();
    Device.Functions.push_back(Functions.size());
    Functions.push_back({&Each, &Device});
  }
  for (const ir::Global &Each : Device.Source->Globals) {
    auto Twin = HostIds.find(Each.Key);
    Device.Globals.push_back(Twin != HostIds.end() ? Twin->second
                                                   : Globals.size());
    if (Twin == HostIds.end())
      Globals.push_back({&Each, &Device});
  }
}

const LinkedFunction *Program::callee(const LinkedFunction &Caller,
                                      const ir::Call &Made) const {
  return Made.Callee.Is == Kind::Function
             ? &Functions[Caller.Unit->Functions[Made.Callee.index()]]
             : nullptr;
}

bool Program::isUnchanging(const LinkedGlobal &Global) const {
  const ir::Global &Source = *Global.Source;
  return Source.IsConst ||
         (!Global.IsWritten && Source.Lives == ir::Storage::Host &&
          seesAllWriters(Global));
}

static bool mayKeep(const LinkedFunction &Callee, const ir::Call &Made) {
  using api::Effect;
  Effect Does = Callee.effect();
  if (Does == Effect::Release || Does == Effect::Reallocate ||
      Does == Effect::Reset || Does == Effect::Escape || Does == Effect::Fill)
    return true;
  bool Copies = Does == Effect::Copy || Does == Effect::HostCopy;
  return llvm::any_of(Made.Arguments, [&](const ir::Argument &Each) {
    bool MayHoldPointers = Each.Pointee == ir::TypeClass::Pointer ||
                           (Copies && Each.IsPointer &&
                            (Each.Pointee == ir::TypeClass::Record ||
                             Each.Pointee == ir::TypeClass::Void));
    return Each.IsCallable ||
           (MayHoldPointers && (Copies || Each.Value.Is != Kind::Local));
  });
}

void Program::noteLibraryCall(LinkedFunction &Caller,
                              const LinkedFunction &Callee,
                              const ir::Call &Made) {
  Reach &Reaches = Caller.Reaches;
  Reaches.Cuda |= Callee.usesDevice();
  Reaches.Unseen |= Callee.isUnseen() && !Callee.Source->IsNoReturn;
  Reaches.HostEffects |= Callee.Source->IsNoReturn;
  Reaches.Keeps |= mayKeep(Callee, Made);
  if (!Callee.Api)
    return;
  api::Effect Does = Callee.Api->Does;
  bool IsCuda = api::isCudaFamily(Callee.Api->Allocator) ||
                Callee.Api->Lives == api::Space::Device;
  Reaches.Cuda |= IsCuda;
  Reaches.CudaAllocation |= IsCuda && Does == api::Effect::Allocate;
  Reaches.HostEffects |=
      Does == api::Effect::Allocate || Does == api::Effect::Release;
  Reaches.LastError |= Does == api::Effect::LastError;
  RegistersHostMemory |= Does == api::Effect::Register;
  SelectsDevices |= (Does == api::Effect::SelectDevice &&
                     (Made.Arguments.size() != 1 ||
                      Made.Arguments[0].Value != ir::Operand::constant(0))) ||
                    (Does == api::Effect::Reset && !Made.Arguments.empty());
  SetsPointerMode |= Does == api::Effect::SetPointerMode;
  QueriesPageableAccess |=
      Does == api::Effect::QueryAttribute && Made.Arguments.empty();
  if (Does == api::Effect::QueryAttribute && Made.Arguments.size() > 1 &&
      Made.Arguments[1].Value.Is == Kind::Constant)
    QueriesPageableAccess |= llvm::is_contained(PageableAccessAttributes,
                                                Made.Arguments[1].Value.Number);
}

void Program::findDirectReach(LinkedFunction &Function) {
  Reach &Reaches = Function.Reaches;
  auto Use = [&](ir::Operand Used, bool OnlyReads) {
    if (Used.Is == Kind::Function) {
      FunctionId Id = Function.Unit->Functions[Used.index()];
      Functions[Id].IsAddressTaken = true;
      Function.Callees.push_back(Id);
    } else if (Used.Is == Kind::Global) {
      GlobalId Id = Function.Unit->Globals[Used.index()];
      Reaches.Symbols |= Globals[Id].Source->Lives != ir::Storage::Host;
      // A table of functions, such as a class's virtual methods.
      for (const ir::InitialValue &Cell : Globals[Id].Source->Initial)
        if (Cell.Value.Is == Kind::Function)
          Function.Callees.push_back(
              Globals[Id].Unit->Functions[Cell.Value.index()]);
      if (!OnlyReads && !Globals[Id].Source->IsConst) {
        Globals[Id].IsWritten = true;
        Reaches.WrittenGlobals.push_back(Id);
      }
    }
  };
  for (const ir::Instruction &Step : Function.Source->Code) {
    Use(Step.A, Step.Does == ir::Op::Load);
    Use(Step.B, Step.Does == ir::Op::Copy);
    Reaches.Unseen |= Step.Does == ir::Op::Forget;
    bool MovesPointers = Step.Does == ir::Op::Copy ||
                         (Step.Does == ir::Op::Store && Step.IsPointer);
    Reaches.Keeps |= MovesPointers && Step.A.Is != Kind::Local;
    Reaches.HostEffects |= Step.Does == ir::Op::Throw && Step.Extra != ir::None;
  }
  for (const ir::Call &Made : Function.Source->Calls) {
    for (const ir::Argument &Passed : Made.Arguments)
      Use(Passed.Value, false);
    Reaches.Cuda |= !Made.Launch.empty() || Made.ReturnsStatus;
    const LinkedFunction *Callee = callee(Function, Made);
    if (!Callee) {
      Reaches.Unseen = true;
      continue;
    }
    Functions[Callee->Id].HasCallers |=
        Callee != &Function && !Function.Unit->IsDeviceSide;
    if (Made.Launch.empty() && Callee->isDefined())
      Function.Callees.push_back(Callee->Id);
    else if (Made.Launch.empty())
      noteLibraryCall(Function, *Callee, Made);
  }
  llvm::sort(Function.Callees);
  Function.Callees.erase(llvm::unique(Function.Callees),
                         Function.Callees.end());
  llvm::sort(Reaches.WrittenGlobals);
  Reaches.WrittenGlobals.erase(llvm::unique(Reaches.WrittenGlobals),
                               Reaches.WrittenGlobals.end());
}

static bool absorb(Reach &Into, const Reach &From) {
  bool Grew = false;
  for (bool Reach::*Flag :
       {&Reach::Cuda, &Reach::CudaAllocation, &Reach::HostEffects,
        &Reach::LastError, &Reach::Keeps, &Reach::Unseen, &Reach::Symbols,
        &Reach::AnyGlobal})
    if (From.*Flag && !std::exchange(Into.*Flag, true))
      Grew = true;
  if (Into.AnyGlobal ||
      std::ranges::includes(Into.WrittenGlobals, From.WrittenGlobals))
    return Grew;
  std::vector<GlobalId> Both;
  std::ranges::set_union(Into.WrittenGlobals, From.WrittenGlobals,
                         std::back_inserter(Both));
  Into.AnyGlobal = Both.size() > limits::MaxWrittenGlobals;
  Into.WrittenGlobals = std::move(Both);
  return true;
}

void Program::spreadReach() {
  std::vector<std::vector<FunctionId>> Callers(Functions.size());
  std::deque<FunctionId> Changed;
  for (const LinkedFunction &Each : Functions) {
    for (FunctionId Callee : Each.Callees)
      Callers[Callee].push_back(Each.Id);
    Changed.push_back(Each.Id);
  }
  std::vector<bool> IsQueued(Functions.size(), true);
  for (; !Changed.empty(); Changed.pop_front()) {
    FunctionId Callee = Changed.front();
    IsQueued[Callee] = false;
    for (FunctionId Caller : Callers[Callee])
      if (absorb(Functions[Caller].Reaches, Functions[Callee].Reaches) &&
          !IsQueued[Caller]) {
        IsQueued[Caller] = true;
        Changed.push_back(Caller);
      }
  }
}

uint32_t Program::weigh(LinkedFunction &Function, unsigned Depth) {
  if (Function.Weight != 0 || !Function.isDefined())
    return Function.Weight;
  if (Depth > MaxWeighedDepth)
    return limits::MaxWeight;
  // Recursion finds this value, and so counts as heavy.
  Function.Weight = limits::MaxWeight;
  uint64_t Total = Function.Source->Code.size();
  for (const ir::Call &Made : Function.Source->Calls)
    if (const LinkedFunction *Callee = callee(Function, Made);
        Callee && Made.Launch.empty())
      Total += weigh(Functions[Callee->Id], Depth + 1);
  return Function.Weight = std::min<uint64_t>(Total, limits::MaxWeight);
}

} // namespace memlint::program
