#include "source/Paths.h"

#include <filesystem>

namespace memlint {

namespace fs = std::filesystem;

std::string canonicalPath(llvm::StringRef Path) {
  std::error_code Failure;
  fs::path Absolute = fs::absolute(Path.str(), Failure);
  fs::path Resolved = fs::weakly_canonical(Absolute, Failure);
  return Failure ? Absolute.lexically_normal() : Resolved;
}

bool isWithin(llvm::StringRef Path, llvm::StringRef Folder) {
  return !Folder.empty() && Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

} // namespace memlint
