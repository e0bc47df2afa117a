// Computes a * x + y in managed memory, and loses an allocation at each kind of
// place where the fix can free it.
// LINT: --checks=-*,cuda-memory-leak --fix
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

__global__ void saxpy(float a, const float *x, float *y) {
  y[threadIdx.x] += a * x[threadIdx.x];
}

/// Leaves y = 3 * x + y, for x = 0, 1, ... and y = 1, 2, ...
static bool computeIn(float *x, float *y) {
  ramp<<<1, Count>>>(x, 0);
  ramp<<<1, Count>>>(y, 1);
  saxpy<<<1, Count>>>(3, x, y);
  MUST(cudaGetLastError());
  MUST(cudaDeviceSynchronize());
  return verify::isRamp(y, Count, 1, 4);
}

// BUGGY end-of-scope: leaks 256 bytes
static bool leakInEachTurn() {
  float *y;
  MUST(cudaMallocManaged(&y, Bytes));
  bool isRight = true;
  for (int turn = 0; turn < 3; ++turn) {
    float *x;
    MUST(cudaMallocManaged(&x, Bytes));
    isRight &= computeIn(x, y);
  }
  MUST(cudaFree(y));
  return isRight;
}

// BUGGY early-return: leaks 256 bytes
static bool leakOnSuccess() {
  float *x, *y;
  MUST(cudaMallocManaged(&x, Bytes));
  MUST(cudaMallocManaged(&y, Bytes));
  bool isRight = computeIn(x, y);
  MUST(cudaFree(x));
  if (isRight)
    return true;
  printf("the last element is %g\n", y[Count - 1]);
  MUST(cudaFree(y));
  return false;
}

struct Converged {};

static void iterate() {
  float *x, *y;
  MUST(cudaMallocManaged(&x, Bytes));
  MUST(cudaMallocManaged(&y, Bytes));
  bool isRight = computeIn(x, y);
  MUST(cudaFree(x));
  if (isRight) {
    throw Converged();
  }
  MUST(cudaFree(y));
}

// BUGGY throw: leaks 256 bytes
static bool leakOnThrow() {
  try {
    iterate();
  } catch (const Converged &) {
    return true;
  }
  return false;
}

// cudaFree does not wait for the users of this memory, so the fix has to.
// BUGGY stream-ordered: leaks 256 bytes
static bool leakFromPool() {
  float *x, *y;
  MUST(cudaMallocAsync(&x, Bytes, 0));
  MUST(cudaMallocManaged(&y, Bytes));
  bool isRight = computeIn(x, y);
  MUST(cudaFree(y));
  return isRight;
}

// BUGGY regrown: leaks 64
static bool allocateAgain() {
  float *values;
  MUST(cudaMallocManaged(&values, 64));
  MUST(cudaMallocManaged(&values, 128));
  values[31] = 1;
  bool isRight = values[31] == 1;
  MUST(cudaFree(values));
  return isRight;
}

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"regrown", allocateAgain},
                      {"end-of-scope", leakInEachTurn},
                      {"early-return", leakOnSuccess},
                      {"throw", leakOnThrow},
                      {"stream-ordered", leakFromPool}});
}
