// Gets a byte count wrong in each way that has a suggestion.
// LINT: --checks=-*,cuda-copy-size --fix-notes
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY elements: fails wrong result
static bool copyElements() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  ramp<<<1, Count>>>(device, 1);
  MUST(cudaGetLastError());
  float result[Count] = {};
  MUST(cudaMemcpy(result, device, Count * sizeof(*device), cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 1, 1);
}

// BUGGY smaller-type: fails wrong result
static bool copySmallerType() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  ramp<<<1, Count>>>(device, 1);
  MUST(cudaGetLastError());
  float result[Count] = {};
  MUST(cudaMemcpy(result, device, Count * sizeof(*device),
                  cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 1, 1);
}

// BUGGY pointer: fails cudaErrorInvalidValue
static bool copyPointerSizes() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  ramp<<<1, Count>>>(device, 1);
  MUST(cudaGetLastError());
  float result[Count] = {};
  MUST(cudaMemcpy(result, device, Count * sizeof(*device),
                  cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 1, 1);
}

// BUGGY allocated-type: memcheck Invalid __global__ write
static bool allocateSmallerType() {
  float *device;
  MUST(cudaMalloc(&device, Count * sizeof(*device)));
  ramp<<<1, Count>>>(device, 1);
  MUST(cudaGetLastError());
  float result[Count] = {};
  MUST(cudaMemcpy(result, device, Bytes, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 1, 1);
}

__global__ void boundedRamp(float *values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] = 1 + i;
}

// BUGGY allocated-elements: memcheck Invalid __global__ write
static bool allocateElements() {
  float *device;
  MUST(cudaMalloc(&device, Count * sizeof(*device)));
  boundedRamp<<<1, 256>>>(device, Count);
  MUST(cudaGetLastError());
  float result[Count] = {};
  MUST(cudaMemcpy(result, device, Bytes, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 1, 1);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"elements", copyElements},
                      {"smaller-type", copySmallerType},
                      {"pointer", copyPointerSizes},
                      {"allocated-type", allocateSmallerType},
                      {"allocated-elements", allocateElements}});
}
