#include "source/Directives.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint {

Directives::Directives(llvm::StringRef Text) : Tokens(tokenize(Text)) {
  for (llvm::ArrayRef<RawToken> Rest = Tokens; !Rest.empty();) {
    const RawToken &First = Rest.consume_front();
    llvm::ArrayRef<RawToken> Line =
        Rest.take_until([](const RawToken &Each) { return Each.StartsLine; });
    Rest = Rest.drop_front(Line.size());
    if (First.Text == "#" && !Line.empty())
      Lines.push_back({Line[0].Text, Line.drop_front(), First.Offset,
                       static_cast<uint32_t>(Line.back().Offset +
                                             Line.back().Text.size())});
  }
  findBranches();
  findConstantBranches();
}

void Directives::findBranches() {
  std::vector<Branch *> Open;
  for (const Directive &Each : Lines) {
    bool Continues = Each.Keyword.starts_with("el");
    Branch *Previous = nullptr;
    if ((Continues || Each.Keyword == "endif") && !Open.empty()) {
      Previous = Open.back();
      Previous->End = Each.Begin;
      Open.pop_back();
    }
    if (!Each.Keyword.starts_with("if") && !(Continues && Previous))
      continue;
    Branch &Added = Branches.emplace_back(Branch{&Each, Each.End});
    Added.Parent = Open.empty() ? nullptr : Open.back();
    Added.First = Previous ? Previous->First : &Added;
    if (Previous)
      Previous->Next = &Added;
    Open.push_back(&Added);
  }
}

/// The X of `#ifndef X` or `#if !defined(X)`.
static llvm::StringRef absentMacro(const Directive &Test) {
  llvm::ArrayRef<RawToken> Words = Test.Operands;
  if (Test.Keyword == "ifndef" && !Words.empty())
    return Words[0].Text;
  if (Test.Keyword != "if" || (Words.size() != 3 && Words.size() != 5) ||
      Words[0].Text != "!" || Words[1].Text != "defined")
    return "";
  return Words[Words.size() == 3 ? 2 : 3].Text;
}

void Directives::findConstantBranches() {
  auto Tests = [](const Branch &Tested, llvm::StringRef Number) {
    llvm::ArrayRef<RawToken> Condition = Tested.Opening->Operands;
    return Condition.size() == 1 && Condition[0].Text == Number;
  };
  for (Branch &Each : Branches) {
    const Branch &First = *Each.First;
    llvm::StringRef Absent = absentMacro(*Each.Opening);
    bool IsGuard = !Absent.empty() && !Each.hasAlternative() &&
                   llvm::any_of(between(Each.Begin, Each.End),
                                [&](const Directive &Inner) {
                                  return Inner.defined() == Absent;
                                });
    Each.IsNeverTaken = Tests(Each, "0") ||
                        (&Each != &First && Tests(First, "1")) ||
                        (Each.Parent && Each.Parent->IsNeverTaken);
    Each.IsAlwaysTaken = IsGuard || (&Each == &First && Tests(Each, "1")) ||
                         (First.Next == &Each && Tests(First, "0") &&
                          Each.Opening->Keyword == "else");
  }
}

llvm::ArrayRef<Directive> Directives::between(uint32_t Begin,
                                              uint32_t End) const {
  llvm::ArrayRef<Directive> All = Lines;
  const auto *First =
      std::ranges::lower_bound(All, Begin, {}, &Directive::Begin);
  return {First, std::ranges::lower_bound(First, All.end(), End, {},
                                          &Directive::Begin)};
}

llvm::ArrayRef<RawToken> Directives::tokens(uint32_t Begin,
                                            uint32_t End) const {
  llvm::ArrayRef<RawToken> All = Tokens;
  const auto *First =
      std::ranges::lower_bound(All, Begin, {}, &RawToken::Offset);
  return {First, std::ranges::lower_bound(First, All.end(), End, {},
                                          &RawToken::Offset)};
}

const Directive *Directives::directiveAt(uint32_t Offset) const {
  llvm::ArrayRef<Directive> Before = between(0, Offset + 1);
  return !Before.empty() && Offset < Before.back().End ? &Before.back()
                                                       : nullptr;
}

const Branch *Directives::branchAt(uint32_t Offset) const {
  for (const Branch &Each : llvm::reverse(Branches))
    if (Each.contains(Offset) && !Each.IsAlwaysTaken)
      return &Each;
  return nullptr;
}

bool Directives::isCompiledWith(uint32_t Known, uint32_t Wanted) const {
  const Branch *Around = branchAt(Known);
  return !Around || Around->contains(Wanted);
}

} // namespace memlint
