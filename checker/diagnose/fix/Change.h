// Edits that a check proposes, with what they would do to the program. Only
// FixRules turns a Change into a Fix.

#ifndef MEMLINT_DIAGNOSE_FIX_CHANGE_H
#define MEMLINT_DIAGNOSE_FIX_CHANGE_H

#include "diagnose/flow/ControlFlow.h"
#include "report/Finding.h"

namespace memlint::diagnose {

/// A statement of some function.
struct StatementRef {
  const program::LinkedFunction *In = nullptr;
  const ir::Statement *Source = nullptr;

  explicit operator bool() const { return Source != nullptr; }
  const ir::Statement *operator->() const { return Source; }
  program::Place place() const { return In->place(Source->Where); }
  StatementRef parent() const {
    return {In, Source->Parent == ir::None
                    ? nullptr
                    : &In->Source->Statements[Source->Parent]};
  }
};

/// The innermost statement around the site.
StatementRef statementAt(const program::LinkedFunction &In,
                         const ir::Site &Where);
inline StatementRef statementAt(Step At) {
  return statementAt(*At.In, At->Where);
}
/// The statement that has one of the recorded forms around this call.
StatementRef statementOfCall(Step Call);

struct Action {
  enum class Kind : uint8_t {
    /// Changes a part of the call at At.
    Rewrite,
    /// Hands the status of the call at At to the checker.
    Check,
    /// Runs a new call before At, or right behind it.
    Insert,
    /// Puts a new call in the place of the whole statement at At.
    Replace,
  };
  Kind Does = Kind::Rewrite;
  Step At;
  /// The text of the new call, if there is one.
  std::string Call;
  const ir::StatusChecker *Checker = nullptr;
  /// The text that ends up inside new brackets.
  ir::Site Wrapped;
};

/// The allocation or variable that makes a change right.
struct Evidence {
  program::Place Where;
  /// Absent for a global.
  Step At;
  api::Family Allocator = api::Family::Unknown;
  /// What the edited code calls it.
  std::string Name;
};

struct Change {
  std::vector<Edit> Edits;
  std::vector<Edit> Prerequisites;
  std::vector<Action> Actions;
  std::vector<Evidence> Grounds;

  bool empty() const { return Edits.empty(); }
  void restOn(const program::Origin &Comes, llvm::StringRef Name);
};

/// Both changes, or none when either is empty.
Change both(Change First, const Change &Second);

} // namespace memlint::diagnose

#endif
