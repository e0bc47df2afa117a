#include "frontend/Configurations.h"

#include "api/Function.h"
#include "source/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <set>

namespace memlint::frontend {

static bool isCudaName(llvm::StringRef Name) {
  return api::libraryOf(Name, true) == api::Library::Cuda ||
         Name.starts_with("CUDA_") || Name == "CUresult";
}

static bool handlesMemory(const RawToken &Word) {
  const api::Function *Row = api::findFunction(Word.Text);
  return Row ? Row->Does == api::Effect::Allocate ||
                   Row->Does == api::Effect::Release
             : Word.Text == "new" || Word.Text == "delete";
}

/// Whether the first folder or the stem of the included path is one of these.
static bool includes(const Directive &Line,
                     llvm::ArrayRef<llvm::StringRef> Names) {
  if (Line.Keyword != "include" || Line.Operands.empty())
    return false;
  llvm::StringRef Path = Line.Operands[Line.Operands.size() > 1 ? 1 : 0].Text;
  return llvm::is_contained(Names, Path.ltrim('"').take_until([](char C) {
    return C == '.' || C == '/';
  }));
}

/// Whether some build takes other code in the place of a CUDA header.
static bool replacesHeader(const Directives &File, const Directive &Line) {
  const Branch *Around = File.branchAt(Line.Begin);
  if (!Around || Around->IsNeverTaken)
    return false;
  if (includes(Line, {"hip"}))
    return true;
  auto IsCuda = [](const Directive &Each) {
    return includes(Each, {"cuda", "cuda_runtime", "cuda_runtime_api"});
  };
  if (!IsCuda(Line))
    return false;
  for (const Branch *Other = Around->First; Other; Other = Other->Next) {
    llvm::ArrayRef<Directive> Inside = File.between(Other->Begin, Other->End);
    if (llvm::none_of(Inside, IsCuda) &&
        llvm::any_of(Inside, [](const Directive &Each) {
          return Each.Keyword == "include";
        }))
      return true;
  }
  // A stand-in for the header declares the calls that the project makes.
  for (const Branch *Other = Around->First; Other; Other = Other->Next)
    if (llvm::none_of(File.between(Other->Begin, Other->End), IsCuda) &&
        llvm::any_of(
            File.tokens(Other->Begin, Other->End), [](const RawToken &Each) {
              return isCudaName(Each.Text) && api::findFunction(Each.Text);
            }))
      return true;
  return false;
}

ir::Configurations findConfigurations(llvm::ArrayRef<llvm::StringRef> Texts) {
  ir::Configurations Found;
  std::set<std::string> Mapped;
  std::set<std::string> MemoryMacros;
  for (llvm::StringRef Text : Texts) {
    if (!Text.contains("cu") && !Text.contains("hip"))
      continue;
    Directives File(Text);
    for (const Directive &Line : File.all()) {
      Found.HasOtherBackend |= replacesHeader(File, Line);
      llvm::StringRef Name = Line.defined();
      const Branch *Around = Name.empty() ? nullptr : File.branchAt(Line.Begin);
      if (!Around || Around->IsNeverTaken)
        continue;
      llvm::ArrayRef<RawToken> Body = Line.Operands.drop_front();
      bool IsFunction = api::findFunction(Name) != nullptr;
      if (!IsFunction && llvm::any_of(Body, handlesMemory))
        MemoryMacros.insert(Name.str());
      // One CUDA name for another only bridges two versions of the toolkit.
      if (!isCudaName(Name) || llvm::any_of(Body, [](const RawToken &Each) {
            return isCudaName(Each.Text);
          }))
        continue;
      Mapped.insert(Name.str());
      Found.HasOtherBackend |= IsFunction;
    }
  }
  if (Found.HasOtherBackend)
    Found.MappedNames.assign(Mapped.begin(), Mapped.end());
  Found.MemoryMacros.assign(MemoryMacros.begin(), MemoryMacros.end());
  return Found;
}

} // namespace memlint::frontend
