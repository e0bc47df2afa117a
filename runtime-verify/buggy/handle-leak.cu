// Never destroys its handles. No call fails, but each handle keeps the driver's
// record of it on the host's heap.
// LINT: --checks=-*,cuda-handle-leak --fix
#include "check.h"
#include "verify.h"

#include <malloc.h>

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

static bool watchHeap(bool (*use)()) {
  constexpr int Turns = 100;
  constexpr size_t SmallestRecord = 32;
  bool isRight = true;
  // Fills the driver's pools, which grow once and stay.
  for (int turn = 0; turn < Turns; ++turn)
    isRight &= use();
  size_t before = mallinfo2().uordblks;
  for (int turn = 0; turn < Turns; ++turn)
    isRight &= use();
  size_t after = mallinfo2().uordblks;
  if (after >= before + Turns * SmallestRecord)
    printf("the heap grows by %zu bytes a turn\n", (after - before) / Turns);
  else
    puts("the heap is steady");
  return isRight;
}

static bool useStream() {
  cudaStream_t stream;
  MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  unsigned flags = 0;
  MUST(cudaStreamGetFlags(stream, &flags));
  return flags == cudaStreamNonBlocking;
}

// BUGGY stream: passes the heap grows
// MENDED stream: passes the heap is steady
static bool repeatStream() { return watchHeap(useStream); }

static bool useEvent() {
  cudaEvent_t event;
  MUST(cudaEventCreate(&event));
  MUST(cudaEventRecord(event));
  MUST(cudaEventSynchronize(event));
  cudaError_t state = cudaEventQuery(event);
  return state == cudaSuccess;
}

// BUGGY event: passes the heap grows
// MENDED event: passes the heap is steady
static bool repeatEvent() { return watchHeap(useEvent); }

static bool useArray() {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  MUST(cudaMallocArray(&array, &format, Count));
  cudaExtent extent;
  MUST(cudaArrayGetInfo(nullptr, &extent, nullptr, array));
  return extent.width == Count;
}

// BUGGY array: passes the heap grows
// MENDED array: passes the heap is steady
static bool repeatArray() { return watchHeap(useArray); }

__device__ __align__(512) float texels[Count];

static bool useTexture() {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.desc = cudaCreateChannelDesc<float>();
  resource.res.linear.sizeInBytes = Bytes;
  MUST(cudaGetSymbolAddress(&resource.res.linear.devPtr, texels));
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  MUST(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  cudaResourceDesc bound;
  MUST(cudaGetTextureObjectResourceDesc(&bound, texture));
  return bound.res.linear.sizeInBytes == Bytes;
}

// BUGGY texture: passes the heap grows
// MENDED texture: passes the heap is steady
static bool repeatTexture() { return watchHeap(useTexture); }

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"stream", repeatStream},
                      {"event", repeatEvent},
                      {"array", repeatArray},
                      {"texture", repeatTexture}});
}
