#include "report/Paths.h"

#include <filesystem>

namespace memlint::report {

namespace fs = std::filesystem;

std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder) {
  return fs::path(Path.str()).lexically_relative(Folder.str());
}

std::string shortenedPath(llvm::StringRef Path, llvm::StringRef Folder) {
  llvm::StringRef Rest = Path;
  if (!Folder.empty() && Rest.consume_front(Folder) && Rest.consume_front("/"))
    return Rest.str();
  return Path.str();
}

} // namespace memlint::report
