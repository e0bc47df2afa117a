// Who frees what, and on which paths.
// RUN: findings --checks='-*,cuda-memory-leak,cuda-double-free,cuda-mismatched-free' %s | %{only}

#include <functional>
#include <map>
#include <memory>
#include <vector>

struct Deleter {
  void operator()(float *p) const { cudaFree(p); }
};
using Owner = std::unique_ptr<float, Deleter>;

void uniqueOwners() {
  float *moved, *released;
  cudaMalloc(&moved, 4);
  Owner first(moved);
  Owner second = std::move(first);
  cudaMalloc(&released, 4); // CHECK: :[[@LINE]]: [cuda-memory-leak]
  Owner(+released).release();
}

void defaultDeleter() {
  float *device;
  cudaMalloc(&device, 4);
  std::unique_ptr<float> owner(device);
} // CHECK: :[[@LINE]]: [cuda-mismatched-free]

void sharedOwners() {
  float *device, *forgotten;
  cudaMalloc(&device, 4);
  std::shared_ptr<float> one(device, [](float *p) { cudaFree(p); });
  std::shared_ptr<float> other = one;
  one.reset();
  cudaMalloc(&forgotten, 4); // CHECK: :[[@LINE]]: [cuda-memory-leak]
  std::shared_ptr<float> view(forgotten, [](float *) {});
}

void vectorIsEmptied(int n) {
  std::vector<float *> buffers(n);
  for (float *&each : buffers)
    cudaMalloc(&each, 4);
  for (float *each : buffers)
    cudaFree(each);
}

void vectorIsDropped() {
  std::vector<float *> buffers;
  float *device;
  cudaMalloc(&device, 4); // CHECK: :[[@LINE]]: [cuda-memory-leak]
  buffers.push_back(device);
}

void unmodelledContainer(std::map<int, float *> &cache) {
  float *device;
  cudaMalloc(&device, 4);
  cache[0] = device;
}

struct Guard {
  std::function<void()> action;
  ~Guard() { action(); }
};
void scopeGuard(bool early) {
  float *guarded, *bare;
  cudaMalloc(&guarded, 4);
  Guard guard{[&] { cudaFree(guarded); }};
  cudaMalloc(&bare, 4);
  if (early)
    return; // CHECK: :[[@LINE]]: [cuda-memory-leak] {{.*}}'bare'
  cudaFree(bare);
}

static void validate(int n) {
  if (n < 0)
    throw n;
}
void unwinding(int n) {
  float *owned, *bare;
  cudaMalloc(&owned, 4);
  Owner owner(owned);
  cudaMalloc(&bare, 4);
  validate(n); // CHECK: [cuda-memory-leak] {{.*}}'bare'
  cudaFree(bare);
}

void freedInHandler(int n) {
  float *device;
  cudaMalloc(&device, 4);
  try {
    validate(n);
  } catch (...) {
    cudaFree(device);
    throw;
  }
  cudaFree(device);
}

void correlated(bool wanted, int n) {
  float *byFlag, *byCount, *byNull = nullptr;
  if (wanted)
    cudaMalloc(&byFlag, 4);
  if (n > 8)
    cudaMalloc(&byCount, 4);
  if (n % 2)
    cudaMalloc(&byNull, 4);
  if (wanted)
    cudaFree(byFlag);
  if (!(n <= 8))
    cudaFree(byCount);
  if (byNull)
    cudaFree(byNull);
}

void contradicted(bool wanted) {
  float *device = nullptr;
  if (wanted)
    cudaMalloc(&device, 4); // CHECK: :[[@LINE]]: [cuda-memory-leak]
  if (!wanted)
    cudaFree(device);
}

void matchingReleaseByFlag(bool pinned) {
  float *host;
  if (pinned)
    cudaMallocHost(&host, 4);
  else
    host = new float;
  if (pinned)
    cudaFreeHost(host);
  else
    delete host;
}

void pingPong(int steps) {
  float *current, *next;
  cudaMalloc(&current, 4);
  cudaMalloc(&next, 4);
  for (int i = 0; i < steps; ++i)
    std::swap(current, next);
  cudaFree(current);
  cudaFree(next);
}

int cleanUpByGoto() {
  float *one = nullptr, *other = nullptr;
  int result = -1;
  if (cudaMalloc(&one, 4) != cudaSuccess)
    goto done;
  if (cudaMalloc(&other, 4) != cudaSuccess)
    goto done;
  result = 0;
done:
  cudaFree(other);
  cudaFree(one);
  return result;
}
