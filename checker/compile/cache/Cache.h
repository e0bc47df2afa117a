// A folder of values by key, which can only ever cost time: whatever is
// damaged, missing or unwritable reads as a miss.

#ifndef MEMLINT_COMPILE_CACHE_CACHE_H
#define MEMLINT_COMPILE_CACHE_CACHE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>

namespace memlint::compile {

/// 32 hexadecimal digits that stand for these strings in this order.
std::string hashOf(llvm::ArrayRef<llvm::StringRef> Parts);

/// Safe to share between threads and processes.
class Cache {
public:
  /// A cache that stores nothing.
  Cache() = default;
  /// Creates Directory, private to the user. One that others can write to is
  /// not used.
  Cache(llvm::StringRef Directory, uint64_t MaxBytes);
  Cache(const Cache &) = delete;
  Cache &operator=(const Cache &) = delete;

  /// Key is any text. It must name all that the value depends on, the build of
  /// the code that computed it included.
  std::optional<std::string> get(llvm::StringRef Key) const;
  void put(llvm::StringRef Key, llvm::StringRef Value) const;

  bool isEnabled() const { return !Directory.empty(); }

private:
  std::string Directory;
  uint64_t MaxBytes = 0;
};

} // namespace memlint::compile

#endif
