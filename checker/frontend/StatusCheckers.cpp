#include "frontend/StatusCheckers.h"

#include "frontend/Types.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace memlint::frontend {

static constexpr unsigned MaxCallDepth = 3;

/// Collects the statuses that start at Offset and whose value is used. A macro
/// that evaluates its argument twice gives two.
static void findStatuses(const Stmt &Code, uint32_t Offset, SiteMap &Sites,
                         SmallVectorImpl<const Expr *> &Found) {
  for (const Stmt *Child : Code.children()) {
    if (!Child)
      continue;
    const auto *Value = dyn_cast<Expr>(Child);
    if (Value && isa<CallExpr, DeclRefExpr>(Value) &&
        (isRuntimeStatus(Value->getType()) ||
         isDriverStatus(Value->getType()))) {
      ir::Site Where = Sites.site(Value->getSourceRange());
      if (Where.Exact && Where.Begin == Offset && !isa<CompoundStmt>(Code)) {
        Found.push_back(Value);
        continue;
      }
    }
    findStatuses(*Child, Offset, Sites, Found);
  }
}

/// The arguments after the status, if they would serve at any other call.
static std::optional<std::string> portableRest(StringRef Text) {
  Text = Text.rtrim("; \t\r\n");
  if (!Text.consume_back(")"))
    return std::nullopt;
  std::string Rest;
  while (!(Text = Text.ltrim()).empty()) {
    if (!Text.consume_front(","))
      return std::nullopt;
    Text = Text.ltrim();
    StringRef Word =
        Text.take_while([](char C) { return llvm::isAlpha(C) || C == '_'; });
    if (Text.consume_front("\"")) {
      Rest += ", \"{}\"";
      Text = Text.split('"').second;
    } else if (Word == "__FILE__" || Word == "__LINE__" || Word == "__func__") {
      Rest += ", " + Word.str();
      Text = Text.drop_front(Word.size());
    } else {
      return std::nullopt;
    }
  }
  return Rest;
}

void StatusCheckers::observe(const Stmt &Statement, const ir::Site &Where,
                             const FunctionDecl &Inside) {
  StringRef Text = Sites.text(Where);
  StringRef Name = Text.take_while(
      [](char C) { return llvm::isAlnum(C) || C == '_' || C == ':'; });
  StringRef Arguments = Text.drop_front(Name.size()).ltrim();
  if (Name.empty() || !Arguments.consume_front("(") ||
      (!isa<Expr>(Statement) && Statement.getBeginLoc().isFileID()))
    return;
  SmallVector<const Expr *> Statuses;
  findStatuses(Statement, Where.End - Arguments.ltrim().size(), Sites,
               Statuses);
  // Where a project passes calls itself, evaluating one twice is its own way.
  if (Statuses.empty() ||
      (Statuses.size() > 1 && !isa<CallExpr>(Statuses.front())))
    return;
  const Expr *Status = Statuses.front();
  std::optional<std::string> Rest = portableRest(
      Text.drop_front(Sites.site(Status->getSourceRange()).End - Where.Begin));
  if (!Rest || Sites.isInAssert(Status->getBeginLoc()))
    return;

  Checker &Used = Seen[{isDriverStatus(Status->getType()), Name.str()}];
  if (Used.Uses++ == 0) {
    Used.Rest = *Rest;
    if (const MacroInfo *Macro =
            Macros
                .getMacroDefinitionAtLoc(
                    Macros.getIdentifierInfo(Name),
                    Macros.getSourceManager().getExpansionLoc(
                        Statement.getBeginLoc()))
                .getMacroInfo())
      Used.MacroDefinition = Macro->getDefinitionLoc();
    study(&Statement, Status, Where, 0, Used);
  }
  Used.Users.insert(&Inside);
}

void StatusCheckers::study(const Stmt *Code, const Stmt *Status,
                           const ir::Site &Use, unsigned Depth,
                           Checker &Studied) {
  if (!Code || Code->getSourceRange() == Status->getSourceRange())
    return;
  if (Depth == 0 && isa<CallExpr>(Code) &&
      Sites.site(Code->getSourceRange()) ==
          Sites.site(Status->getSourceRange()))
    return;
  Studied.Tests |= isa<IfStmt, ConditionalOperator, SwitchStmt>(Code);
  Studied.Throws |= isa<CXXThrowExpr>(Code);
  Studied.Returns |= Depth == 0 && isa<ReturnStmt>(Code);
  Studied.NeedsItsPlace |=
      Depth == 0 && isa<GotoStmt, ContinueStmt, BreakStmt>(Code);

  if (const auto *Declarations = dyn_cast<DeclStmt>(Code);
      Declarations && Depth == 0)
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        Studied.Declares.push_back(Variable->getNameAsString());

  const NamedDecl *Named = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Code))
    Named = Reference->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(Code);
           Member && Member->isImplicitAccess())
    Named = Member->getMemberDecl();
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
      Variable && Variable->isLocalVarDeclOrParm())
    Studied.NeedsItsPlace |=
        Depth == 0 && !Use.contains(Sites.expansion(Variable->getLocation()));
  else if (Named && Depth == 0 &&
           (isa<FunctionDecl, FieldDecl>(Named) || Variable))
    Studied.Needs.insert(Named);

  if (const auto *Callee = dyn_cast_or_null<FunctionDecl>(Named);
      Callee && !Sites.isLibrary(Callee->getLocation())) {
    // A function of the project that takes a status, out of sight, checks it.
    Studied.Tests |= !Callee->hasBody();
    if (Depth < MaxCallDepth)
      study(Callee->getBody(), Status, Use, Depth + 1, Studied);
  }
  for (const Stmt *Child : Code->children())
    study(Child, Status, Use, Depth, Studied);
}

