// The part of Program that runs the constructors of globals before `main`, and
// their destructors after it.

#include "api/Library.h"
#include "program/Program.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::program {

/// A function that calls the functions First to Last - 1 of its unit.
static ir::Function callAll(llvm::StringRef Name, uint32_t First,
                            uint32_t Last) {
  ir::Function Caller{.Name = Name.str(),
                      .IsInternal = true,
                      .IsLibrary = true,
                      .Registers = 1};
  for (uint32_t Index = First; Index < Last; ++Index) {
    Caller.Code.push_back(
        {.Does = ir::Op::Call, .Result = 0, .Extra = Index - First});
    Caller.Calls.push_back({.Callee = ir::Operand::function(Index)});
  }
  Caller.Code.push_back({.Does = ir::Op::Return});
  Caller.Code.push_back({.Does = ir::Op::Stop});
  return Caller;
}

void Program::linkStartup() {
  if (Main == ir::None)
    return;
  std::vector<FunctionId> Constructors;
  std::vector<FunctionId> Destructors;
  for (const LinkedGlobal &Each : Globals) {
    if (Each.Unit->IsDeviceSide)
      continue;
    if (Each.Source->Constructor != ir::None)
      Constructors.push_back(Each.Unit->Functions[Each.Source->Constructor]);
    if (Each.Source->Destructor != ir::None)
      Destructors.push_back(Each.Unit->Functions[Each.Source->Destructor]);
  }
  // A unit numbers them in the order of the definitions. Among units, C++
  // leaves the order open; that of `main` goes last, as it uses the others.
  auto Order = [&](FunctionId Id) {
    return std::pair(Functions[Id].Unit == Functions[Main].Unit, Id);
  };
  std::ranges::sort(Constructors, std::less(), Order);
  std::ranges::sort(Destructors, std::greater(), Order);

  LinkedUnit &Unit = Units.emplace_back(LinkedUnit{&Startup, Constructors});
  llvm::append_range(Unit.Functions, Destructors);
  Startup.Functions = {
      callAll(api::intrinsic::ConstructGlobals, 0, Constructors.size()),
      callAll(api::intrinsic::DestroyGlobals, Constructors.size(),
              Unit.Functions.size())};
  for (FunctionId Id : Functions[Main].Unit->Functions)
    for (const ir::Function &Body : Startup.Functions)
      if (Functions[Id].Source->Name == Body.Name)
        Functions[Id] = {&Body, &Unit, Id};
}

} // namespace memlint::program
