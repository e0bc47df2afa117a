// Downloads memory that nothing has written. The call succeeds, and gives
// whatever was there.
// LINT: --checks=-*,cuda-uninitialized-copy
#include "check.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY download: initcheck [Uu]ninitialized
static bool downloadUnwritten() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  float result[Count] = {};
  MUST(cudaMemcpy(result, device, Bytes, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 0, 0);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv, {{"download", downloadUnwritten}});
}
