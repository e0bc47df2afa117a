// Frees one allocation through two pointers.
// LINT: --checks=-*,cuda-double-free
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY alias: fails cudaFree\(alias\): cudaErrorInvalidValue
static bool freeTwice() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  ramp<<<1, Count>>>(device, 1);
  MUST(cudaGetLastError());
  float result[Count] = {};
  MUST(cudaMemcpy(result, device, Bytes, cudaMemcpyDeviceToHost));
  float *alias = device;
  MUST(cudaFree(device));
  MUST(cudaFree(alias));
  return verify::isRamp(result, Count, 1, 1);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv, {{"alias", freeTwice}});
}
