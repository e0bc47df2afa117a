// Functions whose bodies are out of sight mean nothing until options name them.
// RUN: cuda-memlint --context-files=0 %s
// RUN: findings %s --config='CheckOptions: { \
// RUN:   cuda-memlint.DeviceAllocators: "gpu::allocate; Pool::take", \
// RUN:   cuda-memlint.PinnedAllocators: pinnedInto, \
// RUN:   cuda-memlint.ManagedAllocators: "::managed", \
// RUN:   cuda-memlint.Releasers: "gpu::release;Pool::give", \
// RUN:   cuda-memlint.Borrowers: Log::record}' | %{only}

#include <cstddef>

namespace gpu {
float *allocate(size_t bytes);
void release(int tag, void *memory);
} // namespace gpu
float *allocate(size_t bytes);
float *managed(size_t bytes);
bool pinnedInto(size_t bytes, float **out);
struct Pool {
  float *take(size_t bytes);
  void give(float *memory);
};
struct Log {
  void record(float *memory);
  void keep(float *memory);
};

void balanced(Pool &pool) {
  gpu::release(0, gpu::allocate(4));
  pool.give(pool.take(4));
}

void leaked(Pool &pool) {
  float *one = gpu::allocate(4); // CHECK: :[[@LINE]]: [cuda-memory-leak] {{.*}}'one'
  float *other = pool.take(4); // CHECK: :[[@LINE]]: [cuda-memory-leak] {{.*}}'other'
  float *otherNamespace = allocate(4);
}

void spaces() {
  float *device = gpu::allocate(4), *shared = managed(4), *pinned;
  pinnedInto(4, &pinned);
  *shared = *pinned = 1;
  *device = 1; // CHECK: :[[@LINE]]: [cuda-host-access] {{.*}}device
  (void)cudaMemcpy(device, pinned, 4, cudaMemcpyDeviceToDevice); // CHECK: :[[@LINE]]: [cuda-memcpy-direction] {{.*}}'pinned'
  gpu::release(0, device);
  gpu::release(0, shared);
  gpu::release(0, pinned);
}

void releasedTwice(Pool &pool) {
  float *device = pool.take(4);
  pool.give(device);
  pool.give(device); // CHECK: :[[@LINE]]: [cuda-double-free] {{.*}}'device'
}

void borrowed(Log &log) {
  float *lent = gpu::allocate(4); // CHECK: :[[@LINE]]: [cuda-memory-leak] {{.*}}'lent'
  float *kept = gpu::allocate(4);
  log.record(lent);
  log.keep(kept);
}
