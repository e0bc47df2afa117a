// RUN: findings --checks='-*,cuda-pointer-naming' %s | %{only}
// RUN: findings --checks='-*,cuda-pointer-naming' %s --config='CheckOptions: { \
// RUN:   cuda-pointer-naming.HostPrefixes: "cpu;host", cuda-pointer-naming.DevicePrefixes: gpu}' \
// RUN:   | %{only} --check-prefix=OWN
// RUN: cuda-memlint --list-checks | not grep cuda-pointer-naming

void allocations() {
  float *d_right, *h_right, *h_wrong, *d_wrong, *h_managed, *unprefixed;
  cudaMalloc(&d_right, 4);
  cudaMallocHost(&h_right, 4);
  cudaMallocManaged(&h_managed, 4);
  cudaMalloc(&unprefixed, 4);
  cudaMalloc(&h_wrong, 4); // CHECK: :[[@LINE]]: [cuda-pointer-naming] {{.*}}'h_wrong'
  cudaMallocHost(&d_wrong, 4); // CHECK: :[[@LINE]]: [cuda-pointer-naming] {{.*}}'d_wrong'
  cudaMemset(h_wrong, 0, 4);
}

void uses(float *h_unknown, float **table) {
  float *d_heap = new float, *d_rows[2] = {};
  cudaMemcpy(table, d_rows, sizeof d_rows, cudaMemcpyHostToDevice);
  cudaMemcpy(h_unknown, d_heap, 4, cudaMemcpyDefault); // CHECK: :[[@LINE]]: [cuda-pointer-naming] {{.*}}'d_heap'
}

void ownPrefixes() {
  float *hostData, *gpuData, *gpuStaging;
  cudaMalloc(&gpuData, 4);
  cudaMalloc(&hostData, 4); // OWN: :[[@LINE]]: [cuda-pointer-naming] {{.*}}'hostData'
  cudaMallocHost(&gpuStaging, 4); // OWN: :[[@LINE]]: [cuda-pointer-naming] {{.*}}'gpuStaging'
}
