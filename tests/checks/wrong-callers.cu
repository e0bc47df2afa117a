// A function that several places call has one finding for each wrong call.
// RUN: findings %s | %{only}

#include <cstdlib>
#include <vector>

#define OK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
__global__ void fill(float *p) { *p = 1; }

template <class T> static void fetch(T *to, const T *from, size_t n) {
  OK(cudaMemcpy(to, from, n * sizeof(T), cudaMemcpyDeviceToHost));
}
void overruns(const float *reals, const int *numbers) {
  float a[4];
  int b[2];
  fetch(a, reals, 4);
  fetch(a, reals, 8); // CHECK: :[[@LINE]]: [cuda-copy-size] {{.*}}32 of 16, in this call to 'fetch'
  // CHECK: :[[@LINE-7]]: note: it goes wrong here
  fetch(b, numbers, 3); // CHECK: :[[@LINE]]: [cuda-copy-size] {{.*}}12 of 8
}

static void upload(float *to, const std::vector<float> &from) {
  OK(cudaMemcpy(to, from.data(), 4, cudaMemcpyHostToDevice));
}
static void stage(float *to) { upload(to + 1, std::vector<float>(1)); }
static void release(float *p) { OK(cudaFree(p)); }
static void run(float *p) { fill<<<1, 1>>>(p); OK(cudaGetLastError()); }
static float sum(const float *p) { return p[0] + p[1]; }
static void paint(float *p, int value) { OK(cudaMemset(p, value, 4)); }
void spaces() {
  float host[2] = {}, *device, *pinned;
  OK(cudaMalloc(&device, 8));
  OK(cudaMallocHost(&pinned, 8));
  stage(device);
  stage(host); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'stage'
  run(device);
  run(host); // CHECK: :[[@LINE]]: [cuda-device-access]
  sum(host);
  sum(device); // CHECK: :[[@LINE]]: [cuda-host-access]
  paint(device, 0);
  paint(device, 1000); // CHECK: :[[@LINE]]: [cuda-memset-value]
  release(pinned); // CHECK: :[[@LINE]]: [cuda-mismatched-free]
  release(device);
  release(device); // CHECK: :[[@LINE]]: [cuda-double-free]
}

static void wrongForAnyCaller(size_t n) {
  float *p;
  OK(cudaMalloc(&p, n * sizeof(float)));
  OK(cudaMemset(p, 0, (n + 1) * sizeof(float))); // CHECK: :[[@LINE]]: [cuda-copy-size]
  OK(cudaFree(p));
}
static void calledOnce(float *p) {
  OK(cudaFreeHost(p)); // CHECK: :[[@LINE]]: [cuda-mismatched-free]
}
struct Staging {
  float *data;
  Staging() { OK(cudaMallocHost(&data, 4)); }
  ~Staging() { OK(cudaFree(data)); } // CHECK: :[[@LINE]]: [cuda-mismatched-free]
};
void staysInTheFunction() {
  wrongForAnyCaller(1);
  wrongForAnyCaller(2);
  float *device;
  OK(cudaMalloc(&device, 4));
  calledOnce(device);
  Staging one, other;
}

// The reverse: a checker that loses its argument is one finding.
static void audit(cudaError_t status) { // CHECK: :[[@LINE]]: [cuda-unchecked-error] 'audit' overwrites
  status = cudaDeviceSynchronize();
  OK(status);
}
#define AUDIT(call) audit(call)
void audited(float *device) {
  audit(cudaMemset(device, 0, 4)); // CHECK: :[[@LINE]]: note:
  AUDIT(cudaMemset(device, 1, 4)); // CHECK: :[[@LINE]]: note:
}
