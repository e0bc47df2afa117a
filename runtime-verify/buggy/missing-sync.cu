// Reads results before the work that writes them has run.
// LINT: --checks=-*,cuda-missing-sync --fix
// NEEDS: demand-paging
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY stream: fails wrong result
static bool readDuringDownload() {
  cudaStream_t stream;
  MUST(cudaStreamCreate(&stream));
  float *pinned, *device;
  MUST(cudaMallocHost(&pinned, Bytes));
  MUST(cudaMalloc(&device, Bytes));
  memset(pinned, 0, Bytes);
  ramp<<<1, Count, 0, stream>>>(device, 1);
  stall<<<1, 1, 0, stream>>>();
  MUST(cudaGetLastError());
  MUST(cudaMemcpyAsync(pinned, device, Bytes, cudaMemcpyDeviceToHost, stream));
  bool isRight = verify::isRamp(pinned, Count, 1, 1);
  MUST(cudaFree(device));
  MUST(cudaFreeHost(pinned));
  MUST(cudaStreamDestroy(stream));
  return isRight;
}

// The first launches load the kernels, which could wait for the stall.
// BUGGY device: fails wrong result
static bool readDuringKernel() {
  float *managed;
  MUST(cudaMallocManaged(&managed, Bytes));
  ramp<<<1, Count>>>(managed, 0);
  twice<<<1, Count>>>(managed);
  MUST(cudaGetLastError());
  MUST(cudaDeviceSynchronize());
  stall<<<1, 1>>>();
  twice<<<1, Count>>>(managed);
  MUST(cudaGetLastError());
  bool isRight = managed[1] == 4;
  MUST(cudaFree(managed));
  return isRight;
}

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"stream", readDuringDownload},
                      {"device", readDuringKernel}});
}
