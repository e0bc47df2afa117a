// With all default checks on, one mistake gives one finding.
// RUN: findings %s | %{only}

#include <cstdlib>
#include <vector>

#define OK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
__constant__ float table[4];

void wrongFreeIsNoLeak() {
  float *pinned;
  OK(cudaMallocHost(&pinned, 4));
  OK(cudaFree(pinned)); // CHECK: :[[@LINE]]: [cuda-mismatched-free]
}

void interiorFreeIsNoLeak() {
  float *device;
  OK(cudaMalloc(&device, 16));
  OK(cudaFree(device + 1)); // CHECK: :[[@LINE]]: [cuda-mismatched-free]
}

void missingAddress() {
  float *device;
  OK(cudaMalloc((void **)device, 4)); // CHECK: :[[@LINE]]: [cuda-pointer-argument]
  OK(cudaMemset(device, 0, 4));
  OK(cudaFree(device));
}

void extraAddress() {
  float host[16] = {}, *device;
  OK(cudaMalloc(&device, sizeof host));
  OK(cudaMemcpy(&device, host, sizeof host, cudaMemcpyHostToDevice)); // CHECK: :[[@LINE]]: [cuda-pointer-argument]
  OK(cudaFree(device));
}

static void allocateByValue(float *out) {
  OK(cudaMalloc(&out, 4)); // CHECK: :[[@LINE]]: [cuda-pointer-argument]
}
void byValueIsNoLeak() {
  float *device = nullptr;
  allocateByValue(device);
  OK(cudaMemset(device, 0, 4));
  OK(cudaFree(device));
}

void symbolIsNoWrongKind() {
  float host[4] = {};
  OK(cudaMemcpy(table, host, 16, cudaMemcpyHostToDevice)); // CHECK: :[[@LINE]]: [cuda-symbol-misuse]
}

void swappedUpload() {
  float host[4] = {1}, *device;
  OK(cudaMalloc(&device, 16));
  OK(cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice)); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  OK(cudaMemcpy(host, device, 16, cudaMemcpyDeviceToHost));
  OK(cudaFree(device));
}

void smallAllocationIsNoOverrun(int n, double *host) {
  double *device;
  OK(cudaMalloc(&device, n * sizeof(float))); // CHECK: :[[@LINE]]: [cuda-copy-size]
  OK(cudaMemcpy(device, host, n * sizeof(double), cudaMemcpyHostToDevice));
  OK(cudaFree(device));
}
