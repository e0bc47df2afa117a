// Reads nvcc and clang command lines, and keeps only what affects parsing.
//
// Passing the rest on would go wrong silently (Clang reads nvcc's `-G` as
// taking a value), and could make Clang load a plugin or write a file.

#ifndef MEMLINT_COMPILE_FLAGS_FLAGS_H
#define MEMLINT_COMPILE_FLAGS_FLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <optional>
#include <string>
#include <vector>

namespace memlint::compile {

enum class Language : uint8_t { C, Cxx, Cuda };

/// nvcc splits values at commas, and other compilers do not.
enum class Syntax : uint8_t { Nvcc, Clang, Either };

struct Flags {
  /// From `-x`.
  std::optional<Language> Spoken;
  /// Such as "c++17", or empty.
  std::string Standard;
  /// `-DNAME=value` and `-UNAME`, in order.
  std::vector<std::string> Macros;
  /// Folders, all absolute.
  std::vector<std::string> QuoteDirectories;
  std::vector<std::string> IncludeDirectories;
  std::vector<std::string> SystemDirectories;
  std::vector<std::string> AfterDirectories;
  /// Absolute where the file was found, else left to the include search.
  std::vector<std::string> ForcedIncludes;
  /// Flags about the host that Clang's driver takes as they are.
  std::vector<std::string> Host;
  /// The newest named, such as 80 for `sm_80`; or 0.
  unsigned Architecture = 0;
  std::string CudaPath;
  std::string Output;

  bool operator==(const Flags &) const = default;
};

/// A command line without the compiler's name.
struct FlagList {
  llvm::ArrayRef<std::string> Arguments;
  Syntax Written = Syntax::Either;
  /// Where relative paths start.
  llvm::StringRef Directory;
};

/// Reads the lists as one. Fails when a flag lacks its value, or a file of
/// options cannot be read.
llvm::Expected<Flags> readFlags(llvm::ArrayRef<FlagList> Lists,
                                llvm::vfs::FileSystem &Files);

} // namespace memlint::compile

#endif
