#include "lint/UnmatchedNames.h"

#include "compile/project/Paths.h"
#include "compile/project/Tree.h"
#include "lint/ProjectFunctions.h"
#include "source/Git.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::lint {

using llvm::StringRef;

static StringRef lastPart(StringRef Qualified) {
  return Qualified.substr(Qualified.rfind(':') + 1);
}

/// Each name of the options, with its option.
static std::map<std::string, StringRef>
configuredNames(llvm::ArrayRef<Input> Inputs) {
  std::map<std::string, StringRef> Names;
  std::set<const checks::Settings *> Seen;
  for (const Input &Each : Inputs)
    if (!Each.IsContext && Seen.insert(Each.Configured).second)
      for (const auto &[Name, Kind] : namedFunctions(*Each.Configured))
        Names.emplace(Name, Kind->Names);
  return Names;
}

std::vector<report::Problem>
warnOfUnmatchedNames(llvm::ArrayRef<Input> Inputs,
                     const compile::Compilation &Compiled) {
  std::map<std::string, StringRef> Names = configuredNames(Inputs);
  if (Names.empty())
    return {};
  std::set<StringRef> Functions;
  llvm::StringSet<> Parsed;
  for (const Input &Each : Inputs) {
    Parsed.insert_range(Each.Unit->Files);
    for (const ir::Function &Function : Each.Unit->Functions)
      Functions.insert(Function.Name);
  }

  std::vector<std::string> Tops;
  if (!Compiled.IsWholeProject &&
      !enclosingRepository(Compiled.ProjectRoot).empty())
    Tops.push_back(Compiled.ProjectRoot);
  compile::Tree Project(std::move(Tops));
  auto MayBeElsewhere = [&](StringRef Name) {
    return llvm::any_of(Project.files(), [&](StringRef Path) {
      return compile::isCode(Path) && !Parsed.contains(Path) &&
             Project.names(Path).Mentioned.contains(lastPart(Name));
    });
  };

  std::vector<report::Problem> Warnings;
  for (const auto &[Name, Option] : Names) {
    if (Functions.contains(Name))
      continue;
    auto Namesake = llvm::find_if(Functions, [&](StringRef Other) {
      return lastPart(Other) == lastPart(Name);
    });
    bool HasNamesake = Namesake != Functions.end();
    bool LacksScope = HasNamesake && Namesake->ends_with("::" + Name);
    if (!LacksScope && MayBeElsewhere(Name))
      continue;
    Warnings.push_back(
        {.Message = (Option + ": '" + Name +
                     "' matches no function that the analysed code uses")
                        .str(),
         .Remedy = HasNamesake ? ("did you mean '" + *Namesake + "'?").str()
                               : "give qualified names without parameters, "
                                 "separated by semicolons",
         .IsAccepted = true});
  }
  return Warnings;
}

} // namespace memlint::lint
