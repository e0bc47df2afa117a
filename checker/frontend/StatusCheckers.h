// Learns how the project checks a status, so that fixes can do the same.

#ifndef MEMLINT_FRONTEND_STATUSCHECKERS_H
#define MEMLINT_FRONTEND_STATUSCHECKERS_H

#include "frontend/SiteMap.h"
#include "ir/Unit.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <map>

namespace clang {
class Preprocessor;
} // namespace clang

namespace memlint::frontend {

class StatusCheckers {
public:
  StatusCheckers(clang::Preprocessor &Macros, SiteMap &Sites)
      : Macros(Macros), Sites(Sites) {}

  /// Takes note if the statement has the form `NAME(status);`.
  void observe(const clang::Stmt &Statement, const ir::Site &Where,
               const clang::FunctionDecl &Inside);

  /// The most used checker that is visible and harmless in the function.
  ir::StatusChecker choose(const clang::FunctionDecl &Inside,
                           bool ForDriver) const;

private:
  struct Checker {
    std::string Rest;
    std::vector<std::string> Declares;
    unsigned Uses = 0;
    bool Tests = false;
    bool Throws = false;
    bool Returns = false;
    /// It jumps, or names a variable of the function around it.
    bool NeedsItsPlace = false;
    clang::SourceLocation MacroDefinition;
    /// The functions and variables that its use names.
    llvm::SmallPtrSet<const clang::NamedDecl *, 4> Needs;
    llvm::SmallPtrSet<const clang::FunctionDecl *, 4> Users;
  };

  void study(const clang::Stmt *Code, const clang::Stmt *Status,
             const ir::Site &Use, unsigned Depth, Checker &Studied);
  bool isHarmless(const Checker &Candidate,
                  const clang::FunctionDecl &Inside) const;
  bool isVisible(llvm::StringRef Name, const Checker &Candidate,
                 const clang::FunctionDecl &Inside) const;
  bool precedes(clang::SourceLocation Needed, const Checker &Candidate,
                const clang::FunctionDecl &Inside) const;

  clang::Preprocessor &Macros;
  SiteMap &Sites;
  /// By whether it takes a `CUresult`, and by name.
  std::map<std::pair<bool, std::string>, Checker> Seen;
};

} // namespace memlint::frontend

#endif
