// Pointers keep their origin through the language's constructs. Each function
// writes a host pointer, which is fine, and a device pointer, which is reported.
// RUN: findings --checks='-*,cuda-host-access' %s | %{only}

#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>

static int *onHost() { return new int[4]; }
static int *onDevice() {
  int *p;
  cudaMalloc(&p, 16);
  return p;
}

void castsAndOffsets() {
  *((char *)(void *)onHost() + 4) = 0;
  *((char *)(void *)onDevice() + 4) = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
  *(int *)(uintptr_t)onDevice() = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
}

void swapped() {
  int *one = onDevice(), *other = onHost();
  std::swap(one, other);
  *one = 0;
  *other = 0; // CHECK: :[[@LINE]]: [cuda-host-access] {{.*}}other
}

void branches(bool useDevice) {
  int *p = useDevice ? onDevice() : onHost();
  if (!useDevice)
    p[0] = 0;
  else
    p[1] = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
}

enum class Backend { Host, Device };
void switched(Backend backend) {
  int *p = backend == Backend::Device ? onDevice() : onHost();
  switch (backend) {
  case Backend::Host:
    p[0] = 0;
    break;
  case Backend::Device:
    p[1] = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
  }
}

void secondTurn(int n) {
  int *p = onHost(), *q = onHost();
  for (int i = 0; i < n; ++i) {
    *q = 0;
    *p = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
    p = onDevice();
  }
}

struct Mirror {
  int *host, *device;
  Mirror() : host(onHost()), device(onDevice()) {}
  int *get(bool fromDevice) const { return fromDevice ? device : host; }
};
void fieldsAndMethods() {
  Mirror mirror;
  Mirror copy = mirror;
  *copy.get(false) = 0;
  *copy.get(true) = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
}

static void outParameters(int **host, int *&device) {
  *host = onHost();
  device = onDevice();
}
void throughOutParameters() {
  int *host, *device;
  outParameters(&host, device);
  *host = 0;
  *device = 0; // CHECK: :[[@LINE]]: [cuda-host-access] {{.*}}device
}

void utilities() {
  auto [host, device] = std::make_pair(onHost(), onDevice());
  std::tuple<int *, int *> both(host, device);
  std::optional<int *> maybe = device;
  *host = *std::get<0>(both) = 0;
  *device = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
  *std::get<1>(both) = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
  **maybe = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
}

void lambdas() {
  int *p = onHost();
  auto byValue = [p] { *p = 0; };
  auto byReference = [&p] { *p = 0; }; // CHECK: :[[@LINE]]: [cuda-host-access]
  p = onDevice();
  byValue();
  byReference();
}

void functionObjects() {
  std::function<int *()> make = onHost;
  *make() = 0;
  make = [] { return onDevice(); };
  *make() = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
}

void functionPointers() {
  int *(*make)() = onHost;
  *make() = 0;
  make = onDevice;
  *make() = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
}

template <bool IsDevice> struct Storage {
  int *data = IsDevice ? onDevice() : onHost();
};
void templates() {
  *Storage<false>().data = 0;
  *Storage<true>().data = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
}

struct Allocator {
  virtual int *make() { return onHost(); }
};
struct DeviceAllocator : Allocator {
  int *make() override { return onDevice(); }
};
static int *makeWith(Allocator &allocator) { return allocator.make(); }
void virtualCalls() {
  Allocator host;
  DeviceAllocator device;
  *makeWith(host) = 0;
  *makeWith(device) = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
}

static void failIf(bool fails) {
  if (fails)
    throw 1;
}
void exceptions(bool fails) {
  int *p = onDevice();
  try {
    failIf(fails);
    p = onHost();
  } catch (int) {
    *p = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
    return;
  }
  *p = 0;
}

static int *recurse(int *p, int depth) { return depth == 0 ? p : recurse(p, depth - 1); }
void recursionEnds(int depth) { *recurse(onHost(), depth) = 0; }
