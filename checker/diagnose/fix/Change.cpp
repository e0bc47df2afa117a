#include "diagnose/fix/Change.h"

namespace memlint::diagnose {

StatementRef statementAt(const program::LinkedFunction &In,
                         const ir::Site &Where) {
  for (const ir::Statement &Each : llvm::reverse(In.Source->Statements))
    if (Each.Where.contains(Where))
      return {&In, &Each};
  return {};
}

StatementRef statementOfCall(Step Call) {
  StatementRef Whole = statementAt(Call);
  return Whole && Call->Where.Exact && Whole->Call == Call->Where
             ? Whole
             : StatementRef();
}

void Change::restOn(const program::Origin &Comes, llvm::StringRef Name) {
  Grounds.push_back({Comes.Where, Comes.At ? Step(Comes.At.visible()) : Step(),
                     Comes.Allocator, Name.str()});
}

Change both(Change First, const Change &Second) {
  if (First.empty() || Second.empty())
    return {};
  llvm::append_range(First.Edits, Second.Edits);
  llvm::append_range(First.Actions, Second.Actions);
  llvm::append_range(First.Grounds, Second.Grounds);
  for (const Edit &Each : Second.Prerequisites)
    if (!llvm::is_contained(First.Prerequisites, Each))
      First.Prerequisites.push_back(Each);
  return First;
}

} // namespace memlint::diagnose
