// RUN: findings --checks='-*,cuda-missing-sync' %s | %{only}

__global__ void write(int *p) { *p = 1; }
__global__ void read(const int *p, int *out) { *out = *p; }

static int *managed() {
  int *p;
  cudaMallocManaged(&p, 64);
  return p;
}
static int *pinned() {
  int *p;
  cudaHostAlloc(&p, 64, cudaHostAllocMapped);
  return p;
}
static cudaStream_t newStream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

int afterLaunch() {
  int *result = managed();
  write<<<1, 1>>>(result);
  return *result; // CHECK: :[[@LINE]]: [cuda-missing-sync] {{.*}}reads{{.*}}result{{.*}}'write'
  // CHECK: :[[@LINE-2]]: note: {{.*}}queued
}

int afterSynchronize() {
  int *result = managed();
  write<<<1, 1>>>(result);
  cudaDeviceSynchronize();
  return *result;
}

int afterBlockingCopy(int *host, int *device) {
  int *result = managed();
  write<<<1, 1>>>(result);
  cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost);
  return *result;
}

int mapped() {
  int *host = pinned(), *alias;
  cudaHostGetDevicePointer(&alias, host, 0);
  write<<<1, 1>>>(alias);
  return *host; // CHECK: :[[@LINE]]: [cuda-missing-sync] {{.*}}host
}

void sourceOfUpload(int *device, int *out) {
  int *staging = pinned();
  cudaMemcpyAsync(device, staging, 64, cudaMemcpyHostToDevice);
  *out = staging[0];
  staging[0] = 1; // CHECK: :[[@LINE]]: [cuda-missing-sync] {{.*}}writes{{.*}}staging
}

void recycledInLoop(int *device, int n) {
  int *staging = pinned();
  for (int i = 0; i < n; ++i) {
    staging[0] = i; // CHECK: :[[@LINE]]: [cuda-missing-sync] {{.*}}staging
    cudaMemcpyAsync(device + i, staging, 4, cudaMemcpyHostToDevice);
  }
}

int streams() {
  int *first = managed(), *second = managed();
  cudaStream_t one = newStream(), other = newStream();
  write<<<1, 1, 0, one>>>(first);
  write<<<1, 1, 0, other>>>(second);
  cudaStreamSynchronize(one);
  int sum = *first;
  return sum + *second; // CHECK: :[[@LINE]]: [cuda-missing-sync] {{.*}}second
}

int events() {
  int *before = managed(), *after = managed();
  cudaStream_t stream = newStream();
  cudaEvent_t event;
  cudaEventCreate(&event);
  write<<<1, 1, 0, stream>>>(before);
  cudaEventRecord(event, stream);
  write<<<1, 1, 0, stream>>>(after);
  cudaEventSynchronize(event);
  int sum = *before;
  return sum + *after; // CHECK: :[[@LINE]]: [cuda-missing-sync] {{.*}}after
}

int streamWaitsForEvent() {
  int *result = managed();
  cudaStream_t producer = newStream(), consumer = newStream();
  cudaEvent_t event;
  cudaEventCreate(&event);
  write<<<1, 1, 0, producer>>>(result);
  cudaEventRecord(event, producer);
  cudaStreamWaitEvent(consumer, event);
  cudaStreamSynchronize(consumer);
  return *result;
}

int polled() {
  int *result = managed();
  cudaStream_t stream = newStream();
  write<<<1, 1, 0, stream>>>(result);
  while (cudaStreamQuery(stream) != cudaSuccess) {
  }
  return *result;
}

int queryIgnored() {
  int *result = managed();
  cudaStream_t stream = newStream();
  write<<<1, 1, 0, stream>>>(result);
  cudaStreamQuery(stream);
  return *result; // CHECK: :[[@LINE]]: [cuda-missing-sync] {{.*}}result
}

void overlap(int *device, int *out, int unknown) {
  int *staging = pinned();
  cudaMemcpyAsync(staging, device, 32, cudaMemcpyDeviceToHost);
  out[0] = staging[8];
  out[1] = staging[7]; // CHECK: :[[@LINE]]: [cuda-missing-sync] {{.*}}staging
}

void freeWaits(int *device) {
  int *staging = pinned(), *result = managed();
  cudaMemcpyAsync(device, staging, 64, cudaMemcpyHostToDevice);
  cudaFreeHost(staging);
  write<<<1, 1>>>(result);
  cudaFree(result);
}

int pageableMayBlock(int *device) {
  int host;
  cudaMemcpyAsync(&host, device, 4, cudaMemcpyDeviceToHost);
  return host;
}
