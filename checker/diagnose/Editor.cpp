#include "diagnose/Editor.h"

#include "diagnose/CheckMacro.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace memlint::diagnose {

using namespace analysis;

StatementRef statementAt(const LinkedFunction &In, const ir::Site &Where) {
  for (const ir::Statement &Each : llvm::reverse(In.Source->Statements))
    if (Each.Where.contains(Where))
      return {&In, &Each};
  return {};
}

Fix both(Fix First, const Fix &Second) {
  if (First.empty() || Second.empty())
    return {};
  llvm::append_range(First.Edits, Second.Edits);
  for (const Edit &Each : Second.Prerequisites)
    if (!llvm::is_contained(First.Prerequisites, Each))
      First.Prerequisites.push_back(Each);
  return First;
}

bool isIdentifier(llvm::StringRef Text) {
  return !Text.empty() && !llvm::isDigit(Text.front()) &&
         llvm::all_of(Text,
                      [](char C) { return llvm::isAlnum(C) || C == '_'; });
}

llvm::SmallVector<llvm::StringRef> identifiersIn(llvm::StringRef Text) {
  auto IsLetter = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  llvm::SmallVector<llvm::StringRef> Found;
  while (!(Text = Text.drop_until(IsLetter)).empty()) {
    if (llvm::StringRef Word = Text.take_while(IsLetter); isIdentifier(Word))
      Found.push_back(Word);
    Text = Text.drop_while(IsLetter);
  }
  return Found;
}

static bool canCheck(const ir::StatusChecker &Checker, llvm::StringRef Call) {
  return !Checker.Name.empty() &&
         llvm::none_of(identifiersIn(Call), [&](llvm::StringRef Each) {
           return llvm::is_contained(Checker.Declares, Each);
         });
}

static llvm::StringRef indentation(const SourceFile &File, size_t Offset) {
  return File.lineAt(Offset).take_while(
      [](char C) { return C == ' ' || C == '\t'; });
}

static bool startsLine(const SourceFile &File, size_t Offset) {
  return File.lineStart(Offset) + indentation(File, Offset).size() == Offset;
}

static Edit insertion(const Place &In, uint32_t Offset,
                      const llvm::Twine &Text) {
  return {{In.path().str(), Offset, Offset}, Text.str()};
}

static std::string restFor(const ir::StatusChecker &Checker,
                           llvm::StringRef Call) {
  std::string Rest = Checker.Rest;
  llvm::StringRef Name =
      Call.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
  for (size_t At = Rest.find("{}"); At != std::string::npos;
       At = Rest.find("{}"))
    Rest.replace(At, 2, Name);
  return Rest;
}

Fix Editor::replace(const Place &Where, const llvm::Twine &Text) const {
  return Words.text(Where).empty() ? Fix() : Fix{{{locate(Where), Text.str()}}};
}

Fix Editor::surround(const Place &Where, const llvm::Twine &Before,
                     const llvm::Twine &After) const {
  Fix Made;
  if (Words.text(Where).empty())
    return Made;
  for (Edit Each : {insertion(Where, Where.Where.Begin, Before),
                    insertion(Where, Where.Where.End, After)})
    if (!Each.Text.empty())
      Made.Edits.push_back(std::move(Each));
  return Made;
}

ir::StatusChecker Editor::checkerFor(const LinkedFunction &In,
                                     bool ForDriver) const {
  const ir::StatusChecker &Found =
      ForDriver ? In.Source->DriverChecker : In.Source->RuntimeChecker;
  // A named macro may throw, and nothing tells whether it does.
  if (!CheckMacro.empty() && !ForDriver && !In.Source->IsDestructor &&
      In.Source->RunsOn == ir::Side::Host)
    return {CheckMacro};
  return Found;
}

std::vector<Edit> Editor::definitionOf(const ir::StatusChecker &Checker,
                                       const LinkedFunction &In,
                                       bool ForDriver) const {
  Place Where = In.place(In.Source->Statements.empty()
                             ? In.Source->Where
                             : In.Source->Statements.front().Where);
  const SourceFile *File =
      Checker.NeedsDefinition && Where ? Sources.get(Where.path()) : nullptr;
  if (!File)
    return {};
  auto [Offset, Text] = defineCheckMacro(*File, Checker.Name, ForDriver);
  return {insertion(Where, Offset, Text)};
}

