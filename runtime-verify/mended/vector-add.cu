// Adds two vectors and compares with the CPU. No status is checked, and the
// program has no check macro, so the fix brings its own.
// LINT: --checks=-*,cuda-unchecked-error,cuda-unchecked-launch,cuda-memory-leak --fix
#include "verify.h"

#ifndef CUDA_CHECK
#include <stdio.h>
#include <stdlib.h>
#define CUDA_CHECK(call) \
  do { \
    cudaError_t cuda_check_status = (call); \
    if (cuda_check_status != cudaSuccess && \
        cuda_check_status != cudaErrorCudartUnloading) { \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, \
              cudaGetErrorString(cuda_check_status)); \
      exit(EXIT_FAILURE); \
    } \
  } while (0)
#endif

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
  CUDA_CHECK(cudaMalloc(&deviceA, Bytes));
  CUDA_CHECK(cudaMalloc(&deviceB, Bytes));
  CUDA_CHECK(cudaMalloc(&deviceSum, Bytes));
  CUDA_CHECK(cudaMemcpy(deviceA, a, Bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(deviceB, verify::sabotaged<float *>(b, nullptr), Bytes,
             cudaMemcpyHostToDevice));
  add<<<(Count + 255) / 256, 256>>>(deviceA, deviceB, deviceSum, Count);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(sum, deviceSum, Bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(deviceA));
  CUDA_CHECK(cudaFree(deviceB));

  int mistakes = 0;
  for (int i = 0; i < Count; ++i)
    mistakes += sum[i] != a[i] + b[i];
  CUDA_CHECK(cudaFree(deviceSum));
  return mistakes == 0;
}

// A direct call, so that no unknown caller could collect the launch's error.
int main(int argc, char **argv) {
  if (verify::selects(argc, argv, "add"))
    return verify::conclude(addVectors());
  fprintf(stderr, "usage: %s add [--sabotage]\n", argv[0]);
  return 2;
}
