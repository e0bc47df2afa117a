#include <cstdio>
#include <vector>

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

__global__ void twice(float *values, int count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    values[index] *= 2;
}

int main() {
  std::vector<float> host(1024, 1.0f);
  size_t bytes = host.size() * sizeof(float);
  float *device;
  check(cudaMalloc(&device, bytes));
  check(cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice));
  twice<<<4, 256>>>(device, host.size());
  check(cudaGetLastError());
  check(cudaMemcpy(host.data(), device, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(device));
  std::printf("%g\n", host[0]);
}
