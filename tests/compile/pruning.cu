// The user's templates are analysed even when only a library calls them.
// RUN: exits 1 cuda-memlint --checks='-*,cuda-unchecked-error' %s -- | FileCheck %s --implicit-check-not=warning:

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <vector>

template <class T> struct Deleter {
  // CHECK: :[[@LINE+1]]:{{.*}} warning:
  void operator()(T *d) const { cudaFree(d); }
};

template <class T> struct InVector {
  // CHECK: :[[@LINE+1]]:{{.*}} warning:
  ~InVector() { cudaFree(d); }
  T *d = nullptr;
};

template <class T> struct InMap {
  // CHECK: :[[@LINE+1]]:{{.*}} warning:
  ~InMap() { cudaFree(d); }
  T *d = nullptr;
};

template <class T> struct Shared {
  // CHECK: :[[@LINE+1]]:{{.*}} warning:
  explicit Shared(T *d) { cudaMemset(d, 0, 4); }
};

void use(float *d, std::vector<int> &devices) {
  std::unique_ptr<float, Deleter<float>> owner(d);
  std::vector<std::vector<InVector<float>>> rows(2);
  std::map<int, InMap<float>> table;
  auto shared = std::make_shared<Shared<float>>(d);
  // CHECK: :[[@LINE+1]]:{{.*}} warning:
  auto select = [](auto device) { cudaSetDevice(device); };
  std::for_each(devices.begin(), devices.end(), select);
  // CHECK: :[[@LINE+1]]:{{.*}} warning:
  std::function<void(float *)> later = [](auto *p) { cudaMemset(p, 0, 4); };
}
