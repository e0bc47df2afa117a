// Passes pointers with one level of indirection too few or too many.
// LINT: --checks=-*,cuda-pointer-argument --fix
#include "check.h"
#include "kernels.h"
#include "verify.h"

#include <vector>

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY add-address: fails cudaErrorInvalidValue
static bool allocateIntoNull() {
  float *device = nullptr;
  MUST(cudaMalloc((void **)&device, Bytes));
  ramp<<<1, Count>>>(device, 1);
  MUST(cudaGetLastError());
  float result[Count] = {};
  MUST(cudaMemcpy(result, device, Bytes, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 1, 1);
}

// BUGGY drop-address: fails cudaErrorInvalidValue
static bool copyFromPointerItself() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  ramp<<<1, Count>>>(device, 1);
  MUST(cudaGetLastError());
  float result[Count] = {};
  MUST(cudaMemcpy(result, device, Bytes, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Count, 1, 1);
}

// BUGGY container: fails wrong result
static bool uploadVectorItself() {
  // So few elements that the copy stays inside the vector object.
  constexpr int Few = 4;
  std::vector<float> values = {1, 2, 3, 4};
  float *device;
  MUST(cudaMalloc(&device, Few * sizeof(float)));
  MUST(cudaMemcpy(device, values.data(), Few * sizeof(float),
                  cudaMemcpyHostToDevice));
  float result[Few];
  MUST(cudaMemcpy(result, device, sizeof result, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(result, Few, 1, 1);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"add-address", allocateIntoNull},
                      {"drop-address", copyFromPointerItself},
                      {"container", uploadVectorItself}});
}
