// Declares 80 KB of constant data, in two tables that each fit.
// LINT: --checks=-*,cuda-constant-size
// BUGGY build: rejected too much global constant data

__constant__ float sines[10240];
__constant__ float cosines[10240];

__global__ void tangents(float *values) {
  values[threadIdx.x] = sines[threadIdx.x] / cosines[threadIdx.x];
}
