// What every program shares. Nothing here checks a CUDA status, so a program
// that leaves out check.h has no check macro for a fix to find.
#pragma once

#include <stdio.h>
#include <string.h>

namespace verify {

/// Shows one bug, and returns whether it computed the right result.
struct Scenario {
  const char *name;
  bool (*run)();
};

inline bool isSabotaged = false;

/// Under `--sabotage`, gives a value that makes the call it goes to fail.
template <typename T> T sabotaged(T normal, T failing) {
  return isSabotaged ? failing : normal;
}

/// Compares with `first`, `first + step`, and so on.
inline bool isRamp(const float *values, int count, float first, float step) {
  for (int i = 0; i < count; ++i) {
    if (values[i] != first + step * i) {
      printf("element %d is %g, not %g\n", i, values[i], first + step * i);
      return false;
    }
  }
  return true;
}

/// Says whether the command line is `<name> [--sabotage]`.
inline bool selects(int argc, char **argv, const char *name) {
  isSabotaged = argc == 3 && strcmp(argv[2], "--sabotage") == 0;
  return (argc == 2 || isSabotaged) && strcmp(argv[1], name) == 0;
}

/// Prints the verdict, and returns the exit status.
inline int conclude(bool isRight) {
  puts(isRight ? "right result" : "wrong result");
  return isRight ? 0 : 1;
}

/// Runs the scenario that the command line names.
template <size_t Count>
int run(int argc, char **argv, const Scenario (&scenarios)[Count]) {
  for (const Scenario &each : scenarios)
    if (selects(argc, argv, each.name))
      return conclude(each.run());
  fprintf(stderr, "usage: %s <scenario> [--sabotage]\nscenarios:", argv[0]);
  for (const Scenario &each : scenarios)
    fprintf(stderr, " %s", each.name);
  fputc('\n', stderr);
  return 2;
}

} // namespace verify
