// Adds two vectors and compares with the CPU. No status is checked, and the
// program has no check macro, so the fix brings its own.
// LINT: --checks=-*,cuda-unchecked-error,cuda-unchecked-launch,cuda-memory-leak --fix
#include "verify.h"

constexpr int Count = 611;
constexpr size_t Bytes = Count * sizeof(float);

__global__ void add(const float *a, const float *b, float *sum, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    sum[i] = a[i] + b[i];
}

// BUGGY add: leaks 2,?444 bytes
// BUGGY add --sabotage: fails wrong result
// MENDED add --sabotage: fails invalid argument
static bool addVectors() {
  float a[Count], b[Count], sum[Count];
  for (int i = 0; i < Count; ++i) {
    a[i] = 0.5f * i;
    b[i] = 1.0f / (i + 1);
  }
  float *deviceA, *deviceB, *deviceSum;
  cudaMalloc(&deviceA, Bytes);
  cudaMalloc(&deviceB, Bytes);
  cudaMalloc(&deviceSum, Bytes);
  cudaMemcpy(deviceA, a, Bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(deviceB, verify::sabotaged<float *>(b, nullptr), Bytes,
             cudaMemcpyHostToDevice);
  add<<<(Count + 255) / 256, 256>>>(deviceA, deviceB, deviceSum, Count);
  cudaMemcpy(sum, deviceSum, Bytes, cudaMemcpyDeviceToHost);
  cudaFree(deviceA);
  cudaFree(deviceB);

  int mistakes = 0;
  for (int i = 0; i < Count; ++i)
    mistakes += sum[i] != a[i] + b[i];
  return mistakes == 0;
}

// A direct call, so that no unknown caller could collect the launch's error.
int main(int argc, char **argv) {
  if (verify::selects(argc, argv, "add"))
    return verify::conclude(addVectors());
  fprintf(stderr, "usage: %s add [--sabotage]\n", argv[0]);
  return 2;
}
