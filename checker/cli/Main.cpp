#include "cli/Commands.h"
#include "report/Formats.h"

#include "llvm/Support/Process.h"

#include <csignal>

using namespace memlint;

static void chooseColor(llvm::raw_fd_ostream &Stream,
                        std::optional<bool> IsWanted) {
  bool IsRefused = !llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  Stream.enable_colors(IsWanted.value_or(Stream.has_colors() && !IsRefused));
}

static int fail(const llvm::Twine &Message) {
  report::printProblem({.Message = Message.str()}, "", llvm::errs());
  return static_cast<int>(cli::ExitCode::Trouble);
}

/// Under `ulimit -f`, a write that is too large then fails as on a full disk.
/// Ignoring the signal would not last: LLVM installs a handler for it.
static void blockFileSizeSignal() {
  sigset_t Signals;
  sigemptyset(&Signals);
  sigaddset(&Signals, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &Signals, nullptr);
}

int main(int Count, const char **Arguments) {
  blockFileSizeSignal();
  chooseColor(llvm::errs(), std::nullopt);
  std::optional<cli::Options> Given =
      cli::parseOptions({Arguments, Arguments + Count});
  if (!Given)
    return static_cast<int>(cli::ExitCode::Trouble);
  chooseColor(llvm::outs(), Given->UsesColor);
  chooseColor(llvm::errs(), Given->UsesColor);

  llvm::Expected<cli::ExitCode> Status = cli::runCommand(*Given);
  if (!Status)
    return fail(llvm::toString(Status.takeError()));
  llvm::outs().flush();
  if (std::error_code Failure = llvm::outs().error()) {
    llvm::outs().clear_error();
    return fail("cannot write to stdout: " + Failure.message());
  }
  return static_cast<int>(*Status);
}
