// Expects cudaMemset to write floats. It writes the value to each byte.
// LINT: --checks=-*,cuda-memset-value
#include "check.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY float: fails wrong result
static bool fillWithOnes() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  MUST(cudaMemset(device, 1.0f, Bytes));
  float result[Count] = {};
  MUST(cudaMemcpy(result, device, Bytes, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 1, 0);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv, {{"float", fillWithOnes}});
}
