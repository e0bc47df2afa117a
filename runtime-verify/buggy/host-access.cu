// Reads device memory on the host.
// LINT: --checks=-*,cuda-host-access
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY read: crashes
static bool readOnHost() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  ramp<<<1, Count>>>(device, 1);
  MUST(cudaGetLastError());
  float result[Count] = {};
  MUST(cudaDeviceSynchronize());
  for (int i = 0; i < Count; ++i)
    result[i] = device[i];
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 1, 1);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv, {{"read", readOnHost}});
}
