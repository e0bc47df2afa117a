// Checks everything but the launch. No later call reports a block that is too
// large.
// LINT: --checks=-*,cuda-unchecked-launch --fix
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY launch --sabotage: fails wrong result
// MENDED launch --sabotage: fails cudaGetLastError\(\): cudaErrorInvalid
static bool launchUnchecked() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  MUST(cudaMemset(device, 0, Bytes));
  ramp<<<1, verify::sabotaged(Count, 4096)>>>(device, 1);
  MUST(cudaGetLastError());
  MUST(cudaDeviceSynchronize());
  float result[Count];
  MUST(cudaMemcpy(result, device, Bytes, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 1, 1);
}

// A direct call, so that no unknown caller could collect the launch's error.
int main(int argc, char **argv) {
  if (verify::selects(argc, argv, "launch"))
    return verify::conclude(launchUnchecked());
  fprintf(stderr, "usage: %s launch [--sabotage]\n", argv[0]);
  return 2;
}
