// RUN: findings --checks='-*,cuda-pageable-async' %s | %{only}
// RUN: cuda-memlint --list-checks | not grep cuda-pageable-async

#include <cstdlib>
#include <vector>

void pageable(float *device, cudaStream_t stream) {
  float *heap = (float *)malloc(16), stack[4];
  std::vector<float> vector(4);
  cudaMemcpy(device, heap, 16, cudaMemcpyHostToDevice);
  cudaMemcpyAsync(stack, heap, 16, cudaMemcpyHostToHost, stream);
  cudaMemcpyAsync(device, heap, 16, cudaMemcpyHostToDevice, stream); // CHECK: :[[@LINE]]: [cuda-pageable-async] {{.*}}'heap'
  cudaMemcpyAsync(stack, device, 16, cudaMemcpyDeviceToHost, stream); // CHECK: :[[@LINE]]: [cuda-pageable-async] {{.*}}'stack'
  cudaMemcpyAsync(device, vector.data(), 16, cudaMemcpyHostToDevice, stream); // CHECK: :[[@LINE]]: [cuda-pageable-async] {{.*}}vector
}

void notPageable(float *device, float *unknown, cudaStream_t stream) {
  float *pinned, *managed, *registered = (float *)malloc(16);
  cudaMallocHost(&pinned, 16);
  cudaMallocManaged(&managed, 16);
  cudaHostRegister(registered, 16, 0);
  cudaMemcpyAsync(device, pinned, 16, cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(device, managed, 16, cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(device, registered, 16, cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(device, unknown, 16, cudaMemcpyHostToDevice, stream);
}
