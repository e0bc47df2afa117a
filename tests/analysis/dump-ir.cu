// --dump-ir prints calls, memory accesses and branches, and checks nothing.
// RUN: cuda-memlint --context-files=0 --dump-ir %s | FileCheck %s --implicit-check-not=warning:

// CHECK: leaky
// CHECK: call cudaMalloc(&device{{.*}}, 16)
// CHECK: branch
// CHECK: [[POINTER:r[0-9]+]] = load &device
// CHECK: call cudaMemset([[POINTER]], 0, 16)
// CHECK: return
void leaky(bool clear) {
  float *device;
  cudaMalloc(&device, 16);
  if (clear)
    cudaMemset(device, 0, 16);
}
