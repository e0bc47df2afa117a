#include "compile/text/Expressions.h"

#include "compile/text/Masking.h"

#include <vector>

namespace memlint::compile {

size_t deepestExpression(llvm::StringRef Source) {
  std::string Masked = maskCommentsAndLiterals(Source);
  // The depth at each open parenthesis.
  std::vector<size_t> Open;
  size_t Depth = 0;
  size_t Deepest = 0;
  for (size_t At = 0; At < Masked.size(); ++At) {
    char Character = Masked[At];
    if (llvm::StringRef(";{}#").contains(Character)) {
      Open.clear();
      Depth = 0;
    } else if (Character == '(') {
      Open.push_back(Depth++);
    } else if (Character == ',') {
      Depth = Open.empty() ? 0 : Open.back() + 1;
    } else if (Character == ')' && !Open.empty()) {
      Depth = Open.back();
      Open.pop_back();
    } else if (llvm::StringRef("+-*/%&|^<>=!~?").contains(Character)) {
      ++Depth;
      At += llvm::StringRef("&|<>=").contains(Masked[At + 1]);
    }
    Deepest = std::max(Deepest, Depth);
  }
  return Deepest;
}

} // namespace memlint::compile
