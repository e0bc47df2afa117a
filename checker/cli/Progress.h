// One line on a terminal that says how far parsing has come.

#ifndef MEMLINT_CLI_PROGRESS_H
#define MEMLINT_CLI_PROGRESS_H

#include "llvm/ADT/StringRef.h"

namespace memlint::cli {

class Progress {
public:
  /// Shows nothing unless stderr is a terminal.
  explicit Progress(bool IsWanted);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() { erase(); }

  void show(size_t Done, size_t Total, llvm::StringRef Path);
  /// Prints a line that stays, on a terminal or not.
  void say(llvm::StringRef Line);

private:
  void erase();

  bool IsEnabled;
  bool IsOnScreen = false;
};

} // namespace memlint::cli

#endif
