// RUN: findings --checks='-*,cuda-managed-only' %s | %{only} --check-prefixes=CHECK,HOST
// RUN: findings --checks='-*,cuda-managed-only' %s -- -DQUERIES | %{only}
// RUN: findings --checks='-*,cuda-managed-only' %s \
// RUN:   --config='CheckOptions: {cuda-memlint.PageableMemoryAccess: true}' | %{only}

#if CUDART_VERSION >= 13000
#define DEVICE cudaMemLocation{cudaMemLocationTypeDevice, 0}
#else
#define DEVICE 0
#endif

#ifdef QUERIES
void ask(int *has) { cudaDeviceGetAttribute(has, cudaDevAttrPageableMemoryAccess, 0); }
#endif

__managed__ float variable[4];

void managed(cudaStream_t stream, float *unknown) {
  float *data;
  cudaMallocManaged(&data, 16);
  cudaMemPrefetchAsync(data, 16, DEVICE, 0);
  cudaMemAdvise(data, 16, cudaMemAdviseSetReadMostly, DEVICE);
  cudaStreamAttachMemAsync(stream, data);
  cudaMemPrefetchAsync(variable, 16, DEVICE, 0);
  cudaMemPrefetchAsync(unknown, 16, DEVICE, 0);
}

void onDevice(cudaStream_t stream) {
  float *device;
  cudaMalloc(&device, 16);
  cudaMemPrefetchAsync(device, 16, DEVICE, 0); // CHECK: :[[@LINE]]: [cuda-managed-only] {{.*}}'device'
  cudaMemAdvise(device, 16, cudaMemAdviseSetReadMostly, DEVICE); // CHECK: :[[@LINE]]: [cuda-managed-only] {{.*}}'device'
  cudaStreamAttachMemAsync(stream, device); // CHECK: :[[@LINE]]: [cuda-managed-only] {{.*}}'device'
}

void onHost() {
  float *heap = new float[4], *pinned;
  cudaMallocHost(&pinned, 16);
  cudaMemPrefetchAsync(heap, 16, DEVICE, 0); // HOST: :[[@LINE]]: [cuda-managed-only] {{.*}}'heap'
  cudaMemPrefetchAsync(pinned, 16, DEVICE, 0); // HOST: :[[@LINE]]: [cuda-managed-only] {{.*}}'pinned'
}
