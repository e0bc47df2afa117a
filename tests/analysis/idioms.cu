// Correct code in common styles, and the same code with one mistake, under all
// default checks but those for statuses.
// RUN: findings --checks='-cuda-unchecked-*' %s | %{only}

#include <algorithm>
#include <memory>
#include <string>
#include <thrust/device_ptr.h>
#include <thrust/device_vector.h>
#include <thrust/fill.h>
#include <thrust/host_vector.h>
#include <vector>

__global__ void store(float *p) { *p = 1; }

void thrustElements(float *out) {
  thrust::device_vector<float> device(4);
  store<<<1, 1>>>(thrust::raw_pointer_cast(&device[0]));
  store<<<1, 1>>>(thrust::raw_pointer_cast(&device.front()));
  store<<<1, 1>>>(thrust::raw_pointer_cast(&*device.begin()));
  store<<<1, 1>>>(thrust::raw_pointer_cast(device.data() + 1));
  store<<<1, 1>>>((&device[1]).get());
  device[0] = 1;
  *out = device[1];
}

void thrustWrapsRawPointer(float *out) {
  float *raw;
  cudaMalloc(&raw, 16);
  thrust::device_ptr<float> wrapped(raw);
  thrust::fill(wrapped, wrapped + 4, 1.0f);
  *out = wrapped[0];
  cudaMemcpy(out, raw, 16, cudaMemcpyDeviceToHost);
  cudaFree(wrapped.get());
}

void thrustAssignment(float *out) {
  thrust::host_vector<float> host(4);
  thrust::device_vector<float> device = host;
  device.resize(8);
  cudaMemcpy(out, thrust::raw_pointer_cast(device.data()), 32, cudaMemcpyDeviceToHost);
  store<<<1, 1>>>(host.data()); // CHECK: :[[@LINE]]: [cuda-device-access]
}

void vectorGrows(float *device) {
  std::vector<float> host(1);
  host.resize(4);
  cudaMemcpy(device, host.data(), 16, cudaMemcpyHostToDevice);
  host.assign(8, 0.f);
  cudaMemcpy(device, host.data(), 32, cudaMemcpyHostToDevice);
  host.insert(host.end(), 8, 0.f);
  cudaMemcpy(device, host.data(), 64, cudaMemcpyHostToDevice);
}

template <class T> struct PinnedAllocator {
  using value_type = T;
  T *allocate(size_t n) {
    T *p;
    cudaMallocHost(&p, n * sizeof(T));
    return p;
  }
  void deallocate(T *p, size_t) { cudaFreeHost(p); }
};
void vectorWithOwnAllocator() {
  std::vector<float, PinnedAllocator<float>> pinned(4);
  store<<<1, 1>>>(pinned.data());
  cudaDeviceSynchronize();
}

struct Managed {
  void *operator new(size_t bytes) {
    void *p;
    cudaMallocManaged(&p, bytes);
    return p;
  }
  void operator delete(void *p) { cudaFree(p); }
  float value;
};
void classOperatorNew() {
  Managed *object = new Managed;
  store<<<1, 1>>>(&object->value);
  cudaDeviceSynchronize();
  delete object;
}

class Buffer {
  float *data = nullptr;
  size_t capacity = 0;

public:
  Buffer() = default;
  Buffer(Buffer &&from) noexcept { swap(from); }
  Buffer &operator=(Buffer from) noexcept {
    swap(from);
    return *this;
  }
  ~Buffer() { cudaFree(data); }
  void swap(Buffer &other) {
    std::swap(data, other.data);
    std::swap(capacity, other.capacity);
  }
  void reserve(size_t n) {
    if (n <= capacity)
      return;
    cudaFree(data);
    cudaMalloc(&data, n * sizeof(float));
    capacity = n;
  }
  float *get() { return data; }
};
void ownersInVector(size_t n) {
  std::vector<Buffer> buffers;
  Buffer one;
  one.reserve(n);
  one.reserve(2 * n);
  buffers.push_back(std::move(one));
  buffers.emplace_back();
  buffers.back().reserve(4);
  store<<<1, 1>>>(buffers.back().get());
  buffers.erase(buffers.begin());
}

void sharedBuffer() {
  auto shared = std::make_shared<Buffer>();
  shared->reserve(4);
  float *raw = shared->get();
  store<<<1, 1>>>(raw);
  shared.reset();
  store<<<1, 1>>>(raw); // CHECK: :[[@LINE]]: [cuda-use-after-free] {{.*}}'raw'
}

void rowsOnDevice(int n) {
  float **rows = new float *[n], **deviceRows;
  for (int i = 0; i < n; ++i)
    cudaMalloc(&rows[i], 16);
  cudaMalloc(&deviceRows, n * sizeof *rows);
  cudaMemcpy(deviceRows, rows, n * sizeof *rows, cudaMemcpyHostToDevice);
  std::for_each(rows, rows + n, [](float *row) { cudaFree(row); });
  cudaFree(deviceRows);
  delete[] rows;
}

struct Link {
  Link *next;
  float *data;
};
void linkedList(int n) {
  Link *head = nullptr;
  for (int i = 0; i < n; ++i) {
    head = new Link{head, nullptr};
    cudaMalloc(&head->data, 4);
  }
  while (head) {
    Link *next = head->next;
    cudaFree(head->data);
    delete head;
    head = next;
  }
}

void doubleBuffering(float *device, int chunks) {
  float *staging[2];
  cudaStream_t streams[2];
  for (int i = 0; i < 2; ++i) {
    cudaMallocHost(&staging[i], 4);
    cudaStreamCreate(&streams[i]);
  }
  for (int chunk = 0; chunk < chunks; ++chunk) {
    int slot = chunk % 2;
    cudaStreamSynchronize(streams[slot]);
    *staging[slot] = chunk;
    cudaMemcpyAsync(device + chunk, staging[slot], 4, cudaMemcpyHostToDevice, streams[slot]);
  }
  for (int i = 0; i < 2; ++i) {
    cudaStreamDestroy(streams[i]);
    cudaFreeHost(staging[i]);
  }
}

void capturedWorkDoesNotRun(cudaStream_t stream, cudaGraph_t *graph) {
  float *managed;
  cudaMallocManaged(&managed, 4);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  store<<<1, 1, 0, stream>>>(managed);
  cudaStreamEndCapture(stream, graph);
  *managed = 0;
  cudaFree(managed);
}

void launchByFunction(float *out) {
  float *device;
  cudaMalloc(&device, 4);
  void *arguments[] = {&device};
  cudaLaunchKernel((void *)store, 1, 1, arguments, 0, 0);
  cudaMemcpy(out, device, 4, cudaMemcpyDeviceToHost);
  cudaFree(device);
}

void stringBytes(const std::string &text) {
  char *device;
  cudaMalloc(&device, text.size() + 1);
  cudaMemcpy(device, text.c_str(), text.size() + 1, cudaMemcpyHostToDevice);
  cudaFree(device);
}

void ownerIsReset() {
  std::unique_ptr<float, decltype(&cudaFree)> owner(nullptr, cudaFree);
  float *raw;
  cudaMalloc(&raw, 4);
  owner.reset(raw);
  cudaMalloc(&raw, 8);
  owner.reset(raw);
}
