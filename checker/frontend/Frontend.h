// What a driver needs to turn a parsed file into the memory IR.

#ifndef MEMLINT_FRONTEND_FRONTEND_H
#define MEMLINT_FRONTEND_FRONTEND_H

#include "ir/Unit.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class ASTContext;
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace memlint::frontend {

/// Clang drops `__managed__`, so drivers redefine it as `__device__` with an
/// `annotate` attribute of this text.
inline constexpr llvm::StringLiteral ManagedAnnotation = "cuda_memlint_managed";

/// Lowers the code outside system headers. Errors holds the place of every
/// compiler error, and of the instantiation notes that belong to it.
ir::Unit lowerUnit(clang::ASTContext &Context, clang::Preprocessor &Macros,
                   llvm::ArrayRef<clang::SourceLocation> Errors);

/// Whether lowering reads this library function's body, in which case its
/// instantiation must not be pruned.
bool needsBody(const clang::FunctionDecl &Function);

} // namespace memlint::frontend

#endif
