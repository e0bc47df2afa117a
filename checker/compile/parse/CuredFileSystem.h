// The disk as the parser sees it: sources decoded and with their launch
// brackets joined, the toolkit amended, and the built-in and precompiled
// headers added. It notes all that it is asked, for the cache.

#ifndef MEMLINT_COMPILE_PARSE_CUREDFILESYSTEM_H
#define MEMLINT_COMPILE_PARSE_CUREDFILESYSTEM_H

#include "compile/Compile.h"
#include "compile/cache/Observations.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace memlint::compile {

class CuredFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  /// Files below PlatformDirectories need no cure.
  CuredFileSystem(std::vector<std::string> PlatformDirectories,
                  const Limits &Allowed);

  /// Bytes must outlive the parse, and a source must end before a zero byte.
  void addVirtualFile(llvm::StringRef Path, llvm::StringRef Bytes);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  std::error_code getRealPath(const llvm::Twine &Path,
                              llvm::SmallVectorImpl<char> &Output) override;

  /// The text that the parser gets for a file that status has found.
  llvm::ErrorOr<llvm::StringRef> text(llvm::StringRef Path);
  bool isPlatformFile(llvm::StringRef Path) const;

  Observations Observed;
  /// Why the first file that exists could not be used, and what would help.
  std::string Refusal;
  std::string RefusalRemedy;

private:
  llvm::ErrorOr<llvm::vfs::Status> virtualStatus(llvm::StringRef Path);
  std::error_code refuse(const llvm::Twine &Why, llvm::StringRef Remedy = "");

  std::vector<std::string> PlatformDirectories;
  Limits Allowed;
  llvm::StringMap<llvm::StringRef> Texts;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Buffers;
};

/// The folder of all files that are on no disk.
inline constexpr llvm::StringLiteral VirtualDirectory = "/<cuda-memlint>";

} // namespace memlint::compile

#endif
