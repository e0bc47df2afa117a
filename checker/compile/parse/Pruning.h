// Keeps Clang from instantiating library functions that the analysis never
// enters, which is most of the time that a file with Thrust takes.
//
// `std::vector<Buffer>::~vector` stays, because it may be the only caller of
// the user's `~Buffer`. `std::vector<int>::~vector` goes.

#ifndef MEMLINT_COMPILE_PARSE_PRUNING_H
#define MEMLINT_COMPILE_PARSE_PRUNING_H

#include <memory>

namespace clang {
class ASTConsumer;
class FunctionDecl;
} // namespace clang

namespace memlint::compile {

/// Keeps the instantiations of user templates, those whose template arguments
/// name something of the user's, and those for which IsWanted is true.
std::unique_ptr<clang::ASTConsumer>
makePruner(bool (*IsWanted)(const clang::FunctionDecl &));

} // namespace memlint::compile

#endif
