#include "compile/project/Context.h"

#include "compile/project/Paths.h"

#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace memlint::compile {
namespace {

/// A name by which a unit may be linked with another file.
struct Symbol {
  enum class Role : uint8_t { Needed, Offered, Variable };
  Role Is;
  /// The last two parts of the qualified name. Scope may be empty.
  StringRef Name;
  StringRef Scope;
  /// The header that declares it, or an empty string.
  StringRef Header;
  /// How far away the nearest definition of a needed function was found.
  std::optional<std::pair<int, int>> DefinedAt;
};

} // namespace

static StringRef takeLastPart(StringRef &Qualified) {
  StringRef Last = Qualified.substr(Qualified.rfind(':') + 1);
  Qualified = Qualified.drop_back(Last.size()).rtrim(':');
  return Last.ltrim('~');
}

static std::vector<Symbol> symbolsOf(const ir::Unit &Unit) {
  auto HeaderAt = [&](uint32_t File) {
    return File < Unit.Files.size() && File != 0 &&
                   !sourceLanguage(Unit.Files[File])
               ? StringRef(Unit.Files[File])
               : StringRef();
  };
  std::vector<Symbol> Symbols;
  auto Add = [&](Symbol::Role Is, StringRef Qualified, uint32_t DeclaredIn) {
    StringRef Name = takeLastPart(Qualified);
    // An operator is found through the class that it belongs to.
    if (Name.starts_with("operator"))
      Name = takeLastPart(Qualified);
    StringRef Scope = takeLastPart(Qualified);
    Symbols.push_back({Is, Name, Scope, HeaderAt(DeclaredIn)});
  };
  for (const ir::Function &Each : Unit.Functions) {
    if (Each.IsLibrary || Each.IsInternal || Each.IsMain)
      continue;
    if (!Each.isDefined())
      Add(Symbol::Role::Needed, Each.Name, Each.DeclaredIn);
    else if (!Each.IsInline && HeaderAt(Each.Where.File).empty())
      Add(Symbol::Role::Offered, Each.Name, Each.DeclaredIn);
  }
  for (const ir::Global &Each : Unit.Globals)
    if (!Each.IsInternal && !Each.IsConst && !Each.IsDefined)
      Add(Symbol::Role::Variable, Each.Name, Each.DeclaredIn);
  return Symbols;
}

bool definesMain(const ir::Unit &Unit) {
  return llvm::any_of(Unit.Functions, [](const ir::Function &Each) {
    return Each.IsMain && Each.isDefined();
  });
}

static bool isCounterpart(const NameUses &Other, const Symbol &Own) {
  bool Defines = Other.Defined.contains(Own.Name);
  if (Own.Is == Symbol::Role::Needed)
    return Defines &&
           (Own.Scope.empty() || Other.Mentioned.contains(Own.Scope));
  return !Defines && Other.Mentioned.contains(Own.Name);
}

static bool sharesTarget(const FileResult &File, const Command *Other) {
  return Other && llvm::any_of(Other->Targets, [&](StringRef Target) {
           return llvm::is_contained(File.Targets, Target);
         });
}

std::vector<Partner> findPartners(const FileResult &File, bool WantsCallers,
                                  const llvm::StringSet<> &Known,
                                  Inputs &Sources) {
  std::vector<Symbol> Symbols = symbolsOf(*File.Unit);
  if (!WantsCallers)
    llvm::erase_if(Symbols, [](const Symbol &Each) {
      return Each.Is == Symbol::Role::Offered;
    });
  if (Symbols.empty())
    return {};

  Tree &Project = Sources.Project;
  bool IsBuilt = Sources.commandFor(File.Path);
  std::vector<Partner> Partners;
  for (StringRef Other : Project.sourcesNear(File.Path)) {
    const Command *Listed = Sources.commandFor(Other);
    // What the build leaves out is no part of a program that it builds.
    if (Other == File.Path || (IsBuilt && !Listed) || Sources.excludes(Other))
      continue;
    std::pair<int, int> Away = distance(File.Path, Other);
    bool IsNeighbour = File.Targets.empty() ? Away == std::pair(1, 1)
                                            : sharesTarget(File, Listed);
    llvm::erase_if(Symbols, [&](const Symbol &Each) {
      return Each.DefinedAt && Each.DefinedAt < Away;
    });
    if (Symbols.empty())
      break;
    bool IsKnown = Known.contains(Other);
    bool IsCaller = false;
    auto Links = [&](Symbol &Each) {
      bool IsNeeded = Each.Is == Symbol::Role::Needed;
      if ((!IsNeeded && (IsKnown || (!IsNeighbour && Each.Header.empty()))) ||
          !isCounterpart(Project.names(Other), Each) ||
          (!WantsCallers && Project.outline(Other).DefinesMain))
        return false;
      if (!IsNeighbour && !Each.Header.empty() &&
          !Project.includeClosure(Other).contains(Each.Header))
        return false;
      if (IsNeeded)
        Each.DefinedAt = Away;
      IsCaller |= !IsNeeded;
      return true;
    };
    if (llvm::count_if(Symbols, Links) > 0 && !IsKnown)
      Partners.push_back({canonicalPath(Other), IsCaller});
  }
  return Partners;
}

std::string findIncluder(StringRef Path, Inputs &Sources) {
  for (StringRef Other : Sources.Project.sourcesNear(Path))
    if (Other != Path && !Sources.excludes(Other) &&
        Sources.Project.includeClosure(Other).contains(Path))
      return canonicalPath(Other);
  return "";
}

} // namespace memlint::compile
