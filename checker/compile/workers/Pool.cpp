#include "compile/workers/Pool.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <new>
#include <poll.h>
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
  if (Signal == SIGXCPU)
    return {.Cause = "parsing took more processor time than the shell allows",
            .Remedy = "raise 'ulimit -t'"};
  std::string How =
      Signal ? strsignal(Signal)
             : "exit status " + std::to_string(WEXITSTATUS(WaitStatus));
  Problem Crash{.Cause = "the parser crashed (" + How + ")",
                .Remedy = "leave the file out with --exclude"};
  if (Signal == SIGSEGV)
    Crash.Cause += ", which code nested thousands of levels deep can cause";
  return Crash;
}

namespace {

struct Worker {
  size_t Task;
  pid_t Process;
  /// A pipe needs no disk, and no limit on the size of files applies to it.
  int Pipe;
  llvm::SmallVector<char, 0> Output;
};

} // namespace

static llvm::Expected<Worker>
start(size_t Task, const Limits &Allowed,
      llvm::function_ref<void(size_t, llvm::raw_ostream &)> Work) {
  std::array<int, 2> Ends{};
  if (pipe2(Ends.data(), O_CLOEXEC) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  auto [ReadEnd, WriteEnd] = Ends;
  fcntl(WriteEnd, F_SETPIPE_SZ, static_cast<int>(MiB));
  pid_t Parent = getpid();
  pid_t Child = fork();
  if (Child == 0) {
    becomeWorker(Allowed, Parent);
    llvm::raw_fd_ostream Out(WriteEnd, /*shouldClose=*/false);
    Work(Task, Out);
    Out.flush();
    _exit(Out.has_error());
  }
  std::error_code Failure = llvm::errnoAsErrorCode();
  close(WriteEnd);
  if (Child > 0)
    return Worker{Task, Child, ReadEnd};
  close(ReadEnd);
  return llvm::errorCodeToError(Failure);
}

/// Reads what the workers write until one of them has ended, and takes it out.
static Worker awaitEnd(std::vector<Worker> &Running) {
  std::vector<pollfd> Pipes;
  Pipes.reserve(Running.size());
  for (const Worker &Each : Running)
    Pipes.push_back({Each.Pipe, POLLIN, 0});
  while (true) {
    if (poll(Pipes.data(), Pipes.size(), -1) <= 0)
      continue;
    for (auto [Place, Pipe] : llvm::enumerate(Pipes)) {
      if (!Pipe.revents)
        continue;
      llvm::SmallVector<char, 0> &Output = Running[Place].Output;
      size_t Before = Output.size();
      Output.resize_for_overwrite(Before + MiB);
      ssize_t Count = llvm::sys::RetryAfterSignal(-1, read, Pipe.fd,
                                                  Output.data() + Before, MiB);
      Output.truncate(Before + std::max<ssize_t>(Count, 0));
      if (Count > 0)
        continue;
      Worker Ended = std::move(Running[Place]);
      Running.erase(Running.begin() + Place);
      return Ended;
    }
  }
}

static TaskOutcome collect(Worker &Ended, const Limits &Allowed) {
  close(Ended.Pipe);
  int WaitStatus = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, Ended.Process, &WaitStatus, 0);
  if (WaitStatus != 0)
    return {.Failure = describeDeath(WaitStatus, Allowed)};
  return {SharedBytes::of(std::make_unique<llvm::SmallVectorMemoryBuffer>(
      std::move(Ended.Output), /*RequiresNullTerminator=*/false))};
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

  std::vector<Worker> Running;
  // Were the signal ignored, no exit status would be kept.
  signal(SIGCHLD, SIG_DFL);
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Workers) {
      llvm::Expected<Worker> Started = start(Next, Allowed, Work);
      if (Started) {
        Running.push_back(std::move(*Started));
        ++Next;
        continue;
      }
      std::string Reason = llvm::toString(Started.takeError());
      // With workers running, there may be room once one of them ends.
      if (Running.empty()) {
        Finish(Next++,
               {.Failure = {.Cause = "cannot start a parser: " + Reason}});
        continue;
      }
    }
    Worker Ended = awaitEnd(Running);
    Finish(Ended.Task, collect(Ended, Allowed));
  }
}

} // namespace memlint::compile
