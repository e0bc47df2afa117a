// RUN: findings --checks='-*,cuda-device-access' %s | %{only}
//
// Systems whose kernels can use pageable memory.
// RUN: cuda-memlint --context-files=0 --checks='-*,cuda-device-access' %s \
// RUN:   --config='CheckOptions: {cuda-memlint.PageableMemoryAccess: true}'
// RUN: cuda-memlint --context-files=0 --checks='-*,cuda-device-access' %s -- -DQUERIES

#include <cstdlib>

#ifdef QUERIES
void ask(int *has) { cudaDeviceGetAttribute(has, cudaDevAttrPageableMemoryAccess, 0); }
#endif

struct View {
  float *data;
};
__global__ void write(float *p) { *p = 1; }
__global__ void compare(float *p, bool *isNull) { *isNull = !p; }
__global__ void byReference(float &value) { value = 1; }
__global__ void byValue(View view) { *view.data = 1; }
__global__ void byPointer(View *view) { *view->data = 1; }
template <class Body> __global__ void apply(Body body) { body(); }

void argument(bool *isNull) {
  float *heap = (float *)malloc(4), stack;
  compare<<<1, 1>>>(heap, isNull);
  write<<<1, 1>>>(heap); // CHECK: :[[@LINE]]: [cuda-device-access] {{.*}}'heap'
  // CHECK: :[[@LINE-11]]: note: {{.*}}kernel
  byReference<<<1, 1>>>(stack); // CHECK: :[[@LINE]]: [cuda-device-access] {{.*}}'stack'
}

void reachable() {
  float *pinned, *managed, *registered = (float *)malloc(4);
  cudaMallocHost(&pinned, 4);
  cudaMallocManaged(&managed, 4);
  cudaHostRegister(registered, 4, 0);
  write<<<1, 1>>>(pinned);
  write<<<1, 1>>>(managed);
  write<<<1, 1>>>(registered);
  cudaHostUnregister(registered);
  write<<<1, 1>>>(registered); // CHECK: :[[@LINE]]: [cuda-device-access] {{.*}}'registered'
}

void memberOfArgument() {
  View view{new float};
  byValue<<<1, 1>>>(view); // CHECK: :[[@LINE]]: [cuda-device-access] {{.*}}'view'
  cudaMalloc(&view.data, 4);
  byValue<<<1, 1>>>(view);
}

void shallowCopy() {
  View host{new float}, *device;
  float *data;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
  byPointer<<<1, 1>>>(device); // CHECK: :[[@LINE]]: [cuda-device-access] {{.*}}'device'
  cudaMalloc(&data, 4);
  cudaMemcpy(&device->data, &data, sizeof data, cudaMemcpyHostToDevice);
  byPointer<<<1, 1>>>(device);
}

struct Solver {
  float *data;
  void capturesThis() {
    apply<<<1, 1>>>([this] __device__() { *data = 1; }); // CHECK: :[[@LINE]]: [cuda-device-access]
  }
  void capturesCopy() {
    apply<<<1, 1>>>([*this] __device__() { *data = 1; });
  }
};
void captured() {
  Solver solver;
  cudaMalloc(&solver.data, 4);
  solver.capturesThis();
  solver.capturesCopy();
}

void memsets() {
  float stack[4], *pinned;
  cudaMallocHost(&pinned, 16);
  cudaMemset(pinned, 0, 16);
  cudaMemset(stack, 0, 16); // CHECK: :[[@LINE]]: [cuda-device-access] {{.*}}'stack'
}
