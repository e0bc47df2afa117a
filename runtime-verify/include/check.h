// The programs' own check macro, which the fixes have to find and use.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define MUST(call)                                                             \
  do {                                                                         \
    cudaError_t failure = (call);                                              \
    if (failure != cudaSuccess) {                                              \
      fprintf(stderr, "%s: %s\n", #call, cudaGetErrorName(failure));           \
      exit(EXIT_FAILURE);                                                      \
    }                                                                          \
  } while (0)
