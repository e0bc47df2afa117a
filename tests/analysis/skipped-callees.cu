// A callee that the walk does not enter costs only what it may touch.
// RUN: findings --checks=-cuda-unchecked-* %s | %{only}

struct Grid {
  float *kept, *released, *replaced;
  int rows;
  bool isOnDevice;
};
static float *spare, *untouched;

static void tidy(Grid *grid, int depth) {
  if (depth > 0)
    return tidy(grid, depth - 1);
  cudaFree(spare);
}

#define TEN(code) code code code code code code code code code code
// Too heavy to be worth entering, and no CUDA call.
static void count(Grid *grid) { TEN(TEN(TEN(grid->rows += grid->rows / 3;))) }
static void flip(Grid *grid) {
  count(grid);
  grid->isOnDevice = !grid->isOnDevice;
}

void otherFieldsStayKnown() {
  float *device, host[4];
  cudaMalloc(&device, 16);
  Grid grid{host, nullptr, nullptr, 1, false};
  count(&grid);
  if (!grid.isOnDevice)
    device[0] = 1; // CHECK: :[[@LINE]]: [cuda-host-access]
  cudaMemset(grid.kept, 0, 16); // CHECK: :[[@LINE]]: [cuda-device-access]
  cudaFree(device);
}

void aWrittenFieldIsForgotten() {
  float *device, host[4];
  cudaMalloc(&device, 16);
  Grid grid{host, nullptr, nullptr, 1, false};
  flip(&grid);
  if (!grid.isOnDevice)
    device[0] = 1;
  cudaFree(device);
}

static void replace(Grid *grid, float *with) {
  count(grid);
  grid->replaced = with;
}
void aReplacedPointerIsForgotten(float *unknown) {
  float host[4], old[4];
  Grid grid{host, nullptr, old, 1, false};
  replace(&grid, unknown);
  cudaMemset(grid.replaced, 0, 16);
  cudaMemset(grid.kept, 0, 16); // CHECK: :[[@LINE]]: [cuda-device-access]
}

void otherGlobalsStayKnown() {
  cudaMalloc(&spare, 16);
  cudaMalloc(&untouched, 16);
  cudaFree(untouched);
  tidy(nullptr, 3);
  cudaMalloc(&spare, 16);
  cudaFree(untouched); // CHECK: :[[@LINE]]: [cuda-double-free]
}

static unsigned mix(unsigned h) { TEN(h = (h ^ h >> 7) + 1;) return h; }
static int twice(int count) { return 2 * count; }
void arithmeticIsFree(unsigned hash, float *host) {
  float *device;
  cudaMalloc(&device, 16);
  TEN(TEN(TEN(hash = mix(hash); hash = mix(hash); hash = mix(hash);)))
  cudaMemcpy(device, host, twice(16), cudaMemcpyHostToDevice); // CHECK: :[[@LINE]]: [cuda-copy-size]
  cudaFree(device);
}

static volatile int ticks;
static bool succeeded(cudaError_t status) {
  TEN(TEN(ticks = ticks + 1;))
  cudaGetErrorString(status);
  return status == cudaSuccess;
}
static void useAStream() {
  cudaStream_t stream;
  if (!succeeded(cudaStreamCreate(&stream)))
    return;
  cudaStreamDestroy(stream);
}
void aCheckerIsNeverSkipped() {
  TEN(TEN(useAStream();))
  cudaStream_t lost;
  succeeded(cudaStreamCreate(&lost)); // CHECK: :[[@LINE]]: [cuda-handle-leak]
}
