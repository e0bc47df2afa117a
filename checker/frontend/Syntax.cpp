#include "frontend/Syntax.h"

#include "frontend/Types.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace memlint::frontend {

using Form = ir::Statement::Form;

static const Expr *asCall(const Expr *Value) {
  const Expr *Core = Value ? Value->IgnoreParenCasts() : nullptr;
  return isa_and_nonnull<CallExpr, CXXDeleteExpr>(Core) ? Core : nullptr;
}

/// The outermost expression that is spelled inside a macro's parentheses.
static const Expr *macroArgument(const Stmt &Code, const ir::Site &Use,
                                 SiteMap &Sites) {
  if (const auto *Value = dyn_cast<Expr>(&Code))
    if (ir::Site Where = Sites.site(Value->getSourceRange());
        Where.Exact && Use.contains(Where) && Where.Begin != Use.Begin)
      return Value;
  for (const Stmt *Child : Code.children())
    if (const Expr *Found = Child ? macroArgument(*Child, Use, Sites) : nullptr)
      return Found;
  return nullptr;
}

static bool isSuccess(const Expr &Value) {
  const Expr *Core = Value.IgnoreParenImpCasts();
  if (const auto *Number = dyn_cast<IntegerLiteral>(Core))
    return Number->getValue().isZero();
  const auto *Named = dyn_cast<DeclRefExpr>(Core);
  const auto *Constant =
      Named ? dyn_cast<EnumConstantDecl>(Named->getDecl()) : nullptr;
  return Constant && Constant->getInitVal().isZero();
}

/// The call of `call == cudaSuccess` or `!call`.
static const Expr *succeedingCall(const Expr *Condition) {
  Condition = Condition ? Condition->IgnoreParenImpCasts() : nullptr;
  if (const auto *Not = dyn_cast_or_null<UnaryOperator>(Condition))
    return Not->getOpcode() == UO_LNot ? asCall(Not->getSubExpr()) : nullptr;
  const auto *Test = dyn_cast_or_null<BinaryOperator>(Condition);
  if (!Test || Test->getOpcode() != BO_EQ)
    return nullptr;
  if (isSuccess(*Test->getRHS()))
    return asCall(Test->getLHS());
  return isSuccess(*Test->getLHS()) ? asCall(Test->getRHS()) : nullptr;
}

/// The one variable that a declaration initializes with more than a constant.
static const VarDecl *initializedVariable(const DeclStmt &Declarations) {
  const VarDecl *Only = nullptr;
  for (const Decl *Each : Declarations.decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Each);
    if (!Variable || !Variable->getInit() ||
        (!asCall(Variable->getInit()) &&
         !Variable->getInit()->HasSideEffects(Variable->getASTContext())))
      continue;
    if (Only || !Variable->hasLocalStorage())
      return nullptr;
    Only = Variable;
  }
  return Only;
}

static void findForm(const Stmt &Code, SiteMap &Sites, ir::Statement &Found) {
  auto Is = [&](Form Shape, const Expr *Call, SourceRange Variable = {}) {
    if (!Call)
      return;
    Found.Shape = Shape;
    Found.Call = Sites.site(Call->getSourceRange());
    Found.Variable = Sites.site(Variable);
  };
  if (const auto *Declarations = dyn_cast<DeclStmt>(&Code)) {
    if (const VarDecl *Variable = initializedVariable(*Declarations))
      Is(Form::Assigned, asCall(Variable->getInit()), Variable->getLocation());
    return;
  }
  const auto *Value = dyn_cast<Expr>(&Code);
  if (!Value)
    return;
  const auto *Assignment = dyn_cast<BinaryOperator>(Value->IgnoreParenCasts());
  if (Sites.macroUsedAt(Code.getBeginLoc()) == "assert")
    Is(Form::Asserted, succeedingCall(macroArgument(Code, Found.Where, Sites)));
  else if (Assignment && Assignment->getOpcode() == BO_Assign)
    Is(Form::Assigned, asCall(Assignment->getRHS()),
       Assignment->getLHS()->getSourceRange());
  else
    Is(Form::Call, asCall(Value));
}

