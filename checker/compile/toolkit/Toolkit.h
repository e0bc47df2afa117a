// Finds the headers that parsing needs: NVIDIA's and Clang's own. No program
// of a toolkit is ever run, so a folder of headers is as good as a full one.

#ifndef MEMLINT_COMPILE_TOOLKIT_TOOLKIT_H
#define MEMLINT_COMPILE_TOOLKIT_TOOLKIT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace memlint::compile {

struct Toolkit {
  /// The first holds cuda_runtime.h.
  std::vector<std::string> IncludeDirectories;
  /// `CUDART_VERSION`, such as 13000.
  unsigned Version = 0;
  /// How it was found, such as "CUDA_HOME".
  std::string Origin;
};

/// Root is a toolkit, its folder of headers, or a folder that pip filled.
std::optional<Toolkit> toolkitAt(llvm::StringRef Root, llvm::StringRef Origin);

/// The toolkit that an nvcc at this path belongs to.
std::optional<Toolkit> toolkitOfCompiler(llvm::StringRef Nvcc,
                                         llvm::StringRef Origin);

/// Tries the environment, `PATH`, the usual folders, conda and pip.
llvm::Expected<Toolkit> searchToolkit(llvm::StringRef ProjectRoot);

/// The folder whose `include` holds Clang's own headers.
llvm::Expected<std::string> findClangResources();

} // namespace memlint::compile

#endif
