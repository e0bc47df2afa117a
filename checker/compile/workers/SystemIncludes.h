// Chooses the system headers that can be precompiled for a file.
//
// Real files start with a header of the project, which in turn includes
// <vector> or Thrust. Such libraries work in any order, so those that the file
// is certain to reach may be loaded first. Other headers are precompiled only
// when the file starts with them.

#ifndef MEMLINT_COMPILE_WORKERS_SYSTEMINCLUDES_H
#define MEMLINT_COMPILE_WORKERS_SYSTEMINCLUDES_H

#include "compile/parse/ClangArguments.h"
#include "compile/project/Tree.h"

namespace memlint::compile {

struct SystemInclude {
  std::string Name;
  std::string Path;
};

struct SystemIncludes {
  /// In any order.
  std::vector<SystemInclude> Movable;
  /// In this order, after the movable ones.
  std::vector<SystemInclude> Leading;
};

class SystemIncludeScanner {
public:
  explicit SystemIncludeScanner(Tree &Project) : Project(Project) {}

  SystemIncludes scan(const Job &Work, const ClangArguments &Arguments);

private:
  struct Resolved {
    /// Empty when there is no such file.
    std::string Path;
    bool IsSystem = false;
  };
  Resolved resolve(const Include &Wanted, llvm::StringRef Includer,
                   const Job &Work, const ClangArguments &Arguments);
  std::vector<SystemInclude> findMovable(const Job &Work,
                                         const ClangArguments &Arguments);

  Tree &Project;
  llvm::StringMap<bool> IsFile;
};

} // namespace memlint::compile

#endif
