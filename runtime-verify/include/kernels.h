// Kernels for one block, with a thread for each element.
#pragma once

/// Writes `first`, `first + 1`, and so on.
static __global__ void ramp(float *values, float first) {
  values[threadIdx.x] = first + threadIdx.x;
}

static __global__ void twice(float *values) { values[threadIdx.x] *= 2; }

/// Keeps its stream busy for about a quarter of a second, so that the host
/// always wins a race with the work behind it.
static __global__ void stall() {
  long long start = clock64();
  while (clock64() - start < 500000000LL) {
  }
}
