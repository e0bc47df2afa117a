#ifndef MEMLINT_TESTS_UNIT_REPORT_SCRATCH_H
#define MEMLINT_TESTS_UNIT_REPORT_SCRATCH_H

#include "report/Finding.h"
#include "report/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <gmock/gmock.h>

namespace memlint::report {

/// A temporary folder.
class Scratch {
public:
  Scratch() {
    llvm::SmallString<64> Made;
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("memlint-test", Made));
    Root = canonicalPath(Made);
  }
  ~Scratch() { EXPECT_FALSE(llvm::sys::fs::remove_directories(Root)); }

  std::string path(llvm::StringRef Name) const {
    return Root + "/" + Name.str();
  }

  std::string write(llvm::StringRef Name, llvm::StringRef Bytes) const {
    std::string Path = path(Name);
    std::error_code Failure =
        llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path));
    llvm::raw_fd_ostream(Path, Failure) << Bytes;
    return Path;
  }

  std::string read(llvm::StringRef Name) const {
    auto Buffer = llvm::MemoryBuffer::getFile(path(Name));
    return Buffer ? (*Buffer)->getBuffer().str() : "<missing>";
  }

  /// The first place at or after From where the file spells Code.
  Location find(llvm::StringRef Name, llvm::StringRef Code,
                size_t From = 0) const {
    size_t Begin = read(Name).find(Code, From);
    EXPECT_NE(Begin, std::string::npos) << Code.str();
    return {path(Name), static_cast<uint32_t>(Begin),
            static_cast<uint32_t>(Begin + Code.size())};
  }

  std::string Root;
};

} // namespace memlint::report

#endif
