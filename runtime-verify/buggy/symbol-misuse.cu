// Takes a device symbol for an address, and addresses for symbols.
// LINT: --checks=-*,cuda-symbol-misuse --fix
#include "check.h"
#include "verify.h"

constexpr int Count = 64;
constexpr size_t Bytes = Count * sizeof(float);

__constant__ float table[Count];

static bool tableIsRamp() {
  float received[Count];
  MUST(cudaMemcpyFromSymbol(received, table, Bytes));
  return verify::isRamp(received, Count, 0, 1);
}

// BUGGY copy-to: fails cudaErrorInvalidValue
static bool copyToSymbol() {
  float values[Count];
  for (int i = 0; i < Count; ++i)
    values[i] = i;
  MUST(cudaMemcpy(table, values, Bytes, cudaMemcpyHostToDevice));
  return tableIsRamp();
}

// BUGGY default-kind: fails wrong result
static bool copyToHostShadow() {
  float values[Count];
  for (int i = 0; i < Count; ++i)
    values[i] = i;
  MUST(cudaMemcpy(table, values, Bytes, cudaMemcpyDefault));
  return tableIsRamp();
}

// BUGGY copy-from: fails cudaErrorInvalidValue
static bool copyFromSymbol() {
  float values[Count];
  for (int i = 0; i < Count; ++i)
    values[i] = i;
  MUST(cudaMemcpyToSymbol(table, values, Bytes));
  float received[Count];
  MUST(cudaMemcpyAsync(received, table, Bytes, cudaMemcpyDeviceToHost, 0));
  MUST(cudaStreamSynchronize(0));
  return verify::isRamp(received, Count, 0, 1);
}

// BUGGY address: fails cudaErrorInvalidSymbol
static bool passAddress() {
  float values[Count];
  for (int i = 0; i < Count; ++i)
    values[i] = i;
  MUST(cudaMemcpyToSymbol(&table, values, Bytes));
  return tableIsRamp();
}

// BUGGY string: fails cudaErrorInvalidSymbol
static bool passName() {
  float values[Count];
  for (int i = 0; i < Count; ++i)
    values[i] = i;
  MUST(cudaMemcpyToSymbol("table", values, Bytes));
  return tableIsRamp();
}

// BUGGY offset: fails cudaErrorInvalidSymbol
static bool passElement() {
  float values[Count];
  for (int i = 0; i < Count; ++i)
    values[i] = i;
  constexpr int Half = Count / 2;
  MUST(cudaMemcpyToSymbol(table, values, Bytes / 2));
  MUST(cudaMemcpyToSymbol(table + Half, values + Half, Bytes / 2));
  return tableIsRamp();
}

int main(int argc, char **argv) {
  return verify::run(argc, argv,
                     {{"copy-to", copyToSymbol},
                      {"default-kind", copyToHostShadow},
                      {"copy-from", copyFromSymbol},
                      {"address", passAddress},
                      {"string", passName},
                      {"offset", passElement}});
}
