// REQUIRES: cublas
// RUN: findings --checks='-*,cuda-device-access,cuda-host-access' %s | %{only}

#include <cublas_v2.h>

void operands(cublasHandle_t handle) {
  float alpha = 1, host[4] = {}, *device;
  cudaMalloc(&device, 16);
  cublasSetVector(4, 4, host, 1, device, 1);
  cublasSaxpy(handle, 4, &alpha, device, 1, device, 1);
  cublasSaxpy(handle, 4, &alpha, host, 1, device, 1); // CHECK: :[[@LINE]]: [cuda-device-access] {{.*}}'host'
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &alpha, device, 2, device, 2, &alpha, host, 2); // CHECK: :[[@LINE]]: [cuda-device-access] {{.*}}'host'
}

void pointerMode() {
  cublasHandle_t handle;
  float result, *device;
  cublasCreate(&handle);
  cudaMalloc(&device, 16);
  cublasSnrm2(handle, 4, device, 1, &result);
  cublasSnrm2(handle, 4, device, 1, device); // CHECK: :[[@LINE]]: [cuda-host-access] {{.*}}'device'
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  cublasSnrm2(handle, 4, device, 1, device);
  cublasSnrm2(handle, 4, device, 1, &result); // CHECK: :[[@LINE]]: [cuda-device-access] {{.*}}result
}
