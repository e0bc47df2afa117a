// RUN: findings --checks='-*,cuda-unchecked-error' %s | %{only}

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <tuple>

#define OK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
__global__ void kernel() {}

void discarded(float *d) {
  OK(cudaMemset(d, 0, 4));
  cudaMemset(d, 0, 4); // CHECK: :[[@LINE]]: [cuda-unchecked-error] {{.*}}cudaMemset{{.*}}discarded
}

void driver(CUdeviceptr d) {
  if (cuMemsetD8(d, 0, 4) != CUDA_SUCCESS)
    exit(1);
  cuMemsetD8(d, 0, 4); // CHECK: :[[@LINE]]: [cuda-unchecked-error] {{.*}}cuMemsetD8
}

void overwritten(float *d) {
  cudaError_t status = cudaMemset(d, 0, 4); // CHECK: :[[@LINE]]: [cuda-unchecked-error] {{.*}}cudaMemset{{.*}}overwritten
  status = cudaDeviceSynchronize(); // CHECK: :[[@LINE]]: note:
  OK(status);
}

void neverRead(float *d) {
  cudaError_t status = cudaMemset(d, 0, 4); // CHECK: :[[@LINE]]: [cuda-unchecked-error] {{.*}}cudaMemset
}

void readLater(float *d) {
  cudaError_t first = cudaMemset(d, 0, 4);
  cudaError_t second = cudaDeviceSynchronize();
  OK(first);
  OK(second);
}

void onlyLastTurnIsRead(float *d, int n) {
  cudaError_t status = cudaSuccess;
  for (int i = 0; i < n; ++i)
    status = cudaMemset(d + i, 0, 4); // CHECK: :[[@LINE]]: [cuda-unchecked-error] {{.*}}cudaMemset
  OK(status);
}

static cudaError_t wrapper(float *d) { return cudaMemset(d, 0, 4); }
void throughWrapper(float *d) {
  OK(wrapper(d));
  wrapper(d); // CHECK: :[[@LINE]]: [cuda-unchecked-error] {{.*}}'wrapper'
}

static void ignores(cudaError_t) {} // CHECK: :[[@LINE]]: [cuda-unchecked-error] 'ignores' never reads
void outOfSight(cudaError_t);
void handedOn(float *d) {
  outOfSight(cudaMemset(d, 0, 4));
  ignores(cudaMemset(d, 0, 4)); // CHECK: :[[@LINE]]: note: {{.*}}cudaMemset
}

void inAssert(float *d) {
  cudaError_t status = cudaMemset(d, 0, 4);
  assert(status == cudaSuccess);
  assert(cudaMemset(d, 0, 4) == cudaSuccess); // CHECK: :[[@LINE]]: [cuda-unchecked-error] {{.*}}cudaMemset{{.*}}assert
}

void droppedOnPurpose(float *d) {
  (void)cudaMemset(d, 0, 4);
  static_cast<void>(cudaMemset(d, 0, 4));
  std::ignore = cudaMemset(d, 0, 4);
  cudaGetLastError();
}

static cudaError_t handle(cudaError_t status) {
  if (status != cudaSuccess)
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
  return status;
}
void checkerHandsBack(float *d) { handle(cudaMemset(d, 0, 4)); }

bool cleanUpAfterFailure(float *d) {
  if (cudaMemset(d, 0, 4) != cudaSuccess) {
    cudaFree(d);
    return false;
  }
  cudaFree(d); // CHECK: :[[@LINE]]: [cuda-unchecked-error] {{.*}}cudaFree
  return true;
}

cudaError_t keepsFirstError(float *a, float *b) {
  cudaError_t first = cudaFree(a);
  cudaError_t next = cudaFree(b);
  if (first == cudaSuccess)
    first = next;
  return first;
}

void runThenLastError(float *d) {
  cudaMemset(d, 0, 4);
  cudaMemset(d + 1, 0, 4);
  OK(cudaGetLastError());
}

void launchBreaksTheRun(float *d) {
  cudaMemset(d, 0, 4); // CHECK: :[[@LINE]]: [cuda-unchecked-error] {{.*}}cudaMemset
  kernel<<<1, 1>>>();
  OK(cudaGetLastError());
}
