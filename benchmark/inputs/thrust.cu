#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

struct Twice {
  __host__ __device__ float operator()(float value) const { return 2 * value; }
};

int main() {
  thrust::device_vector<float> values(1024, 1.0f);
  thrust::transform(values.begin(), values.end(), values.begin(), Twice());
  float first;
  if (cudaMemcpy(&first, values.data().get(), sizeof first,
                 cudaMemcpyDeviceToHost) != cudaSuccess)
    return 1;
  std::printf("%g %g\n", first, thrust::reduce(values.begin(), values.end()));
}
