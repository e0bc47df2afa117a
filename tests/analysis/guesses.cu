// A branch on a guess costs only the findings that hang on it.
// RUN: findings --checks=-cuda-unchecked-* %s | %{only}

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

bool unseen(), other();
static float *onDevice() {
  float *made;
  cudaMalloc(&made, 64);
  return made;
}
static void fatal(const char *why) {
  std::puts(why);
  std::exit(1);
}

void afterExits(const std::string &name, int count) {
  float *p = onDevice();
  if (count % 64 == 0)
    std::abort();
  if (name.empty())
    fatal("no name");
  if (unseen() || other())
    std::exit(2);
  p[0] = 1; // CHECK: :[[@LINE]]: [cuda-host-access]
  cudaFree(p);
}

void afterThrowAndReturn() {
  float *p = onDevice();
  cudaFree(p);
  if (unseen())
    throw std::runtime_error("no");
  if (other())
    return;
  cudaFree(p); // CHECK: :[[@LINE]]: [cuda-double-free]
}

void afterGoto(int count) {
  float *p = onDevice();
  if (count % 2 != 0)
    goto done;
  p[0] = 1; // CHECK: :[[@LINE]]: [cuda-host-access]
done:
  cudaFree(p);
}

void twoGuessesMayAgree() {
  float *p = onDevice(), *q = onDevice();
  if (unseen())
    cudaFree(p);
  if (other())
    cudaFree(p);
  // The guesses chose nothing about this one.
  cudaFree(q);
  cudaFree(q); // CHECK: :[[@LINE]]: [cuda-double-free]
}

void anExitMayPickThePath(bool failed) {
  float *p = onDevice(), *q = onDevice();
  if (failed)
    cudaFree(p);
  if (unseen())
    std::exit(1);
  cudaFree(p);
  cudaFree(q);
  cudaFree(q); // CHECK: :[[@LINE]]: [cuda-double-free]
}

void bothReleasesInOneBranch() {
  float *p = onDevice();
  if (unseen()) {
    cudaFree(p);
    cudaFree(p); // CHECK: :[[@LINE]]: [cuda-double-free]
  } else {
    cudaFree(p);
  }
}

static void clear(float *values, const std::string &where) {
  if (where == "gpu") {
    cudaMemset(values, 0, 4);
    return;
  }
  values[0] = 0;
}
static void clearUnlessQuiet(float *values, int count) {
  if (count % 2 == 0)
    return;
  values[0] = 0; // CHECK: :[[@LINE]]: [cuda-host-access]
}
void aHelperMayChooseBySpace(int count) {
  float *p = onDevice();
  clear(p, "gpu");
  clearUnlessQuiet(p, count);
  cudaFree(p);
}

void theGuessChoosesThePointer() {
  float local, *p = onDevice();
  float *chosen = unseen() ? p : &local;
  *chosen = 1;
  cudaFree(p);
  float *q = onDevice();
  *q = 1; // CHECK: :[[@LINE]]: [cuda-host-access]
  cudaFree(q);
}

void aSkippedReleaseIsNoSureLeak() {
  float *p = onDevice();
  float *q = onDevice(); // CHECK: :[[@LINE]]: [cuda-memory-leak]
  if (unseen())
    cudaFree(p);
}

void aSignedCountKeepsItsSign(int count, unsigned limit) {
  float *p = onDevice();
  if (limit > 9 && static_cast<unsigned>(count) < limit)
    std::puts("in range");
  else if (limit <= 9 && count < 0)
    p[0] = 1; // CHECK: :[[@LINE]]: [cuda-host-access]
  cudaFree(p);
}

struct Session {
  float *buffer = onDevice(), *spare = onDevice();
  std::string state;
  void close() {
    cudaFree(buffer);
    cudaFree(spare);
    state = "closed";
  }
  ~Session() {
    cudaFree(spare); // CHECK: :[[@LINE]]: [cuda-double-free]
    if (state == "closed")
      return;
    cudaFree(buffer);
  }
};
void aReturnMayGuardASecondRelease() { Session().close(); }

void aQuietExitHidesNoLeak() {
  float *p = onDevice(); // CHECK: :[[@LINE]]: [cuda-memory-leak]
  if (other()) {
    if (unseen())
      std::exit(0);
    std::puts("written");
  }
  if (unseen())
    cudaDeviceSynchronize();
}
