// The fixes in their driver API form, with the check macro that they bring for
// a CUresult.
// LINT: --checks=-*,cuda-unchecked-error,cuda-memory-leak,cuda-missing-sync --fix
#include "check.h"
#include "kernels.h"
#include "verify.h"

#include <cuda.h>

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY download: fails wrong result
static bool readDuringDownload() {
  CUdeviceptr device;
  MUST(cudaSetDevice(0));
  cuMemAlloc(&device, Bytes);
  float *pinned;
  MUST(cudaMallocHost(&pinned, Bytes));
  memset(pinned, 0, Bytes);
  ramp<<<1, Count>>>(reinterpret_cast<float *>(device), 1);
  stall<<<1, 1>>>();
  MUST(cudaGetLastError());
  cuMemcpyDtoHAsync(pinned, device, Bytes, nullptr);
  bool isRight = verify::isRamp(pinned, Count, 1, 1);
  cuMemFree(device);
  MUST(cudaFreeHost(pinned));
  return isRight;
}

// BUGGY fill: leaks 256 bytes
// BUGGY fill --sabotage: fails wrong result
// MENDED fill --sabotage: fails CUresult 1
static bool fillUnchecked() {
  constexpr unsigned BitsOfOne = 0x3f800000;
  CUdeviceptr device;
  MUST(cudaSetDevice(0));
  cuMemAlloc(&device, Bytes);
  cuMemsetD32(device, BitsOfOne, verify::sabotaged(Count, 1 << 30));
  float result[Count];
  cuMemcpyDtoH(result, device, Bytes);
  return verify::isRamp(result, Count, 1, 0);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"download", readDuringDownload},
                      {"fill", fillUnchecked}});
}
