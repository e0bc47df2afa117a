// Hands pageable memory to a kernel.
// LINT: --checks=-*,cuda-device-access
// NEEDS: separate-host-memory
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;

// BUGGY kernel: fails cudaErrorIllegalAddress
static bool writeToStack() {
  float result[Count] = {};
  ramp<<<1, Count>>>(result, 1);
  MUST(cudaGetLastError());
  MUST(cudaDeviceSynchronize());
  return verify::isRamp(result, Count, 1, 1);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv, {{"kernel", writeToStack}});
}
