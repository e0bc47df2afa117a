// RUN: exits 2 cuda-memlint %s > %t.out 2> %t.errors
// RUN: FileCheck %s --implicit-check-not=warning: < %t.out
// RUN: FileCheck %s --check-prefix=ERRORS < %t.errors

void silenced(float *d) {
  cudaMemset(d, 0, 4); // NOLINT
  cudaMemset(d, 0, 4); // NOLINT(bugprone-x, cuda-unchecked-*)
  // NOLINTNEXTLINE(cuda-unchecked-error)
  cudaMemset(d, 0, 4);
  // NOLINTBEGIN(cuda-*)
  cudaMemset(d, 0, 4);
  // NOLINTEND(cuda-*)
}

void reported(float *d) {
  // CHECK: :[[@LINE+1]]:3: warning:
  cudaMemset(d, 0, 4); // NOLINT(cuda-memory-leak)
  // ERRORS: :[[@LINE+1]]:6: error: unmatched
  // NOLINTBEGIN
  // CHECK: :[[@LINE+1]]:3: warning:
  cudaMemset(d, 0, 4);
}

// ERRORS: Hidden: 4 by
