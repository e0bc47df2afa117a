// Each line of the input is one argument. The input is also the file `f`.

#include "../unit/compile/Properties.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace memlint::compile;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  llvm::StringRef Input(Data, Size);
  std::vector<std::string> Arguments;
  for (llvm::StringRef Line : llvm::split(Input, '\n'))
    Arguments.push_back(Line.str());
  llvm::vfs::InMemoryFileSystem Files;
  Files.addFile("/build/f", 0, llvm::MemoryBuffer::getMemBufferCopy(Input));
  for (Syntax Written : {Syntax::Nvcc, Syntax::Clang, Syntax::Either}) {
    auto Read = llvm::expectedToOptional(
        readFlags({{Arguments, Written, "/build"}}, Files));
    if (std::string Broken = Read ? brokenByReading(*Read) : "";
        !Broken.empty())
      llvm::reportFatalInternalError(llvm::Twine(Broken));
  }
  return 0;
}