bool StatusCheckers::isHarmless(const Checker &Candidate,
                                const FunctionDecl &Inside) const {
  if (!Candidate.Tests || Candidate.NeedsItsPlace)
    return false;
  bool IsDestructor = isa<CXXDestructorDecl>(Inside);
  if (Candidate.Users.contains(&Inside) && !IsDestructor)
    return true;
  // Function objects are often deleters and scope guards, run by destructors.
  const auto *Signature = Inside.getType()->getAs<FunctionProtoType>();
  bool MustNotThrow =
      IsDestructor || Inside.getOverloadedOperator() == OO_Call ||
      Inside.isExternC() || (Signature && Signature->hasExceptionSpec());
  if (Candidate.Throws && MustNotThrow)
    return false;
  return !Candidate.Returns ||
         (!IsDestructor && !isa<CXXConstructorDecl>(Inside) &&
          llvm::any_of(Candidate.Users, [&](const FunctionDecl *User) {
            return User->getReturnType().getCanonicalType() ==
                   Inside.getReturnType().getCanonicalType();
          }));
}

bool StatusCheckers::precedes(SourceLocation Needed, const Checker &Candidate,
                              const FunctionDecl &Inside) const {
  if (Needed.isInvalid())
    return true;
  const SourceManager &Sources = Macros.getSourceManager();
  SourceLocation Body =
      Sources.getExpansionLoc(Inside.getBody() ? Inside.getBody()->getBeginLoc()
                                               : Inside.getLocation());
  Needed = Sources.getExpansionLoc(Needed);
  if (!Sources.isBeforeInTranslationUnit(Needed, Body))
    return false;
  FileID File = Sources.getFileID(Body);
  if (File == Sources.getMainFileID() || Sites.isLibrary(Needed))
    return true;
  // A header cannot count on what only one of its includers has defined.
  for (; Needed.isValid();
       Needed = Sources.getIncludeLoc(Sources.getFileID(Needed)))
    if (Sources.getFileID(Needed) == File)
      return true;
  return llvm::any_of(Candidate.Users, [&](const FunctionDecl *User) {
    return Sources.getFileID(Sources.getExpansionLoc(User->getLocation())) ==
           File;
  });
}

bool StatusCheckers::isVisible(StringRef Name, const Checker &Candidate,
                               const FunctionDecl &Inside) const {
  if (Candidate.MacroDefinition.isValid()) {
    SourceLocation End =
        Macros.getSourceManager().getExpansionLoc(Inside.getEndLoc());
    const MacroInfo *Macro =
        Macros.getMacroDefinitionAtLoc(Macros.getIdentifierInfo(Name), End)
            .getMacroInfo();
    if (!Macro || Macro->getDefinitionLoc() != Candidate.MacroDefinition ||
        !precedes(Candidate.MacroDefinition, Candidate, Inside))
      return false;
  }
  bool SharesNamespace =
      llvm::any_of(Candidate.Users, [&](const FunctionDecl *User) {
        return User->getEnclosingNamespaceContext()->Encloses(&Inside);
      });
  return llvm::all_of(Candidate.Needs, [&](const NamedDecl *Needed) {
    if (Sites.isLibrary(Needed->getLocation()))
      return precedes(Needed->getCanonicalDecl()->getLocation(), Candidate,
                      Inside);
    if (Needed->isCXXClassMember())
      return Needed->getDeclContext() == Inside.getDeclContext() &&
             (!Needed->isCXXInstanceMember() ||
              Candidate.Users.contains(&Inside));
    const DeclContext *Scope = Needed->getDeclContext()->getRedeclContext();
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
        Namespace && Namespace->isAnonymousNamespace())
      Scope = Scope->getParent();
    // The checker's own body cannot use it.
    return Needed->getCanonicalDecl() != Inside.getCanonicalDecl() &&
           (SharesNamespace || Scope->Encloses(&Inside)) &&
           precedes(Needed->getCanonicalDecl()->getLocation(), Candidate,
                    Inside);
  });
}

ir::StatusChecker StatusCheckers::choose(const FunctionDecl &Inside,
                                         bool ForDriver) const {
  ir::StatusChecker Best;
  // An added return can skip clean-up, so a checker that returns comes last.
  std::pair<bool, unsigned> BestRank;
  for (const auto &[Key, Candidate] : Seen) {
    std::pair Rank(!Candidate.Returns, Candidate.Uses);
    if (Key.first == ForDriver && Rank > BestRank &&
        isHarmless(Candidate, Inside) &&
        isVisible(Key.second, Candidate, Inside)) {
      Best = {Key.second, Candidate.Rest, Candidate.Declares};
      BestRank = Rank;
    }
  }
  if (!Best.Name.empty())
    return Best;
  for (StringRef Suffix : {"", "_OR_EXIT"}) {
    std::string Name = (ForDriver ? "CU_CHECK" : "CUDA_CHECK") + Suffix.str();
    const IdentifierInfo *Identifier = Macros.getIdentifierInfo(Name);
    if (!Identifier->hadMacroDefinition() && Inside.getASTContext()
                                                 .getTranslationUnitDecl()
                                                 ->lookup(Identifier)
                                                 .empty())
      return {.Name = Name, .NeedsDefinition = true};
  }
  return {};
}

} // namespace memlint::frontend