ir::Statement describeStatement(const Stmt &Described, const ir::Site &Where,
                                SiteMap &Sites) {
  ir::Statement Found{
      .Where = Where,
      .IsLoop = Where.Exact &&
                isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Described),
      .IsBlock = Where.Exact && isa<CompoundStmt>(Described),
      .IsDeclaration = isa<DeclStmt>(Described),
      .IsBeforeElse = Sites.mayPrecedeElse(Where),
      .IsPartOfMacro = !Sites.endsItsMacro(Described.getEndLoc())};
  if (!Found.IsPartOfMacro)
    findForm(Described, Sites, Found);
  return Found;
}

static void findSizeOfs(const Stmt &Code,
                        SmallVectorImpl<const Stmt *> &Found) {
  if (isa<UnaryExprOrTypeTraitExpr>(Code)) {
    Found.push_back(&Code);
    return;
  }
  for (const Stmt *Child : Code.children())
    if (Child)
      findSizeOfs(*Child, Found);
}

static bool isLoose(const Expr &Value) {
  const Expr *Core = Value.IgnoreUnlessSpelledInSource();
  const auto *Binary = dyn_cast<BinaryOperator>(Core);
  return !isa<ParenExpr>(Value.IgnoreImplicit()) &&
         (Binary ? Binary->getOpcode() != BO_Mul
                 : isa<AbstractConditionalOperator>(Core));
}

/// The two sides of `a[i]` or `a + i`.
static std::pair<const Expr *, const Expr *> elementOf(const Expr &Value) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Value))
    return {Element->getBase(), Element->getIdx()};
  if (const auto *Sum = dyn_cast<BinaryOperator>(&Value);
      Sum && Sum->getOpcode() == BO_Add)
    return {Sum->getLHS(), Sum->getRHS()};
  return {};
}

ir::Spelling describeSpelling(const Expr &Argument, const ASTContext &Context,
                              SiteMap &Sites) {
  if (Argument.isDefaultArgument() || isBroken(Argument))
    return {};
  const Expr *Core = Argument.IgnoreParenCasts();
  const auto *Named = dyn_cast<DeclRefExpr>(Core);
  const Type *Target =
      Core->getType()->isArrayType()
          ? Core->getType()
                ->getAsArrayTypeUnsafe()
                ->getElementType()
                .getTypePtr()
          : Core->getType()->getPointeeType().getTypePtrOrNull();
  SmallVector<const Stmt *> SizeOfs;
  findSizeOfs(Argument, SizeOfs);
  ir::Spelling Found{
      .SizeOf = SizeOfs.size() == 1 ? Sites.site(SizeOfs[0]->getSourceRange())
                                    : ir::Site(),
      .HasSizeOf = !SizeOfs.empty(),
      .IsEnumerator = Named && isa<EnumConstantDecl>(Named->getDecl()),
      .IsLoose = isLoose(Argument),
      .IsPostfix =
          isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, CallExpr>(Core),
      .PointsToArray = Target && Target->isArrayType(),
      .HasSideEffects = Argument.HasSideEffects(Context)};

  if (const auto *Text = dyn_cast<StringLiteral>(Core)) {
    ir::Site Where = Sites.site(Text->getSourceRange());
    Found.IsText = true;
    if (Where.Exact && Sites.text(Where).starts_with("\""))
      Found.Operand = {Where.File, Where.Begin + 1, Where.End - 1, true};
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(Core);
             Unary && Unary->getOpcode() == UO_AddrOf) {
    Core = Unary->getSubExpr()->IgnoreParens();
    Found.Operand = Sites.site(Core->getSourceRange());
    Found.NamesVariable = isa<DeclRefExpr>(Core);
  }
  if (auto [Array, Index] = elementOf(*Core);
      Array && isa<DeclRefExpr>(Array->IgnoreParenImpCasts())) {
    Found.Array = Sites.site(Array->IgnoreParenImpCasts()->getSourceRange());
    Found.Index = Sites.site(Index->getSourceRange());
    Found.IsIndexLoose = isLoose(*Index);
  }
  return Found;
}

} // namespace memlint::frontend