Fix Editor::check(Point At) const {
  bool ForDriver = At.call()->ReturnsDriverStatus;
  ir::StatusChecker Checker = checkerFor(*At.In->Function, ForDriver);
  // The check may be a statement, and a comma would split a macro's argument.
  StatementRef Whole = statementAt(At);
  llvm::StringRef Call = Words.text(At.place());
  if (!canCheck(Checker, Call) || !Whole ||
      Whole->Where.Begin != At.Step->Where.Begin || Call.empty() ||
      Words.text({Whole.place().Unit,
                  {Whole->Where.File, At.Step->Where.End, Whole->Where.End,
                   true}})
              .trim() != ";")
    return {};
  bool HasBareComma =
      Call.take_until([](char C) { return C == '('; }).contains(',');
  // A macro that ends in a brace would cut an `if` off from its `else`.
  bool NeedsBraces = !Whole->IsInBlock && !Checker.NeedsDefinition &&
                     Sources.get(Whole.place().path())
                         ->text()
                         .substr(Whole->Where.End)
                         .ltrim()
                         .starts_with("else");
  Fix Made = surround(At.place(),
                      (NeedsBraces ? "{ " : "") + Checker.Name +
                          (HasBareComma ? "((" : "("),
                      (HasBareComma ? ")" : "") + restFor(Checker, Call) + ")");
  if (NeedsBraces)
    Made.Edits.push_back(insertion(Whole.place(), Whole->Where.End, " }"));
  Made.Prerequisites = definitionOf(Checker, *At.In->Function, ForDriver);
  return Made;
}

NewStatement Editor::checked(const LinkedFunction &In, const llvm::Twine &Call,
                             std::optional<bool> IsDriverStatus) const {
  std::string Text = Call.str();
  bool ForDriver =
      IsDriverStatus.value_or(!llvm::StringRef(Text).starts_with("cuda"));
  ir::StatusChecker Checker = checkerFor(In, ForDriver);
  if (!canCheck(Checker, Text))
    return {};
  return {Checker.Name + "(" + Text + restFor(Checker, Text) + ");",
          definitionOf(Checker, In, ForDriver)};
}

StatementRef Editor::soleCall(Point At) const {
  static const llvm::Regex Opening(
      R"(^(\( *void *\)|[A-Za-z_][A-Za-z0-9_:]* *\()?[[:space:]]*$)");
  StatementRef Whole = statementAt(At);
  if (!Whole || !At.Step->Where.Exact || Whole->IsLoop || Whole->IsBlock)
    return {};
  auto Between = [&](uint32_t Begin, uint32_t End) {
    return Words.text(At.place({Whole->Where.File, Begin, End, true}));
  };
  llvm::StringRef Before = Between(Whole->Where.Begin, At.Step->Where.Begin);
  llvm::StringRef After = Between(At.Step->Where.End, Whole->Where.End);
  bool IsKeyword =
      llvm::is_contained({"if", "switch", "return"}, Before.rtrim("( \t"));
  return Opening.match(Before) && !IsKeyword && !After.contains('(') &&
                 !After.contains('{')
             ? Whole
             : StatementRef();
}

bool Editor::isVisible(const LinkedFunction &In, llvm::StringRef Name,
                       const ir::Site &Known, const ir::Site &Wanted) const {
  auto Meaning = [&](const ir::Site &Where) {
    const ir::Local *Found = nullptr;
    for (const ir::Local &Each : In.Source->Locals) {
      StatementRef Scope =
          Each.Name == Name ? statementAt(In, Each.Where) : StatementRef();
      if (Scope && !Scope->IsLoop && Scope->IsInBlock)
        Scope = Scope.parent();
      if (Each.Name == Name && Each.Where.Begin <= Where.Begin &&
          (!Scope || Scope->Where.contains(Where)))
        Found = &Each;
    }
    return Found;
  };
  const SourceFile *File = Known.File == Wanted.File && Known.isValid()
                               ? Sources.get(In.place(Known).path())
                               : nullptr;
  return File && isIdentifier(Name) && Meaning(Known) == Meaning(Wanted) &&
         isInOneConditional(
             File->text().slice(std::min(Known.Begin, Wanted.Begin),
                                std::max(Known.Begin, Wanted.Begin)));
}

