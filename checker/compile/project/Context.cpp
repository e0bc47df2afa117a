#include "compile/project/Context.h"

#include "compile/project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace memlint::compile {
namespace {

/// What a unit needs of other files and offers them, by unqualified name.
struct Linkage {
  explicit Linkage(const ir::Unit &Unit);

  llvm::StringSet<> NeededFunctions;
  llvm::StringSet<> OfferedFunctions;
  /// Whoever names one of these may write to it.
  llvm::StringSet<> SharedVariables;
  bool HasMain = false;
};

} // namespace

/// How many of the nearest sources are searched.
static constexpr size_t MaxCandidates = 1000;

static StringRef unqualified(StringRef Name) {
  StringRef Last = Name.substr(Name.rfind(':') + 1).ltrim('~');
  // An operator is found through the class that it belongs to.
  if (Last.starts_with("operator") && Name.consume_back(("::" + Last).str()))
    return unqualified(Name);
  return Last;
}

Linkage::Linkage(const ir::Unit &Unit) {
  for (const ir::Function &Each : Unit.Functions)
    HasMain |= Each.IsMain && Each.isDefined();
  for (const ir::Function &Each : Unit.Functions) {
    if (Each.IsLibrary || Each.IsInternal || Each.IsMain)
      continue;
    if (!Each.isDefined())
      NeededFunctions.insert(unqualified(Each.Name));
    else if (!Each.IsInline)
      OfferedFunctions.insert(unqualified(Each.Name));
  }
  for (const ir::Global &Each : Unit.Globals)
    if (!Each.IsInternal && !Each.IsConst && !Each.IsDefined)
      SharedVariables.insert(unqualified(Each.Name));
  // The files that `main` calls into are the ones that could call back.
  if (HasMain)
    OfferedFunctions.clear();
}

static bool overlap(const llvm::StringSet<> &Few,
                    const llvm::StringSet<> &Many) {
  return llvm::any_of(Few.keys(),
                      [&](StringRef Name) { return Many.contains(Name); });
}

static bool completes(const NameUses &Other, const Linkage &Own) {
  return overlap(Own.NeededFunctions, Other.Defined) ||
         overlap(Own.SharedVariables, Other.Mentioned) ||
         llvm::any_of(Own.OfferedFunctions.keys(), [&](StringRef Name) {
           return Other.Mentioned.contains(Name) &&
                  !Other.Defined.contains(Name);
         });
}

static bool sharesTarget(const FileResult &File, const Command *Other) {
  return Other && llvm::any_of(Other->Targets, [&](StringRef Target) {
           return llvm::is_contained(File.Targets, Target);
         });
}

std::vector<std::string>
findPartners(const FileResult &File, llvm::ArrayRef<std::string> Included,
             Inputs &Sources, llvm::function_ref<bool(StringRef)> Loaded) {
  Linkage Own(*File.Unit);
  if (Own.NeededFunctions.empty() && Own.OfferedFunctions.empty() &&
      Own.SharedVariables.empty())
    return {};

  Tree &Project = Sources.Project;
  auto SharesHeader = [&](StringRef Other) {
    llvm::StringSet<> Closure = Project.includeClosure(Other);
    return !Closure.contains(File.Path) &&
           llvm::any_of(Included,
                        [&](StringRef Path) { return Closure.contains(Path); });
  };
  std::vector<std::string> Partners;
  for (StringRef Other : Project.sourcesNear(File.Path, MaxCandidates)) {
    const Command *Listed = Sources.commandFor(Other);
    // What the build leaves out is no part of a program that it builds.
    if (Loaded(Other) || Sources.excludes(Other) ||
        llvm::is_contained(Included, Other) ||
        (!Listed && Sources.commandFor(File.Path)))
      continue;
    bool IsRelated =
        sharesTarget(File, Listed) ||
        (File.Targets.empty() &&
         path::parent_path(Other) == path::parent_path(File.Path)) ||
        (Included.size() > 1 && SharesHeader(Other));
    if (IsRelated && !(Own.HasMain && Project.outline(Other).DefinesMain) &&
        completes(Project.names(Other), Own))
      Partners.push_back(resolvedPath(Other));
  }
  return Partners;
}

std::string findIncluder(StringRef Path, Inputs &Sources) {
  for (StringRef Other : Sources.Project.sourcesNear(Path, MaxCandidates))
    if (!Sources.excludes(Other) &&
        Sources.Project.includeClosure(Other).contains(Path))
      return resolvedPath(Other);
  return "";
}

} // namespace memlint::compile
