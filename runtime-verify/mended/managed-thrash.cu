// A kernel and the host take turns on managed memory. The result is right, but
// the pages move by faulting.
// LINT: --checks=-*,cuda-managed-thrash --fix-notes
// NEEDS: demand-paging
#include "check.h"
#include "verify.h"

#include <sys/resource.h>

constexpr int Count = 1 << 20;
constexpr size_t Bytes = Count * sizeof(float);
constexpr int Turns = 20;

__global__ void increment(float *values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

static long pageFaults() {
  rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

// BUGGY turns: passes the host faults in every turn
// MENDED turns: passes the host has turns without a fault
static bool takeTurns() {
  float *values;
  MUST(cudaMallocManaged(&values, Bytes));
  memset(values, 0, Bytes);
  int faultingTurns = 0;
  long start = pageFaults();
  for (int turn = 0; turn < Turns; ++turn) {
    long before = pageFaults();
    MUST(cudaMemPrefetchAsync(values, Bytes, (cudaMemLocation{cudaMemLocationTypeDevice, 0}), 0));
    increment<<<Count / 256, 256>>>(values);
    MUST(cudaGetLastError());
    MUST(cudaDeviceSynchronize());
    MUST(cudaMemPrefetchAsync(values, Bytes, (cudaMemLocation{cudaMemLocationTypeHost, 0}), 0));
    MUST(cudaStreamSynchronize(0));
    for (int i = 0; i < Count; ++i)
      values[i] += 1;
    faultingTurns += pageFaults() > before;
  }
  printf("%ld faults: the host %s\n", pageFaults() - start,
         faultingTurns == Turns ? "faults in every turn"
                                : "has turns without a fault");
  bool isRight = verify::isRamp(values, Count, 2 * Turns, 0);
  MUST(cudaFree(values));
  return isRight;
}

int main(int argc, char **argv) {
  return verify::run(argc, argv, {{"turns", takeTurns}});
}
