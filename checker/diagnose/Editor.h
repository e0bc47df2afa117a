// Builds fixes that follow the file's indentation and line endings. Whatever
// cannot be done safely gives an empty fix.

#ifndef MEMLINT_DIAGNOSE_EDITOR_H
#define MEMLINT_DIAGNOSE_EDITOR_H

#include "diagnose/Wording.h"

namespace memlint::diagnose {

/// A statement to insert, with what it needs.
struct NewStatement {
  std::string Text;
  std::vector<Edit> Prerequisites;

  explicit operator bool() const { return !Text.empty(); }
};

/// A statement of some function.
struct StatementRef {
  const analysis::LinkedFunction *In = nullptr;
  const ir::Statement *Source = nullptr;

  explicit operator bool() const { return Source != nullptr; }
  const ir::Statement *operator->() const { return Source; }
  analysis::Place place() const { return In->place(Source->Where); }
  StatementRef parent() const {
    return {In, Source->Parent == ir::None
                    ? nullptr
                    : &In->Source->Statements[Source->Parent]};
  }
};

/// The innermost statement around the site.
StatementRef statementAt(const analysis::LinkedFunction &In,
                         const ir::Site &Where);
inline StatementRef statementAt(analysis::Point At) {
  return statementAt(*At.In->Function, At.Step->Where);
}

/// Both fixes, or none when either is empty.
Fix both(Fix First, const Fix &Second);
bool isIdentifier(llvm::StringRef Text);
llvm::SmallVector<llvm::StringRef> identifiersIn(llvm::StringRef Text);

class Editor {
public:
  /// CheckMacro, unless empty, is used in place of the checker that was found.
  Editor(SourceFiles &Sources, const Wording &Words, std::string CheckMacro)
      : Sources(Sources), Words(Words), CheckMacro(std::move(CheckMacro)) {}

  Fix replace(const analysis::Place &Where, const llvm::Twine &Text) const;
  Fix surround(const analysis::Place &Where, const llvm::Twine &Before,
               const llvm::Twine &After) const;

  /// Wraps the call at At in the project's check.
  Fix check(analysis::Point At) const;
  /// `CHECK(Call);` as it would be written in the function. Unless told, the
  /// call's name says which API it belongs to.
  NewStatement checked(const analysis::LinkedFunction &In,
                       const llvm::Twine &Call,
                       std::optional<bool> ForDriver = std::nullopt) const;
  /// The statement, if all it does is make the call and perhaps check it.
  StatementRef soleCall(analysis::Point At) const;
  /// Whether the name means the same variable at both sites of the function.
  bool isVisible(const analysis::LinkedFunction &In, llvm::StringRef Name,
                 const ir::Site &Known, const ir::Site &Wanted) const;

  Fix insertBefore(StatementRef Anchor,
                   llvm::ArrayRef<NewStatement> Added) const;
  Fix insertAfter(StatementRef Anchor,
                  llvm::ArrayRef<NewStatement> Added) const;
  /// Before the closing brace of a block.
  Fix insertAtEnd(StatementRef Block, llvm::ArrayRef<NewStatement> Added) const;
  Fix replace(StatementRef Old, const NewStatement &New) const;

private:
  ir::StatusChecker checkerFor(const analysis::LinkedFunction &In,
                               bool ForDriver) const;
  std::vector<Edit> definitionOf(const ir::StatusChecker &Checker,
                                 const analysis::LinkedFunction &In,
                                 bool ForDriver) const;
  /// Adds the statements at Offset, each between Before and After.
  Fix insert(StatementRef Anchor, uint32_t Offset,
             llvm::ArrayRef<NewStatement> Added, const llvm::Twine &Before,
             const llvm::Twine &After) const;
  Fix braced(StatementRef Anchor, llvm::ArrayRef<NewStatement> Added,
             bool GoesBefore) const;

  SourceFiles &Sources;
  const Wording &Words;
  std::string CheckMacro;
};

} // namespace memlint::diagnose

#endif
