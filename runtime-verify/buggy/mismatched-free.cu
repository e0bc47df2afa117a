// Releases each kind of memory with the function for another.
// LINT: --checks=-*,cuda-mismatched-free --fix
#include "check.h"
#include "kernels.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

/// Works for a buffer in any space.
static bool holdsData(float *values) {
  float sent[Count], received[Count];
  for (int i = 0; i < Count; ++i)
    sent[i] = i;
  MUST(cudaMemcpy(values, sent, Bytes, cudaMemcpyDefault));
  MUST(cudaMemcpy(received, values, Bytes, cudaMemcpyDefault));
  return verify::isRamp(received, Count, 0, 1);
}

// BUGGY pinned: fails cudaErrorInvalidValue
static bool releasePinned() {
  float *values;
  MUST(cudaMallocHost(&values, Bytes));
  bool isRight = holdsData(values);
  MUST(cudaFree(values));
  return isRight;
}

// BUGGY device: fails cudaErrorInvalidValue
static bool releaseDevice() {
  float *values;
  MUST(cudaMalloc(&values, Bytes));
  bool isRight = holdsData(values);
  MUST(cudaFreeHost(values));
  return isRight;
}

// BUGGY malloc: fails cudaErrorInvalidValue
static bool releaseMalloc() {
  float *values = static_cast<float *>(malloc(Bytes));
  bool isRight = holdsData(values);
  MUST(cudaFree(values));
  return isRight;
}

// BUGGY new: fails cudaErrorInvalidValue
static bool releaseNew() {
  float *values = new float[Count];
  bool isRight = holdsData(values);
  MUST(cudaFree(values));
  return isRight;
}

// BUGGY free: crashes
static bool freeDevice() {
  float *values;
  MUST(cudaMalloc(&values, Bytes));
  bool isRight = holdsData(values);
  free(values);
  return isRight;
}

// BUGGY delete: crashes
static bool deleteManaged() {
  float *values;
  MUST(cudaMallocManaged(&values, Bytes));
  bool isRight = holdsData(values);
  delete[] values;
  return isRight;
}

// The right release does not wait for a pool's block by itself.
// BUGGY pool: fails cudaErrorInvalidValue
static bool releasePoolBlock() {
  float *values;
  MUST(cudaMallocAsync(&values, Bytes, 0));
  bool isRight = holdsData(values);
  stall<<<1, 1>>>();
  twice<<<1, Count>>>(values);
  MUST(cudaGetLastError());
  MUST(cudaFreeHost(values));
  return isRight;
}

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"pinned", releasePinned},
                      {"device", releaseDevice},
                      {"malloc", releaseMalloc},
                      {"new", releaseNew},
                      {"free", freeDevice},
                      {"delete", deleteManaged},
                      {"pool", releasePoolBlock}});
}
