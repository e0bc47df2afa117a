#include "compile/workers/Pool.h"

#include <csignal>
#include <gmock/gmock.h>
#include <unistd.h>

namespace memlint::compile {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Runs Trouble as the second of three tasks.
std::vector<std::string> outcomesAround(void (*Trouble)(),
                                        const Limits &Allowed) {
  std::vector<std::string> Outcomes(3);
  Pool(2, Allowed)
      .run(
          Outcomes.size(),
          [&](size_t Task, llvm::raw_ostream &Out) {
            Out << "task " << Task;
            if (Task == 1)
              Trouble();
          },
          [&](size_t Task, TaskOutcome Ended) {
            Outcomes[Task] =
                Ended.Output ? Ended.Output->Data.str() : Ended.Failure.Cause;
          });
  return Outcomes;
}

TEST(Pool, ACrashCostsOneTask) {
  EXPECT_THAT(outcomesAround([] { raise(SIGABRT); }, {}),
              ElementsAre("task 0", HasSubstr("crashed"), "task 2"));
}

TEST(Pool, AHangCostsOneTask) {
  EXPECT_THAT(outcomesAround([] { pause(); }, {.Seconds = 1}),
              ElementsAre("task 0", HasSubstr("more than 1 s"), "task 2"));
}

TEST(Pool, AMemoryBlowUpCostsOneTask) {
  if (LLVM_ADDRESS_SANITIZER_BUILD)
    GTEST_SKIP() << "the limit is off under AddressSanitizer";
  auto Allocate = [] {
    static char *volatile Kept;
    Kept = new char[size_t{1} << 31];
    delete[] Kept;
  };
  EXPECT_THAT(outcomesAround(Allocate, {.MemoryMiB = 1024}),
              ElementsAre("task 0", HasSubstr("out of memory"), "task 2"));
}

} // namespace
} // namespace memlint::compile
