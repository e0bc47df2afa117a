#include "diagnose/fix/Keepers.h"

namespace memlint::diagnose {

using api::Library;
using program::LinkedFunction;

/// Whether the step calls a function of the library with such a word in its
/// name. NVIDIA's libraries name their functions alike.
static bool calls(const ControlFlow &Flow, Step At, Library Of,
                  std::initializer_list<llvm::StringRef> Words) {
  const LinkedFunction *Callee = Flow.callee(At);
  return Callee && !Callee->isDefined() && Callee->Library == Of &&
         llvm::any_of(Words, [&](llvm::StringRef Word) {
           return llvm::StringRef(Callee->Source->Name).contains(Word);
         });
}

static bool buildsGraph(const ControlFlow &Flow, Step At) {
  return calls(Flow, At, Library::Cuda,
               {"BeginCapture", "GraphAdd", "NodeSetParams"});
}
static bool destroysGraph(const ControlFlow &Flow, Step At) {
  return calls(Flow, At, Library::Cuda, {"GraphExecDestroy"});
}

static bool bindsTexture(const ControlFlow &Flow, Step At) {
  return calls(Flow, At, Library::Cuda,
               {"CreateTextureObject", "CreateSurfaceObject", "ObjectCreate",
                "BindTexture", "BindSurface", "TexRefSet"});
}
static bool unbindsTexture(const ControlFlow &Flow, Step At) {
  return calls(Flow, At, Library::Cuda,
               {"DestroyTextureObject", "DestroySurfaceObject", "ObjectDestroy",
                "UnbindTexture"});
}

static bool fillsHandle(const ControlFlow &Flow, Step At) {
  return calls(Flow, At, Library::DeviceLibrary, {"Set", "Create", "Regist"}) &&
         !calls(Flow, At, Library::DeviceLibrary, {"SetMatrix", "SetVector"});
}
static bool destroysHandle(const ControlFlow &Flow, Step At) {
  return calls(Flow, At, Library::DeviceLibrary, {"Destroy"});
}

static bool storesOnDevice(const ControlFlow &, Step At) {
  return At.function().RunsOn == ir::Side::Kernel &&
         At->Does == ir::Op::Store && At->IsPointer &&
         At->A.Is != ir::Operand::Kind::Local;
}
static bool never(const ControlFlow &, Step) { return false; }

Keepers::Keepers(const ControlFlow &Flow, const Builds &Files)
    : Flow(Flow), Files(Files), Kinds{{buildsGraph, destroysGraph, false},
                                      {bindsTexture, unbindsTexture, false},
                                      {fillsHandle, destroysHandle, true},
                                      {storesOnDevice, never, true}} {
  for (Kind &Each : Kinds) {
    Each.Taking = Flow.reaching([&](Step At) { return Each.Takes(Flow, At); });
    Each.Dropping =
        Flow.reaching([&](Step At) { return Each.Drops(Flow, At); });
  }
}

bool Keepers::mayKeep(Step At, const Evidence &Memory) const {
  auto IsWork = [&](Step Each) {
    const LinkedFunction *Callee = Flow.callee(Each);
    return Each.call() && !Flow.does(Each, api::Effect::Release) &&
           (!Callee || !Each.call()->Launch.empty() || Callee->isUnseen() ||
            Callee->Reaches.Cuda || Callee->Library == Library::DeviceLibrary ||
            Flow.does(Each, api::Effect::Launch));
  };
  if (At.function().IsMain && !IsWork(At) && !Flow.anyAfter(At, IsWork))
    return false;

  bool HoldsData = !api::isHandleFamily(Memory.Allocator) ||
                   Memory.Allocator == api::Family::Array ||
                   Memory.Allocator == api::Family::MipmappedArray;
  const Directives &File = Files.directivesOf(At.place().path());
  for (const Kind &Keeper : Kinds) {
    auto Drops = [&](Step Each) {
      return Keeper.Drops(Flow, Each) || Flow.callsAny(Each, Keeper.Dropping);
    };
    for (Step Call : stepsOf(*At.In)) {
      if (!Call.call() || Drops(Call) ||
          (!Keeper.Takes(Flow, Call) && !Flow.callsAny(Call, Keeper.Taking)) ||
          (Keeper.IsDirect
               ? !mentions(File.tokens(Call->Where.Begin, Call->Where.End),
                           Memory.Name)
               : !HoldsData))
        continue;
      bool IsStillKept = false;
      Flow.walkAfter(Call, [&](Step Each) {
        IsStillKept |= Each == At;
        return !Drops(Each);
      });
      if (IsStillKept)
        return true;
    }
  }
  return false;
}

} // namespace memlint::diagnose
