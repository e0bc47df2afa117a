// Prefetches memory that is not managed.
// LINT: --checks=-*,cuda-managed-only
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY prefetch: fails cudaMemPrefetchAsync.*cudaErrorInvalidValue
static bool prefetchDeviceMemory() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
  MUST(cudaMemPrefetchAsync(device, Bytes, gpu, 0));
  ramp<<<1, Count>>>(device, 1);
  MUST(cudaGetLastError());
  float result[Count] = {};
  MUST(cudaMemcpy(result, device, Bytes, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 1, 1);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv, {{"prefetch", prefetchDeviceMemory}});
}
