// Downloads from memory that it has freed.
// LINT: --checks=-*,cuda-use-after-free
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY copy: fails cudaMemcpy.*cudaErrorInvalidValue
static bool copyAfterFree() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  ramp<<<1, Count>>>(device, 1);
  MUST(cudaGetLastError());
  float result[Count] = {};
  MUST(cudaFree(device));
  MUST(cudaMemcpy(result, device, Bytes, cudaMemcpyDeviceToHost));
  return verify::isRamp(result, Count, 1, 1);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv, {{"copy", copyAfterFree}});
}
