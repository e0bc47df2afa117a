// RUN: findings --checks='-*,cuda-memcpy-direction' %s | %{only}

#include <cstdlib>

__constant__ float table[4];

void plainKinds() {
  float host[4] = {}, other[4], *device, *second;
  cudaMalloc(&device, 16);
  cudaMalloc(&second, 16);
  cudaMemcpy(device, host, 16, cudaMemcpyHostToDevice);
  cudaMemcpy(device, host, 16, cudaMemcpyDeviceToHost); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'device'{{.*}}'host'
  cudaMemcpy(host, device, 16, cudaMemcpyDeviceToHost);
  cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'host'{{.*}}'device'
  cudaMemcpy(second, device, 16, cudaMemcpyDeviceToDevice);
  cudaMemcpy(second, device, 16, cudaMemcpyHostToHost); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'second'{{.*}}'device'
  cudaMemcpy(other, host, 16, cudaMemcpyHostToHost);
  cudaMemcpy(other, host, 16, cudaMemcpyHostToDevice); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'other'
  cudaMemcpy(device, host, 16, cudaMemcpyDefault);
}

void oneKnownEnd(float *unknown, float *alsoUnknown) {
  float *device;
  cudaMalloc(&device, 16);
  cudaMemcpy(device, unknown, 16, cudaMemcpyHostToDevice);
  cudaMemcpy(unknown, alsoUnknown, 16, cudaMemcpyHostToDevice);
  cudaMemcpy(device, unknown, 16, cudaMemcpyDeviceToHost); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'device'
  // CHECK: :[[@LINE-4]]: note: {{.*}}'device'{{.*}}cudaMalloc
}

void otherForms(cudaStream_t stream, cudaArray_t array) {
  float host[16] = {}, *device;
  size_t pitch;
  cudaMallocPitch(&device, &pitch, 16, 4);
  cudaMemcpyAsync(device, host, 16, cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(device, host, 16, cudaMemcpyDeviceToHost, stream); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'device'
  cudaMemcpy2D(device, pitch, host, 16, 16, 4, cudaMemcpyHostToDevice);
  cudaMemcpy2D(device, pitch, host, 16, 16, 4, cudaMemcpyDeviceToHost); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'device'
  cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 4, cudaMemcpyHostToDevice);
  cudaMemcpy2DToArray(array, 0, 0, device, pitch, 16, 4, cudaMemcpyHostToDevice); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'device'
  cudaMemcpy2DFromArray(host, 16, array, 0, 0, 16, 4, cudaMemcpyDeviceToHost);
  cudaMemcpy2DFromArray(host, 16, array, 0, 0, 16, 4, cudaMemcpyDeviceToDevice); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'host'
  cudaMemcpyPeer(device, 0, host, 1, 16); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'host'
}

void parameters3D() {
  float host[8] = {};
  cudaExtent extent = make_cudaExtent(8, 2, 2);
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, extent);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host, 8, 2, 2);
  copy.dstPtr = volume;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&copy); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
}

void symbols() {
  float host[4] = {}, *device;
  cudaMalloc(&device, 16);
  cudaMemcpyToSymbol(table, host, 16);
  cudaMemcpyToSymbol(table, device, 16, 0, cudaMemcpyDeviceToDevice);
  cudaMemcpyToSymbol(table, device, 16); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'device'
  cudaMemcpyToSymbol(table, host, 16, 0, cudaMemcpyDeviceToHost); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  cudaMemcpyFromSymbol(host, table, 16);
  cudaMemcpyFromSymbol(device, table, 16); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'device'
}

void kindInVariable() {
  float host[4] = {}, *device;
  cudaMalloc(&device, 16);
  cudaMemcpyKind kind = cudaMemcpyHostToDevice;
  cudaMemcpy(device, host, 16, kind);
  cudaMemcpy(host, device, 16, kind); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'host'
}

void pinnedIsHost() {
  float *pinned, *alias, *device, *registered = (float *)malloc(16);
  cudaMalloc(&device, 16);
  cudaHostAlloc(&pinned, 16, cudaHostAllocMapped);
  cudaHostRegister(registered, 16, 0);
  cudaHostGetDevicePointer(&alias, pinned, 0);
  cudaMemcpy(device, pinned, 16, cudaMemcpyHostToDevice);
  cudaMemcpy(device, pinned, 16, cudaMemcpyDeviceToDevice); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'pinned'
  cudaMemcpy(device, registered, 16, cudaMemcpyHostToDevice);
  cudaMemcpy(device, registered, 16, cudaMemcpyDeviceToDevice); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'registered'
  cudaMemcpy(device, alias, 16, cudaMemcpyDeviceToDevice);
  cudaMemcpy(device, alias, 16, cudaMemcpyHostToDevice); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'alias'
}

void managedAgreesWithEverything() {
  float *one, *other;
  cudaMallocManaged(&one, 16);
  cudaMallocManaged(&other, 16);
  cudaMemcpy(one, other, 16, cudaMemcpyHostToDevice);
  cudaMemcpy(one, other, 16, cudaMemcpyDeviceToHost);
}
