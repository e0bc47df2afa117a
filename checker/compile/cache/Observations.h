// All that a parse learnt from the disk. Its result stands while each
// observation holds: the content of what it read, and the absence of what it
// looked for, which is how a new header that shadows an old one is seen.

#ifndef MEMLINT_COMPILE_CACHE_OBSERVATIONS_H
#define MEMLINT_COMPILE_CACHE_OBSERVATIONS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"

#include <map>
#include <optional>
#include <string>

namespace memlint::compile {

enum class PathKind : uint8_t { Missing, Directory, File };

class Observations {
public:
  void sawPath(llvm::StringRef Path, PathKind Kind);
  /// Stamp is from stampOf, taken before the read; or 0.
  void sawContent(llvm::StringRef Path, llvm::StringRef Bytes, uint64_t Stamp);

  std::string encode() const;
  /// The files whose content an encoded list covers.
  static llvm::StringSet<> filesRead(llvm::StringRef Encoded);

private:
  struct Seen {
    PathKind Kind = PathKind::Missing;
    uint64_t Content = 0;
    uint64_t Stamp = 0;
  };
  std::map<std::string, Seen> Paths;
};

/// Stands for a file's identity and time of last change, which no edit can
/// keep. It is 0 for a file so fresh that another edit could share that time.
uint64_t stampOf(llvm::StringRef Path);

/// Looks at each path once, however many lists name it.
class Verifier {
public:
  bool holds(llvm::StringRef Encoded);

private:
  struct Current {
    PathKind Kind = PathKind::Missing;
    uint64_t Stamp = 0;
    std::optional<uint64_t> Content;
  };
  llvm::StringMap<Current> Paths;
};

} // namespace memlint::compile

#endif
