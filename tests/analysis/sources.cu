// Where each kind of pointer lives. A copy that claims the wrong space shows
// what the analysis knows, and its neighbour claims the right one.
// RUN: findings --checks='-*,cuda-memcpy-direction' %s | %{only}

#include <array>
#include <cstdlib>
#include <memory>
#include <string>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <vector>

void *unknown();
#define ON_HOST(p) cudaMemcpy(unknown(), p, 4, cudaMemcpyHostToDevice)
#define ON_DEVICE(p) cudaMemcpy(unknown(), p, 4, cudaMemcpyDeviceToDevice)

float global[4];
__managed__ float managedVariable[4];
__device__ float deviceVariable[4];

void heap() {
  void *fromMalloc = malloc(4), *fromCalloc = calloc(1, 4), *fromNew = new float[4];
  ON_HOST(fromMalloc), ON_HOST(fromCalloc), ON_HOST(fromNew);
  ON_DEVICE(fromMalloc); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(fromCalloc); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(fromNew); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(realloc(fromMalloc, 8)); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
}

void variables() {
  float scalar, stack[4];
  ON_HOST(&scalar), ON_HOST(stack), ON_HOST(global);
  ON_DEVICE(&scalar); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(stack); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(global); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
}

void containers(const std::vector<float> &parameter) {
  std::vector<float> vector(4);
  std::array<float, 4> array;
  std::string text = "text";
  ON_HOST(vector.data()), ON_HOST(array.data()), ON_HOST(text.c_str());
  ON_DEVICE(vector.data()); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(&vector[1]); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(&*vector.begin()); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(array.data()); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(text.c_str()); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(parameter.data()); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
}

void pointersInContainers() {
  float *device;
  cudaMalloc(&device, 4);
  std::vector<float *> vector;
  vector.push_back(device);
  std::array<float *, 2> array{global, device};
  ON_DEVICE(vector[0]), ON_HOST(array[0]), ON_DEVICE(array[1]);
  ON_HOST(vector[0]); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_HOST(array[1]); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
}

void smartPointers() {
  float *one, *other;
  cudaMalloc(&one, 4);
  cudaMalloc(&other, 4);
  std::unique_ptr<float, decltype(&cudaFree)> unique(one, cudaFree);
  std::shared_ptr<float> shared(other, cudaFree);
  auto madeUnique = std::make_unique<float[]>(4);
  auto madeShared = std::make_shared<float>();
  ON_DEVICE(unique.get()), ON_DEVICE(shared.get());
  ON_HOST(madeUnique.get()), ON_HOST(madeShared.get());
  ON_HOST(unique.get()); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_HOST(shared.get()); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(madeUnique.get()); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(madeShared.get()); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
}

void deviceAllocators(cudaStream_t stream) {
  float *pitched, *ordered, *address;
  size_t pitch;
  cudaPitchedPtr volume;
  cudaMallocPitch(&pitched, &pitch, 4, 4);
  cudaMalloc3D(&volume, make_cudaExtent(4, 4, 4));
  cudaMallocAsync(&ordered, 4, stream);
  cudaGetSymbolAddress((void **)&address, deviceVariable);
  ON_DEVICE(pitched), ON_DEVICE(volume.ptr), ON_DEVICE(ordered), ON_DEVICE(address);
  ON_HOST(pitched); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_HOST(volume.ptr); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_HOST(ordered); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_HOST(address); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
}

void neitherIsWrong() {
  ON_HOST(managedVariable), ON_DEVICE(managedVariable);
  ON_HOST(unknown()), ON_DEVICE(unknown());
}

void thrustVectors() {
  thrust::device_vector<float> device(4);
  thrust::host_vector<float> host(4);
  ON_DEVICE(thrust::raw_pointer_cast(device.data())), ON_HOST(host.data());
  ON_HOST(thrust::raw_pointer_cast(device.data())); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_HOST(thrust::raw_pointer_cast(&device[0])); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_HOST(device.data().get()); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
  ON_DEVICE(host.data()); // CHECK: :[[@LINE]]: [cuda-memcpy-direction]
}
