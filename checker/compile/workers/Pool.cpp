#include "compile/workers/Pool.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <map>
#include <new>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace memlint::compile {

static constexpr int OutOfMemoryStatus = 99;
static constexpr rlim_t MiB = 1 << 20;

static void limit(decltype(RLIMIT_DATA) Resource, rlim_t Value) {
  rlimit Current{};
  getrlimit(Resource, &Current);
  Current.rlim_cur = std::min(Value, Current.rlim_max);
  setrlimit(Resource, &Current);
}

static void becomeWorker(const Limits &Allowed, pid_t Parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  // The parent's handlers would print a stack trace and delete its files.
  llvm::sys::unregisterHandlers();
  for (int Signal : {SIGALRM, SIGINT, SIGTERM})
    signal(Signal, SIG_DFL);
  int Nowhere = open("/dev/null", O_WRONLY);
  dup2(Nowhere, STDOUT_FILENO);
  dup2(Nowhere, STDERR_FILENO);

  limit(RLIMIT_CORE, 0);
  // How deeply code may nest should not depend on the user's shell.
  limit(RLIMIT_STACK, 64 * MiB);
  // AddressSanitizer reserves terabytes.
  if (Allowed.MemoryMiB && !LLVM_ADDRESS_SANITIZER_BUILD)
    limit(RLIMIT_DATA, Allowed.MemoryMiB * MiB);
  std::set_new_handler([] { _exit(OutOfMemoryStatus); });
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemoryStatus); });
  alarm(Allowed.Seconds);
}

static Problem describeDeath(int WaitStatus, const Limits &Allowed) {
  int Signal = WIFSIGNALED(WaitStatus) ? WTERMSIG(WaitStatus) : 0;
  if (Signal == SIGALRM)
    return {.Cause =
                llvm::formatv("parsing took more than {0} s", Allowed.Seconds),
            .Remedy = "raise --time-limit"};
  if (!Signal && WEXITSTATUS(WaitStatus) == OutOfMemoryStatus)
    return {.Cause = llvm::formatv("parsing ran out of memory (limit: {0} MiB)",
                                   Allowed.MemoryMiB),
            .Remedy = "raise --memory-limit"};
  if (Signal == SIGKILL)
    return {.Cause = "the parser was killed, perhaps for lack of memory",
            .Remedy = "lower -j"};
  std::string How =
      Signal ? strsignal(Signal)
             : "exit status " + std::to_string(WEXITSTATUS(WaitStatus));
  return {.Cause = "the parser crashed (" + How +
                   "), which code nested thousands of levels deep can cause",
          .Remedy = "leave the file out with --exclude"};
}

static TaskOutcome collect(int Output, int WaitStatus, const Limits &Allowed) {
  if (WaitStatus != 0)
    return {.Failure = describeDeath(WaitStatus, Allowed)};
  auto Buffer = llvm::MemoryBuffer::getOpenFile(
      Output, "worker", lseek(Output, 0, SEEK_END),
      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return {.Failure = {.Cause = "cannot read the parser's result: " +
                                 Buffer.getError().message()}};
  return {SharedBytes::of(std::move(*Buffer))};
}

void Pool::run(size_t Count,
               llvm::function_ref<void(size_t, llvm::raw_ostream &)> Work,
               llvm::function_ref<void(size_t, TaskOutcome)> Finish) const {
  if (!forks()) {
    for (size_t Task = 0; Task < Count; ++Task) {
      std::string Output;
      llvm::raw_string_ostream Out(Output);
      Work(Task, Out);
      Finish(Task,
             {SharedBytes::of(llvm::MemoryBuffer::getMemBufferCopy(Output))});
    }
    return;
  }

  struct Worker {
    size_t Task;
    /// A file in memory: it never blocks the writer, and needs no disk.
    int Output;
  };
  std::map<pid_t, Worker> Running;
  // Were the signal ignored, no exit status would be kept.
  signal(SIGCHLD, SIG_DFL);
  pid_t Parent = getpid();
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Workers) {
      int Output = memfd_create("cuda-memlint", MFD_CLOEXEC);
      pid_t Child = Output < 0 ? -1 : fork();
      if (Child == 0) {
        becomeWorker(Allowed, Parent);
        llvm::raw_fd_ostream Out(Output, /*shouldClose=*/false);
        Work(Next, Out);
        Out.flush();
        _exit(Out.has_error());
      }
      if (Child > 0) {
        Running[Child] = {Next++, Output};
        continue;
      }
      std::string Reason = llvm::sys::StrError();
      close(Output);
      // With workers running, there may be room once one of them ends.
      if (Running.empty()) {
        Finish(Next++,
               {.Failure = {.Cause = "cannot start a parser: " + Reason}});
        continue;
      }
    }
    int WaitStatus = 0;
    auto Ended = Running.find(waitpid(-1, &WaitStatus, 0));
    if (Ended == Running.end())
      continue;
    auto [Task, Output] = Ended->second;
    Running.erase(Ended);
    Finish(Task, collect(Output, WaitStatus, Allowed));
    close(Output);
  }
}

} // namespace memlint::compile
