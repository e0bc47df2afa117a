// A file's directives, and the branches of its conditionals, whichever of them
// a build takes.

#ifndef MEMLINT_SOURCE_DIRECTIVES_H
#define MEMLINT_SOURCE_DIRECTIVES_H

#include "source/Tokens.h"

#include <deque>

namespace memlint {

struct Directive {
  /// "define", "ifdef" and so on.
  llvm::StringRef Keyword;
  llvm::ArrayRef<RawToken> Operands;
  /// From the `#` to the end of the last token.
  uint32_t Begin = 0;
  uint32_t End = 0;

  /// The macro that it defines, or nothing.
  llvm::StringRef defined() const {
    return Keyword == "define" && !Operands.empty() ? Operands[0].Text : "";
  }
};

/// The text between two directives of one conditional.
struct Branch {
  const Directive *Opening = nullptr;
  uint32_t Begin = 0;
  uint32_t End = UINT32_MAX;
  const Branch *Parent = nullptr;
  /// The first and the next branch of the same conditional.
  const Branch *First = nullptr;
  const Branch *Next = nullptr;
  /// As under `#if 0`.
  bool IsNeverTaken = false;
  /// As under `#if 1`, an include guard, or `#ifndef X` around `#define X`.
  bool IsAlwaysTaken = false;

  bool contains(uint32_t Offset) const {
    return Begin <= Offset && Offset < End;
  }
  bool hasAlternative() const { return First->Next != nullptr; }
};

class Directives {
public:
  /// Text has to outlive this.
  explicit Directives(llvm::StringRef Text);
  Directives(const Directives &) = delete;
  Directives &operator=(const Directives &) = delete;

  llvm::ArrayRef<Directive> all() const { return Lines; }
  /// Those that start in the range.
  llvm::ArrayRef<Directive> between(uint32_t Begin, uint32_t End) const;
  llvm::ArrayRef<RawToken> tokens(uint32_t Begin, uint32_t End) const;
  const std::deque<Branch> &branches() const { return Branches; }

  /// The directive that holds the offset, or null.
  const Directive *directiveAt(uint32_t Offset) const;
  /// The innermost branch around the offset that some build may skip, or null.
  const Branch *branchAt(uint32_t Offset) const;
  /// Whether each build that compiles the code at Wanted compiles that at
  /// Known, as far as their nesting shows.
  bool isCompiledWith(uint32_t Known, uint32_t Wanted) const;

private:
  void findBranches();
  void findConstantBranches();

  std::vector<RawToken> Tokens;
  std::vector<Directive> Lines;
  std::deque<Branch> Branches;
};

} // namespace memlint

#endif
