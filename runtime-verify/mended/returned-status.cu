// Functions that hand their failures to the caller, and drop one. The fix has
// to return it, and not to end the process.
// LINT: --checks=-*,cuda-unchecked-error --fix
#include "verify.h"

#include <cuda.h>

#ifndef CUDA_RETURN_IF_ERROR
#define CUDA_RETURN_IF_ERROR(call) \
  do { \
    cudaError_t cuda_check_status = (call); \
    if (cuda_check_status != cudaSuccess) \
      return cuda_check_status; \
  } while (0)
#endif

#ifndef CU_RETURN_IF_ERROR
#define CU_RETURN_IF_ERROR(call) \
  do { \
    CUresult cuda_check_status = (call); \
    if (cuda_check_status != CUDA_SUCCESS) \
      return cuda_check_status; \
  } while (0)
#endif

constexpr size_t Bytes = 64;

static cudaError_t clear(void *device) {
  CUDA_RETURN_IF_ERROR(cudaMemset(verify::sabotaged<void *>(device, nullptr), 0, Bytes));
  return cudaDeviceSynchronize();
}

static CUresult clearByDriver(CUdeviceptr device) {
  CU_RETURN_IF_ERROR(cuMemsetD8(verify::sabotaged<CUdeviceptr>(device, 0), 0, Bytes));
  return cuCtxSynchronize();
}

/// Says so when the caller hears of a failure.
static bool clears(bool usesDriver) {
  void *device;
  if (cudaMalloc(&device, Bytes) != cudaSuccess)
    return false;
  bool hasFailed = usesDriver
                       ? clearByDriver((CUdeviceptr)device) != CUDA_SUCCESS
                       : clear(device) != cudaSuccess;
  puts(hasFailed ? "the caller heard of it" : "the caller heard nothing");
  return cudaFree(device) == cudaSuccess && !verify::isSabotaged;
}

// BUGGY runtime --sabotage: fails heard nothing
// MENDED runtime --sabotage: fails heard of it
static bool byRuntime() { return clears(false); }

// BUGGY driver --sabotage: fails heard nothing
// MENDED driver --sabotage: fails heard of it
static bool byDriver() { return clears(true); }

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"runtime", byRuntime}, {"driver", byDriver}});
}
