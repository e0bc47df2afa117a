// RUN: findings --checks='-*,cuda-uninitialized-copy' %s | %{only}

__global__ void write(float *p) { *p = 1; }
void outOfSight(float *);

static float *allocate() {
  float *p;
  cudaMalloc(&p, 16);
  return p;
}

void neverWritten(float *host) {
  float *blank = allocate();
  cudaMemcpy(host, blank, 16, cudaMemcpyDeviceToHost); // CHECK: :[[@LINE]]: [cuda-uninitialized-copy] {{.*}}'blank'
}

void wrongBuffer(float *host) {
  float *result = allocate(), *spare = allocate();
  write<<<1, 1>>>(result);
  cudaMemcpy(host, result, 16, cudaMemcpyDeviceToHost);
  cudaMemcpy(host, spare, 16, cudaMemcpyDeviceToHost); // CHECK: :[[@LINE]]: [cuda-uninitialized-copy] {{.*}}'spare'
}

void writtenTooLate(float *host) {
  float *result = allocate();
  cudaMemcpyAsync(host, result, 16, cudaMemcpyDeviceToHost); // CHECK: :[[@LINE]]: [cuda-uninitialized-copy] {{.*}}'result'
  write<<<1, 1>>>(result);
}

void written(float *host) {
  float *set = allocate(), *uploaded = allocate(), *escaped = allocate();
  cudaMemset(set, 0, 4);
  cudaMemcpy(uploaded, host, 16, cudaMemcpyHostToDevice);
  outOfSight(escaped);
  cudaMemcpy(host, set, 16, cudaMemcpyDeviceToHost);
  cudaMemcpy(host, uploaded, 16, cudaMemcpyDeviceToHost);
  cudaMemcpy(host, escaped, 16, cudaMemcpyDeviceToHost);
}

void writtenOnOnePath(float *host, bool runs) {
  float *result = allocate();
  if (runs)
    write<<<1, 1>>>(result);
  cudaMemcpy(host, result, 16, cudaMemcpyDeviceToHost);
}

__device__ float *published;
__global__ void writePublished() { *published = 1; }
void reachedThroughSymbol(float *host) {
  float *result = allocate();
  cudaMemcpyToSymbol(published, &result, sizeof result);
  writePublished<<<1, 1>>>();
  cudaMemcpy(host, result, 16, cudaMemcpyDeviceToHost);
}

void staysOnDevice() { cudaMemcpy(allocate(), allocate(), 16, cudaMemcpyDeviceToDevice); }
