// The project's files, listed and read only when something needs them.

#ifndef MEMLINT_COMPILE_PROJECT_TREE_H
#define MEMLINT_COMPILE_PROJECT_TREE_H

#include "compile/text/Outline.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <optional>

namespace memlint::compile {

class Tree {
public:
  /// Tops are the repositories and folders that make up the project. There are
  /// none for a lone file.
  explicit Tree(std::vector<std::string> Tops) : Tops(std::move(Tops)) {}

  llvm::ArrayRef<std::string> tops() const { return Tops; }
  llvm::ArrayRef<std::string> files();
  /// The C, C++ and CUDA files that are no headers.
  llvm::ArrayRef<llvm::StringRef> sources();
  /// As many of them as are worth searching, the nearest to Path first.
  llvm::ArrayRef<llvm::StringRef> sourcesNear(llvm::StringRef Path);

  /// The project's file for an include that the flags do not lead to: of those
  /// whose path ends in Name, the nearest. Empty when there is none.
  std::string findInclude(llvm::StringRef Name, llvm::StringRef Includer,
                          llvm::StringRef MainFile);

  /// Empty for a file that cannot be read, or is too large to be worth it.
  const Outline &outline(llvm::StringRef Path);
  const NameUses &names(llvm::StringRef Path);

  /// Path and the project files that it may include, directly or not.
  llvm::StringSet<> includeClosure(llvm::StringRef Path);
  /// Whether any file of that closure uses CUDA, or cannot be read and so may.
  bool usesCuda(llvm::StringRef Path);
  bool usesHip(llvm::StringRef Path);

private:
  bool holdsProgram(llvm::StringRef Folder);
  llvm::ArrayRef<llvm::StringRef> filesNamed(llvm::StringRef Name);
  const std::vector<std::string> &includedBy(llvm::StringRef Path);

  std::vector<std::string> Tops;
  std::optional<std::vector<std::string>> Files;
  std::vector<llvm::StringRef> Sources;
  /// By folder.
  llvm::StringMap<std::vector<llvm::StringRef>> Nearest;
  /// By file name in lower case.
  llvm::StringMap<std::vector<llvm::StringRef>> ByName;
  llvm::StringMap<Outline> Outlines;
  llvm::StringMap<NameUses> Names;
  llvm::StringMap<std::vector<std::string>> Includes;
};

} // namespace memlint::compile

#endif
