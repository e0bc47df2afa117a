// RUN: findings %s | %{only}

#define DROP(p) cudaFree(p)        // NOLINT(cuda-unchecked-error)
#define OTHER_CHECK(p) cudaFree(p) // NOLINT(cuda-memory-leak)
#define INNER(p) cudaFree(p)
#define OUTER(p) INNER(p) // NOLINT
#define IGNORE(call) call // NOLINT
// NOLINTBEGIN(cuda-*)
#define IN_BLOCK(p) cudaFree(p)
// NOLINTEND(cuda-*)
#define ON_ITS_LINE(p)                                                         \
  do {                                                                         \
    cudaFree(p); /* NOLINT */                                                  \
    puts("freed");                                                             \
  } while (0)
// NOLINTNEXTLINE
#define ON_ANOTHER_LINE(p)                                                     \
  do {                                                                         \
    cudaFree(p);                                                               \
    puts("freed"); /* NOLINT */                                                \
  } while (0)
#define ONE_OF_TWO(p, q)                                                       \
  cudaFree(p); /* NOLINT */                                                    \
  cudaFree(q)

void definition(int *d) { DROP(d); }
void nested(int *d) { OUTER(d); }
void argument(int *d) { IGNORE(cudaFree(d)); }
void block(int *d) { IN_BLOCK(d); }
void onItsLine(int *d) { ON_ITS_LINE(d); }

// CHECK: :[[@LINE+1]]: [cuda-unchecked-error]
void otherCheck(int *d) { OTHER_CHECK(d); }
// CHECK: :[[@LINE+1]]: [cuda-unchecked-error]
void inner(int *d) { INNER(d); }
// CHECK: :[[@LINE+1]]: [cuda-unchecked-error]
void onAnotherLine(int *d) { ON_ANOTHER_LINE(d); }
// CHECK: :[[@LINE+1]]: [cuda-unchecked-error]
void oneOfTwo(int *d, int *e) { ONE_OF_TWO(d, e); }
