// RUN: findings --checks='-*,cuda-symbol-misuse' %s | %{only}

__constant__ float table[4];
__constant__ const int fixed = 3;
__device__ int counter;
__managed__ int shared;
__global__ void read(const float *p, float *out) { *out = *p + table[0]; }

void asAddress(float *host, float *out) {
  cudaMemcpy(table, host, 16, cudaMemcpyHostToDevice); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}'table'
  cudaMemcpy(table, host, 16, cudaMemcpyDefault); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}'table'
  cudaMemcpy(host, &counter, 4, cudaMemcpyDeviceToHost); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}'counter'
  cudaMemset(&counter, 0, 4); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}'counter'
  read<<<1, 1>>>(table, out); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}'table'
}

void deviceAddress(float *host, float *out) {
  float *address;
  cudaGetSymbolAddress((void **)&address, table);
  cudaMemcpy(address, host, sizeof table, cudaMemcpyHostToDevice);
  read<<<1, 1>>>(address, out);
}

int asValue() {
  shared = fixed;
  table[0] = 1; // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}writes{{.*}}'table'
  return counter; // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}reads{{.*}}'counter'
}

void symbols(float *host) {
  cudaMemcpyToSymbol(table, host, 16);
  cudaMemcpyToSymbol(table[0], host, 4);
  cudaMemcpyToSymbol((const void *)&counter, host, 4);
  cudaMemcpyToSymbol(shared, host, 4);
  int &same = counter;
  cudaMemcpyFromSymbol(host, same, 4);
}

void notSymbols(float *host) {
  float *device;
  cudaMalloc(&device, 16);
  cudaMemcpyToSymbol(&counter, host, 4); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}counter
  cudaMemcpyToSymbol(&table[0], host, 4); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}table
  cudaMemcpyToSymbol(table + 1, host, 4); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}table
  cudaMemcpyToSymbol(table[1], host, 4); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}table
  cudaMemcpyToSymbol("table", host, 4); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}string
  cudaMemcpyFromSymbol(host, device, 4); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}'device'
  cudaGetSymbolAddress((void **)&device, &counter); // CHECK: :[[@LINE]]: [cuda-symbol-misuse] {{.*}}counter
}
