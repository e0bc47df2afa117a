// LLVM and libstdc++ call arc4random where the C library they were built for
// has it, as glibc does since 2.36. With a definition of its own, the program
// also starts on 2.35, which Ubuntu 22.04 has.

#include <cstdint>
#include <cstdlib>
#include <unistd.h>

extern "C" uint32_t arc4random() noexcept {
  uint32_t Value = 0;
  if (getentropy(&Value, sizeof Value) != 0)
    abort();
  return Value;
}
