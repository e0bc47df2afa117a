// Downloads into pageable memory. The result is right, but the call waits for
// the stream.
// LINT: --checks=-*,cuda-pageable-async --fix-notes
// NEEDS: separate-host-memory
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY download: passes the copy blocked the host
// MENDED download: passes the host ran ahead
static bool downloadBehindKernel() {
  float *result = static_cast<float *>(malloc(Bytes));
  MUST(cudaHostRegister(result, Bytes, cudaHostRegisterDefault));
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  cudaEvent_t stalled;
  MUST(cudaEventCreate(&stalled));
  ramp<<<1, Count>>>(device, 1);
  stall<<<1, 1>>>();
  MUST(cudaGetLastError());
  MUST(cudaEventRecord(stalled));
  MUST(cudaMemcpyAsync(result, device, Bytes, cudaMemcpyDeviceToHost, 0));
  bool isAhead = cudaEventQuery(stalled) == cudaErrorNotReady;
  puts(isAhead ? "the host ran ahead" : "the copy blocked the host");
  MUST(cudaStreamSynchronize(0));
  bool isRight = verify::isRamp(result, Count, 1, 1);
  MUST(cudaEventDestroy(stalled));
  MUST(cudaFree(device));
  MUST(cudaHostUnregister(result));
  free(result);
  return isRight;
}

int main(int argc, char **argv) {
  return verify::run(argc, argv, {{"download", downloadBehindKernel}});
}
