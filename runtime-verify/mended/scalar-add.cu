// Adds two numbers on the device, and loses the download's status in each way
// that has a fix.
// LINT: --checks=-*,cuda-unchecked-error --fix
#include "check.h"
#include "verify.h"

#include <assert.h>

__global__ void add(int a, int b, int *sum) { *sum = a + b; }

// BUGGY discarded --sabotage: fails wrong result
// MENDED discarded --sabotage: fails cudaErrorInvalidValue
static bool discardStatus() {
  int *device;
  MUST(cudaMalloc(&device, sizeof(int)));
  add<<<1, 1>>>(2, 7, device);
  MUST(cudaGetLastError());
  int sum = 0;
  int *source = verify::sabotaged<int *>(device, nullptr);
  MUST(cudaMemcpy(&sum, source, sizeof sum, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return sum == 9;
}

// BUGGY overwritten --sabotage: fails wrong result
// MENDED overwritten --sabotage: fails cudaErrorInvalidValue
static bool overwriteStatus() {
  int *device;
  MUST(cudaMalloc(&device, sizeof(int)));
  add<<<1, 1>>>(2, 7, device);
  MUST(cudaGetLastError());
  int sum = 0;
  int *source = verify::sabotaged<int *>(device, nullptr);
  cudaError_t status;
  status = cudaMemcpy(&sum, source, sizeof sum, cudaMemcpyDeviceToHost);
  MUST(status);
  status = cudaFree(device);
  MUST(status);
  return sum == 9;
}

// BUGGY never-read --sabotage: fails wrong result
// MENDED never-read --sabotage: fails cudaErrorInvalidValue
static bool neverReadStatus() {
  int *device;
  MUST(cudaMalloc(&device, sizeof(int)));
  add<<<1, 1>>>(2, 7, device);
  MUST(cudaGetLastError());
  int sum = 0;
  int *source = verify::sabotaged<int *>(device, nullptr);
  cudaError_t status;
  status = cudaMemcpy(&sum, source, sizeof sum, cudaMemcpyDeviceToHost);
  MUST(status);
  MUST(cudaFree(device));
  return sum == 9;
}

// The programs are built with NDEBUG, which removes the copy.
// BUGGY in-assert: fails wrong result
// MENDED in-assert --sabotage: fails cudaErrorInvalidValue
static bool assertStatus() {
  int *device;
  MUST(cudaMalloc(&device, sizeof(int)));
  add<<<1, 1>>>(2, 7, device);
  MUST(cudaGetLastError());
  int sum = 0;
  int *source = verify::sabotaged<int *>(device, nullptr);
  MUST(cudaMemcpy(&sum, source, sizeof sum, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return sum == 9;
}

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"discarded", discardStatus},
                      {"overwritten", overwriteStatus},
                      {"never-read", neverReadStatus},
                      {"in-assert", assertStatus}});
}