Fix Editor::insert(StatementRef Anchor, uint32_t Offset,
                   llvm::ArrayRef<NewStatement> Added,
                   const llvm::Twine &Before, const llvm::Twine &After) const {
  Fix Made;
  std::string Text;
  for (const NewStatement &Each : Added) {
    if (!Each)
      return {};
    Text += (Before + Each.Text + After).str();
    if (Made.Prerequisites.empty())
      Made.Prerequisites = Each.Prerequisites;
  }
  Made.Edits.push_back(insertion(Anchor.place(), Offset, Text));
  return Made;
}

Fix Editor::braced(StatementRef Anchor, llvm::ArrayRef<NewStatement> Added,
                   bool GoesBefore) const {
  const ir::Site &Where = Anchor->Where;
  Fix Made = GoesBefore ? insert(Anchor, Where.Begin, Added, "", " ")
                        : insert(Anchor, Where.End, Added, " ", "");
  if (Made.empty())
    return Made;
  if (GoesBefore) {
    Made.Edits.front().Text.insert(0, "{ ");
    Made.Edits.push_back(insertion(Anchor.place(), Where.End, " }"));
  } else {
    Made.Edits.front().Text += " }";
    Made.Edits.insert(Made.Edits.begin(),
                      insertion(Anchor.place(), Where.Begin, "{ "));
  }
  return Made;
}

Fix Editor::insertBefore(StatementRef Anchor,
                         llvm::ArrayRef<NewStatement> Added) const {
  const SourceFile *File =
      Anchor && Anchor.parent() ? Sources.get(Anchor.place().path()) : nullptr;
  if (!File)
    return {};
  uint32_t Begin = Anchor->Where.Begin;
  // A pragma belongs to the statement behind it.
  size_t Line = File->lineStart(Begin);
  if (Line != 0 && File->lineAt(Line - 1).ltrim().starts_with("#pragma"))
    return {};
  if (!Anchor->IsInBlock)
    return braced(Anchor, Added, true);
  if (!startsLine(*File, Begin))
    return insert(Anchor, Begin, Added, "", " ");
  return insert(Anchor, Line, Added, indentation(*File, Begin),
                File->lineEnding(Begin));
}

Fix Editor::insertAfter(StatementRef Anchor,
                        llvm::ArrayRef<NewStatement> Added) const {
  const SourceFile *File =
      Anchor && Anchor.parent() ? Sources.get(Anchor.place().path()) : nullptr;
  if (!File)
    return {};
  if (!Anchor->IsInBlock)
    return braced(Anchor, Added, false);
  uint32_t End = Anchor->Where.End;
  llvm::StringRef Rest =
      File->lineAt(End).drop_front(End - File->lineStart(End));
  if ((!Rest.trim().empty() && !Rest.ltrim().starts_with("//")) ||
      Rest.ends_with("\\"))
    return insert(Anchor, End, Added, " ", "");
  return insert(Anchor, End + Rest.size(), Added,
                File->lineEnding(End) + indentation(*File, Anchor->Where.Begin),
                "");
}

Fix Editor::insertAtEnd(StatementRef Block,
                        llvm::ArrayRef<NewStatement> Added) const {
  const SourceFile *File =
      Block && Block->IsBlock ? Sources.get(Block.place().path()) : nullptr;
  if (!File)
    return {};
  uint32_t Brace =
      Block->Where.Begin +
      File->text().slice(Block->Where.Begin, Block->Where.End).rfind('}');
  if (!startsLine(*File, Brace))
    return insert(Block, Brace, Added, "", " ");
  uint32_t Model = Brace;
  for (const ir::Statement &Each : Block.In->Source->Statements)
    if (StatementRef{Block.In, &Each}.parent().Source == Block.Source)
      Model = Each.Where.Begin;
  return insert(Block, File->lineStart(Brace), Added, indentation(*File, Model),
                File->lineEnding(Brace));
}

Fix Editor::replace(StatementRef Old, const NewStatement &New) const {
  if (!Old || !New)
    return {};
  bool NeedsBraces =
      !Old->IsInBlock && llvm::StringRef(New.Text).ends_with("));");
  return {
      {{locate(Old.place()), NeedsBraces ? "{ " + New.Text + " }" : New.Text}},
      New.Prerequisites};
}

} // namespace memlint::diagnose
