#include "report/FileUpdate.h"

#include "report/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <tuple>

namespace memlint::report {

namespace fs = llvm::sys::fs;

static std::error_code writeAll(llvm::raw_fd_ostream &Out,
                                llvm::StringRef Bytes) {
  Out << Bytes;
  Out.flush();
  std::error_code Failure = Out.error();
  Out.clear_error();
  return Failure;
}

/// For stdout, and for a pipe or a device, which renaming would destroy.
static llvm::Error writeInPlace(llvm::StringRef Path, llvm::StringRef Bytes) {
  std::error_code Failure;
  llvm::raw_fd_ostream Out(Path, Failure);
  return llvm::errorCodeToError(Failure ? Failure : writeAll(Out, Bytes));
}

llvm::Error writeAtomically(llvm::StringRef Path, llvm::StringRef Bytes) {
  fs::file_status Old;
  bool Exists = !fs::status(Path, Old);
  if (Path == "-" || (Exists && !fs::is_regular_file(Old)))
    return writeInPlace(Path, Bytes);

  std::string Target = canonicalPath(Path);
  // A signal removes a TempFile. It is private until it has the old mode.
  auto Temporary = fs::TempFile::create(
      llvm::sys::path::parent_path(Target) + "/.cuda-memlint-%%%%%%%%",
      Exists ? fs::owner_read | fs::owner_write : fs::all_read | fs::all_write);
  if (!Temporary)
    return Temporary.takeError();

  llvm::raw_fd_ostream Out(Temporary->FD, /*shouldClose=*/false);
  std::error_code Failure = writeAll(Out, Bytes);
  if (!Failure && Exists) {
    // Only root may give a file away; others become its owner, as in an editor.
    std::ignore =
        fs::changeFileOwnership(Temporary->FD, Old.getUser(), Old.getGroup());
    Failure = fs::setPermissions(Temporary->FD, Old.permissions());
  }
  if (Failure)
    return llvm::joinErrors(llvm::errorCodeToError(Failure),
                            Temporary->discard());
  return Temporary->keep(Target);
}

llvm::Error replaceContents(llvm::StringRef Path, llvm::StringRef Old,
                            llvm::StringRef New) {
  auto Current = llvm::MemoryBuffer::getFile(Path);
  if (!Current)
    return llvm::errorCodeToError(Current.getError());
  if ((*Current)->getBuffer() != Old)
    return llvm::createStringError("the file changed after it was read");
  llvm::ErrorOr<fs::perms> Mode = fs::getPermissions(Path);
  if (!fs::can_write(Path) || (Mode && !(*Mode & fs::all_write)))
    return llvm::createStringError("the file is read-only");
  return writeAtomically(Path, New);
}

} // namespace memlint::report
