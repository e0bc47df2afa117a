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

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace memlint::compile {

enum class Language : uint8_t { C, Cxx, Cuda };

/// nvcc splits values at commas, and other compilers do not.
enum class Syntax : uint8_t { Nvcc, Clang, Either };

/// Macros that a compiler defines by itself, each as a list of numbers. With an
/// empty list, the macro is not defined.
using PredefinedMacros = std::map<std::string, std::vector<unsigned>>;

/// For flags that name none.
inline constexpr unsigned DefaultArchitecture = 90;

struct Flags {
  /// From `-x`.
  std::optional<Language> Spoken;
  /// Such as "c++17", or empty.
  std::string Standard;
  /// `-DNAME=value` and `-UNAME`, in order.
  std::vector<std::string> Macros;
  /// What switches such as `-O2` and `-fno-rtti` tell the code.
  PredefinedMacros Predefined;
  /// Folders, all absolute.
  std::vector<std::string> QuoteDirectories;
  std::vector<std::string> IncludeDirectories;
  std::vector<std::string> SystemDirectories;
  std::vector<std::string> AfterDirectories;
  /// Absolute where the file was found, else left to the include search.
  std::vector<std::string> ForcedIncludes;
  /// Flags about the host that Clang's driver takes as they are.
  std::vector<std::string> Host;
  /// Those that code is compiled for, such as 80 for `compute_80`.
  std::set<unsigned> Architectures;
  /// From `-ccbin`.
  std::string HostCompiler;
  std::string CudaPath;
  std::string Output;

  bool operator==(const Flags &) const = default;
};

/// A tree that has moved, as one that was built in a container.
struct Relocation {
  std::string From;
  std::string To;

  std::string apply(llvm::StringRef Path) const;
};

/// A command line without the compiler's name.
struct FlagList {
  llvm::ArrayRef<std::string> Arguments;
  Syntax Written = Syntax::Either;
  /// Where relative paths start.
  llvm::StringRef Directory;
  Relocation Moved;
  /// A file of options that is gone is noted, and is no error.
  bool MayLackFiles = false;
};

/// What reading saw that does not affect a parse.
struct FlagNotes {
  /// Each include folder: its absolute path, and how the flags spell it.
  std::vector<std::pair<std::string, std::string>> Spellings;
  std::vector<std::string> MissingFiles;
};

/// Reads the lists as one. Fails when a flag lacks its value, or a file of
/// options cannot be read.
llvm::Expected<Flags> readFlags(llvm::ArrayRef<FlagList> Lists,
                                llvm::vfs::FileSystem &Files,
                                FlagNotes *Notes = nullptr);

/// Takes out the words that name a source file and are no flag's value.
std::vector<std::string> takeFileNames(std::vector<std::string> &Arguments);

} // namespace memlint::compile

#endif
