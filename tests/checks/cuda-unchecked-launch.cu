// RUN: findings --checks='-*,cuda-unchecked-launch' %s | %{only}

#include <cstdlib>

#define OK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
__global__ void kernel() {}

void lastError() {
  kernel<<<1, 1>>>();
  OK(cudaGetLastError());
}

void peeked() {
  kernel<<<1, 1>>>();
  OK(cudaPeekAtLastError());
}

void oneCheckForSeveral(int n) {
  for (int i = 0; i < n; ++i)
    kernel<<<1, 1>>>();
  kernel<<<1, 1>>>();
  OK(cudaGetLastError());
}

static void launchForCaller() { kernel<<<1, 1>>>(); }
void callerCollects() {
  launchForCaller();
  OK(cudaGetLastError());
}

static void synchronizeIsNotEnough() {
  kernel<<<1, 1>>>(); // CHECK: :[[@LINE]]: [cuda-unchecked-launch] {{.*}}'kernel'
  OK(cudaDeviceSynchronize());
}

static void checkedTooEarly() {
  OK(cudaGetLastError());
  kernel<<<1, 1>>>(); // CHECK: :[[@LINE]]: [cuda-unchecked-launch] {{.*}}'kernel'
}

static void clearedUnread() {
  kernel<<<1, 1>>>(); // CHECK: :[[@LINE]]: [cuda-unchecked-launch] {{.*}}'kernel'
  cudaGetLastError();
}

static void spacedBrackets() {
  kernel << <1, 1 >> > (); // CHECK: :[[@LINE]]: [cuda-unchecked-launch] {{.*}}'kernel'
}

int main(int count, char **) {
  if (count == 1)
    synchronizeIsNotEnough();
  else if (count == 2)
    checkedTooEarly();
  else if (count == 3)
    clearedUnread();
  else
    spacedBrackets();
}
