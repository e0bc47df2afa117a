#include "checks/Check.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::checks {

using namespace analysis;

static void dropFixes(Finding &Found) {
  Found.Repair = {};
  for (Note &Each : Found.Notes)
    Each.Suggestion = {};
}

static const Fix &fixOf(const Finding &Found) {
  auto Suggesting = llvm::find_if(
      Found.Notes, [](const Note &Each) { return !Each.Suggestion.empty(); });
  return Suggesting != Found.Notes.end() ? Suggesting->Suggestion
                                         : Found.Repair;
}

Check::Check(const CheckContext &Context)
    : Context(Context), Words(Context.Linked, Context.Sources),
      Edits(Context.Sources, Words, option("cuda-memlint.CheckMacro")),
      HasPageableAccess(Context.Linked.QueriesPageableAccess ||
                        isOn("cuda-memlint.PageableMemoryAccess")) {}

Finding Check::finding(Point At, const llvm::Twine &Message,
                       std::vector<Note> Notes, Fix Repair) const {
  At = At.visible();
  return {Context.Name.str(), locate(At.place()), Message.str(),
          At.function().Name, std::move(Notes),   std::move(Repair)};
}

void Check::report(Point At, const llvm::Twine &Message,
                   std::vector<Note> Notes, Fix Repair) {
  report(finding(At, Message, std::move(Notes), std::move(Repair)));
}

void Check::report(Finding Found, std::optional<Location> Subject) {
  if (Found.Where.File.empty())
    return;
  llvm::erase_if(Found.Notes,
                 [](const Note &Each) { return Each.Where.File.empty(); });
  auto [First, IsNew] =
      Findings.try_emplace(Subject ? std::move(*Subject) : Found.Where, Found);
  if (!IsNew && fixOf(First->second) != fixOf(Found))
    dropFixes(First->second);
}

void Check::noteCorrectUse(Point At) {
  At = At.visible();
  CorrectUses.try_emplace(At.Step, At.place());
}

bool Check::mayServeOthers(Point At, const Pointer &Used) const {
  const ir::Function &Function = At.function();
  bool IsOwn = Used.IsFixed || Used.Global ||
               (Used.Comes.At && seenFrom(At.In, Used.Comes.At).In == At.In);
  bool IsShared = !Function.IsInternal || Function.Where.File != 0;
  return IsShared &&
         (Function.Where.File != 0 ? !Context.Linked.IsWholeProject
                                   : !Context.Linked.IsClosed) &&
         (!IsOwn || Function.IsInstantiation);
}

std::vector<Finding> Check::takeFindings() {
  finish();
  if (!Findings.empty())
    for (const auto &[Step, Where] : CorrectUses)
      if (auto Found = Findings.find(locate(Where)); Found != Findings.end())
        dropFixes(Found->second);
  std::vector<Finding> Taken;
  Taken.reserve(Findings.size());
  for (auto &[Where, Found] : Findings)
    Taken.push_back(std::move(Found));
  return Taken;
}

} // namespace memlint::checks
