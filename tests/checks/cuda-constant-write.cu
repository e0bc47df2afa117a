// RUN: findings --checks='-*,cuda-constant-write' %s | %{only}

struct Counter {
  int value;
  __device__ int get() const { return value; }
  __device__ void bump() { ++value; } // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'counter'
};

__constant__ int scalar;
__constant__ int table[4];
__constant__ Counter counter;
__constant__ int *target;
__device__ int plain;

__global__ void reads(int *out) { *out = scalar + table[1] + counter.get(); }
__global__ void assigns() { scalar = 1; } // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'scalar'
// CHECK: :[[@LINE-8]]: note: {{.*}}__device__
__global__ void element() { table[threadIdx.x] = 1; } // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'table'
__global__ void increments() { table[0]++; } // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'table'
__global__ void field() { counter.value += 2; } // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'counter'
__global__ void atomic() { atomicAdd(&table[0], 1); } // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'table'
__global__ void copiesOut(int *out) { memcpy(out, table, 16); }
__global__ void copiesIn(int *in) { memcpy(table, in, 16); } // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'table'
__global__ void method() { counter.bump(); }
__global__ void cast() { *(char *)table = 1; } // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'table'
__global__ void deviceVariable() { plain = 1; }

__global__ void pointer(int *out) {
  int *p = table + 1;
  *p = 1; // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'table'
  p = out;
  *p = 1;
}

__global__ void reference() {
  int copy = scalar, &same = scalar;
  copy = 1;
  same = 1; // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'scalar'
}

__device__ void store(int *to) { *to = 1; } // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'table'
__global__ void callee() { store(table); }

__global__ void throughConstantPointer() { target[0] = 1; }
__global__ void constantPointerItself() { target = nullptr; } // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'target'

__host__ __device__ void bothSides() {
#ifdef __CUDA_ARCH__
  table[2] = 1; // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'table'
#endif
}

__global__ void writesArgument(int *to) { *to = 1; } // CHECK: :[[@LINE]]: [cuda-constant-write] {{.*}}'table'
void addressFromHost() {
  int *address, one = 1;
  cudaMemcpyToSymbol(scalar, &one, sizeof one);
  cudaGetSymbolAddress((void **)&address, table);
  writesArgument<<<1, 1>>>(address);
}
