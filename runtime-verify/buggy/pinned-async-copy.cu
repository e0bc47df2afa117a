// Copies between pinned and device memory on a stream. The runtime rejects no
// kind here, so a wrong one is silent.
// LINT: --checks=-*,cuda-memcpy-direction,cuda-memory-leak --fix
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

static void doubleOnDevice(float *device, cudaStream_t stream) {
  twice<<<1, Count, 0, stream>>>(device);
  MUST(cudaGetLastError());
}

// BUGGY other-kind: passes
static bool downloadWithUploadKind() {
  cudaStream_t stream;
  MUST(cudaStreamCreate(&stream));
  float *pinned, *device;
  MUST(cudaMallocHost(&pinned, Bytes));
  MUST(cudaMalloc(&device, Bytes));
  for (int i = 0; i < Count; ++i)
    pinned[i] = i;
  MUST(cudaMemcpyAsync(device, pinned, Bytes, cudaMemcpyHostToDevice, stream));
  doubleOnDevice(device, stream);
  MUST(cudaMemcpyAsync(pinned, device, Bytes, cudaMemcpyHostToDevice, stream));
  MUST(cudaStreamSynchronize(stream));
  bool isRight = verify::isRamp(pinned, Count, 0, 2);
  MUST(cudaFree(device));
  MUST(cudaFreeHost(pinned));
  MUST(cudaStreamDestroy(stream));
  return isRight;
}

// BUGGY swap: fails wrong result
static bool uploadWithSwappedPointers() {
  cudaStream_t stream;
  MUST(cudaStreamCreate(&stream));
  float *pinned, *device;
  MUST(cudaMallocHost(&pinned, Bytes));
  MUST(cudaMalloc(&device, Bytes));
  for (int i = 0; i < Count; ++i)
    pinned[i] = i;
  MUST(cudaMemcpyAsync(pinned, device, Bytes, cudaMemcpyHostToDevice, stream));
  doubleOnDevice(device, stream);
  MUST(cudaMemcpyAsync(pinned, device, Bytes, cudaMemcpyDeviceToHost, stream));
  MUST(cudaStreamSynchronize(stream));
  bool isRight = verify::isRamp(pinned, Count, 0, 2);
  MUST(cudaFree(device));
  MUST(cudaFreeHost(pinned));
  MUST(cudaStreamDestroy(stream));
  return isRight;
}

// BUGGY leak: leaks 256 bytes
static bool keepPinnedBuffer() {
  cudaStream_t stream;
  MUST(cudaStreamCreate(&stream));
  float *pinned, *device;
  MUST(cudaMallocHost(&pinned, Bytes));
  MUST(cudaMalloc(&device, Bytes));
  for (int i = 0; i < Count; ++i)
    pinned[i] = i;
  MUST(cudaMemcpyAsync(device, pinned, Bytes, cudaMemcpyHostToDevice, stream));
  doubleOnDevice(device, stream);
  MUST(cudaMemcpyAsync(pinned, device, Bytes, cudaMemcpyDeviceToHost, stream));
  MUST(cudaStreamSynchronize(stream));
  bool isRight = verify::isRamp(pinned, Count, 0, 2);
  MUST(cudaFree(device));
  MUST(cudaStreamDestroy(stream));
  return isRight;
}

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"other-kind", downloadWithUploadKind},
                      {"swap", uploadWithSwappedPointers},
                      {"leak", keepPinnedBuffer}});
}
