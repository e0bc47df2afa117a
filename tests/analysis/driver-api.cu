// RUN: findings --checks='-cuda-unchecked-*' %s | %{only}

#include <cuda.h>

void balanced(float *host, CUstream stream) {
  CUdeviceptr device;
  cuMemAlloc(&device, 16);
  cuMemcpyHtoD(device, host, 16);
  cuMemcpyDtoHAsync(host, device, 16, stream);
  cuMemFree(device);
}

void misused() {
  float host[4] = {};
  CUdeviceptr device;
  void *pinned;
  cuMemAlloc(&device, 8);
  cuMemAllocHost(&pinned, 16);
  cuMemcpyHtoD(device, host, 16); // CHECK: :[[@LINE]]: [cuda-copy-size] {{.*}}'device'
  cuMemcpyHtoD((CUdeviceptr)host, pinned, 8); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}host
  cuMemFree((CUdeviceptr)pinned); // CHECK: :[[@LINE]]: [cuda-mismatched-free] {{.*}}pinned
  cuMemFree(device);
  cuMemFree(device); // CHECK: :[[@LINE]]: [cuda-double-free] {{.*}}'device'
}

void leaked() {
  CUstream stream;
  cuStreamCreate(&stream, 0); // CHECK: :[[@LINE]]: [cuda-handle-leak] {{.*}}'stream'
}
