// Sends values to the device and back. The same contradiction needs a different
// repair in each scenario.
// LINT: --checks=-*,cuda-memcpy-direction --fix
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

// BUGGY other-kind: fails cudaErrorInvalidValue
static bool downloadWithUploadKind() {
  float sent[Count], received[Count];
  for (int i = 0; i < Count; ++i)
    sent[i] = i;
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  MUST(cudaMemcpy(device, sent, Bytes, cudaMemcpyHostToDevice));
  twice<<<1, Count>>>(device);
  MUST(cudaGetLastError());
  MUST(cudaMemcpy(received, device, Bytes, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(received, Count, 0, 2);
}

// BUGGY swap: fails cudaErrorInvalidValue
static bool uploadWithSwappedPointers() {
  float sent[Count], received[Count];
  for (int i = 0; i < Count; ++i)
    sent[i] = i;
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  MUST(cudaMemcpy(device, sent, Bytes, cudaMemcpyHostToDevice));
  twice<<<1, Count>>>(device);
  MUST(cudaGetLastError());
  MUST(cudaMemcpy(received, device, Bytes, cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(received, Count, 0, 2);
}

// The pitches have to change places with their pointers.
// BUGGY swap-2d: fails cudaErrorInvalid
static bool uploadRowsWithSwappedPointers() {
  constexpr size_t Rows = 4, Width = Bytes / Rows;
  float sent[Count], received[Count];
  for (int i = 0; i < Count; ++i)
    sent[i] = i;
  float *device;
  size_t pitch;
  MUST(cudaMallocPitch(&device, &pitch, Width, Rows));
  MUST(cudaMemcpy2D(device, pitch, sent, Width, Width, Rows,
                    cudaMemcpyHostToDevice));
  MUST(cudaMemcpy2D(received, Width, device, pitch, Width, Rows,
                    cudaMemcpyDeviceToHost));
  MUST(cudaFree(device));
  return verify::isRamp(received, Count, 0, 1);
}

__device__ float table[Count];

// The default kind says that the source is on the host. The runtime copies
// correctly all the same.
// BUGGY default-kind: passes
static bool fillSymbolFromDevice() {
  float *device;
  MUST(cudaMalloc(&device, Bytes));
  ramp<<<1, Count>>>(device, 1);
  MUST(cudaGetLastError());
  MUST(cudaMemcpyToSymbol(table, device, Bytes, 0, cudaMemcpyDeviceToDevice));
  float received[Count];
  MUST(cudaMemcpyFromSymbol(received, table, Bytes));
  MUST(cudaFree(device));
  return verify::isRamp(received, Count, 1, 1);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"other-kind", downloadWithUploadKind},
                      {"swap", uploadWithSwappedPointers},
                      {"swap-2d", uploadRowsWithSwappedPointers},
                      {"default-kind", fillSymbolFromDevice}});
}
