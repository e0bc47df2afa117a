// Clang reports a broken declaration once, and from then on drops the code
// that uses it without a word:
//
//   struct Mesh { Missing Index; float *Data; };  // the only error
//   void fill(Mesh *M) { float *P = allocate(); M->Data = P; }
//
// Without its last statement `fill` would seem to leak. This finds such places
// by comparing the tokens that the parser read with the AST that it built.

#ifndef MEMLINT_COMPILE_PARSE_LOSTCODE_H
#define MEMLINT_COMPILE_PARSE_LOSTCODE_H

#include "clang/Basic/SourceLocation.h"

#include <vector>

namespace clang {
class ASTContext;
} // namespace clang

namespace memlint::compile {

struct ReadToken {
  clang::SourceLocation Where;
  bool IsName = false;
};

/// Tokens are those of the project's code, in order, from the first error on.
std::vector<clang::SourceLocation>
findLostCode(clang::ASTContext &Context, const std::vector<ReadToken> &Tokens);

} // namespace memlint::compile

#endif
