#include "compile/parse/LostCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace memlint::compile {
namespace {

class LostCodeFinder : public DynamicRecursiveASTVisitor {
public:
  explicit LostCodeFinder(const std::vector<ReadToken> &Tokens)
      : Tokens(Tokens) {
    ShouldVisitTemplateInstantiations = true;
    for (auto [Index, Token] : llvm::enumerate(Tokens))
      Indexes.try_emplace(Token.Where, Index);
  }

  bool VisitCompoundStmt(CompoundStmt *Block) override {
    SourceLocation Previous = Block->getLBracLoc();
    for (const Stmt *Each : Block->body()) {
      findNameBetween(Previous, Each->getBeginLoc());
      Previous = Each->getEndLoc();
    }
    findNameBetween(Previous, Block->getRBracLoc());
    return true;
  }

  bool VisitRecoveryExpr(RecoveryExpr *Broken) override {
    Lost.push_back(Broken->getBeginLoc());
    return true;
  }

  bool VisitDeclaratorDecl(DeclaratorDecl *Declared) override {
    if (Declared->isInvalidDecl())
      Lost.push_back(Declared->getLocation());
    return true;
  }

  std::vector<SourceLocation> Lost;

private:
  void findNameBetween(SourceLocation After, SourceLocation Before) {
    auto First = Indexes.find(After);
    auto Last = Indexes.find(Before);
    if (First == Indexes.end() || Last == Indexes.end())
      return;
    for (size_t At = First->second + 1; At < Last->second; ++At)
      if (Tokens[At].IsName)
        return Lost.push_back(Tokens[At].Where);
  }

  const std::vector<ReadToken> &Tokens;
  llvm::DenseMap<SourceLocation, size_t> Indexes;
};

} // namespace

std::vector<SourceLocation> findLostCode(ASTContext &Context,
                                         const std::vector<ReadToken> &Tokens) {
  LostCodeFinder Finder(Tokens);
  for (Decl *Each : Context.getTranslationUnitDecl()->noload_decls())
    if (!Context.getSourceManager().isInSystemHeader(Each->getLocation()))
      Finder.TraverseDecl(Each);
  llvm::erase_if(Finder.Lost, std::mem_fn(&SourceLocation::isInvalid));
  return std::move(Finder.Lost);
}

} // namespace memlint::compile
