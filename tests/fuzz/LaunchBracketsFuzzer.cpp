// The input is a source file, for the rewriter and the other readers of text.

#include "../unit/compile/Properties.h"
#include "compile/text/Expressions.h"
#include "compile/text/Outline.h"

using namespace memlint::compile;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  llvm::StringRef Source(Data, Size);
  if (std::string Broken = brokenByJoining(Source); !Broken.empty())
    llvm::reportFatalInternalError(llvm::Twine(Broken));
  outlineOf(Source);
  namesIn(Source);
  deepestExpression(Source);
  return 0;
}
