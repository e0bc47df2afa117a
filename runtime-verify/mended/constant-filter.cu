// Smooths a signal with taps in constant memory, which a kernel first tries to
// normalize in place.
// LINT: --checks=-*,cuda-constant-write --fix-notes
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

constexpr int Taps = 3;

__device__ float taps[Taps];

__global__ void normalize(float total) { taps[threadIdx.x] /= total; }

__global__ void filter(const float *signal, float *smooth) {
  float sum = 0;
  for (int tap = 0; tap < Taps; ++tap)
    sum += taps[tap] * signal[threadIdx.x + tap];
  smooth[threadIdx.x] = sum;
}

// BUGGY smooth: fails cudaError|wrong result
static bool smoothRamp() {
  const float weights[Taps] = {1, 2, 1};
  MUST(cudaMemcpyToSymbol(taps, weights, sizeof weights));
  float *signal, *smooth;
  MUST(cudaMalloc(&signal, (Count + Taps - 1) * sizeof(float)));
  MUST(cudaMalloc(&smooth, Bytes));
  ramp<<<1, Count + Taps - 1>>>(signal, 0);
  normalize<<<1, Taps>>>(4);
  filter<<<1, Count>>>(signal, smooth);
  MUST(cudaGetLastError());
  float result[Count];
  MUST(cudaMemcpy(result, smooth, Bytes, cudaMemcpyDeviceToHost));
  MUST(cudaFree(signal));
  MUST(cudaFree(smooth));
  return verify::isRamp(result, Count, 1, 1);
}

int main(int argc, char **argv) {
  return verify::run(argc, argv, {{"smooth", smoothRamp}});
}
