#include "cli/Progress.h"

#include "report/Escaping.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

namespace memlint::cli {

/// A line that wraps cannot be erased.
static constexpr size_t MaxNameBytes = 40;

Progress::Progress(bool IsWanted)
    : IsEnabled(IsWanted && llvm::errs().is_displayed() &&
                llvm::sys::Process::GetEnv("TERM") != "dumb") {}

void Progress::show(size_t Done, size_t Total, llvm::StringRef Path) {
  if (!IsEnabled || Total < 2)
    return;
  erase();
  llvm::errs() << '[' << Done << '/' << Total << "] "
               << report::printable(
                      llvm::sys::path::filename(Path).take_front(MaxNameBytes));
  IsOnScreen = true;
}

void Progress::say(llvm::StringRef Line) {
  erase();
  llvm::errs() << "cuda-memlint: " << report::printable(Line) << '\n';
}

void Progress::erase() {
  if (IsOnScreen)
    llvm::errs() << "\r\x1b[K";
  IsOnScreen = false;
}

} // namespace memlint::cli
