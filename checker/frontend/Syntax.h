// Records the shapes of statements and arguments, for fixes to edit.

#ifndef MEMLINT_FRONTEND_SYNTAX_H
#define MEMLINT_FRONTEND_SYNTAX_H

#include "frontend/SiteMap.h"

#include "clang/AST/Expr.h"

namespace memlint::frontend {

/// All but its place among other statements, and its checker.
ir::Statement describeStatement(const clang::Stmt &Described,
                                const ir::Site &Where, SiteMap &Sites);

ir::Spelling describeSpelling(const clang::Expr &Argument,
                              const clang::ASTContext &Context, SiteMap &Sites);

} // namespace memlint::frontend

#endif
