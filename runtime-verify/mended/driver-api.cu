// The fixes in their driver API form, with the check macro that they bring for
// a CUresult.
// LINT: --checks=-*,cuda-unchecked-error,cuda-memory-leak,cuda-missing-sync --fix
#include "check.h"
#include "kernels.h"
#include "verify.h"

#include <cuda.h>

#ifndef CU_CHECK
#include <stdio.h>
#include <stdlib.h>
#define CU_CHECK(call) \
  do { \
    CUresult cuda_check_status = (call); \
    if (cuda_check_status != CUDA_SUCCESS && \
        cuda_check_status != CUDA_ERROR_DEINITIALIZED) { \
      fprintf(stderr, "%s:%d: CUresult %d\n", __FILE__, __LINE__, \
              (int)cuda_check_status); \
      exit(EXIT_FAILURE); \
    } \
  } while (0)
#endif

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY download: fails wrong result
static bool readDuringDownload() {
  CUdeviceptr device;
  MUST(cudaSetDevice(0));
  CU_CHECK(cuMemAlloc(&device, Bytes));
  float *pinned;
  MUST(cudaMallocHost(&pinned, Bytes));
  memset(pinned, 0, Bytes);
  ramp<<<1, Count>>>(reinterpret_cast<float *>(device), 1);
  stall<<<1, 1>>>();
  MUST(cudaGetLastError());
  CU_CHECK(cuMemcpyDtoHAsync(pinned, device, Bytes, nullptr));
  CU_CHECK(cuStreamSynchronize(nullptr));
  bool isRight = verify::isRamp(pinned, Count, 1, 1);
  CU_CHECK(cuMemFree(device));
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
  CU_CHECK(cuMemAlloc(&device, Bytes));
  CU_CHECK(cuMemsetD32(device, BitsOfOne, verify::sabotaged(Count, 1 << 30)));
  float result[Count];
  CU_CHECK(cuMemcpyDtoH(result, device, Bytes));
  CU_CHECK(cuMemFree(device));
  return verify::isRamp(result, Count, 1, 0);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"download", readDuringDownload},
                      {"fill", fillUnchecked}});
}
