// A compile_commands.json, with one command for each file.

#ifndef MEMLINT_COMPILE_FLAGS_DATABASE_H
#define MEMLINT_COMPILE_FLAGS_DATABASE_H

#include "compile/flags/Flags.h"

#include <map>

namespace memlint::compile {

struct Command {
  std::string Directory;
  /// As the entry spells it.
  std::string File;
  std::string Compiler;
  /// Without the compiler and any launcher before it.
  std::vector<std::string> Arguments;
  Syntax Written = Syntax::Either;
  /// Those of all the entries for the file.
  std::vector<std::string> Targets;
};

class Database {
public:
  /// Location is the file or its folder.
  static llvm::Expected<Database> load(llvm::StringRef Location);

  /// The files that may be a database for what is in Directory, best first.
  static std::vector<std::string> candidates(llvm::StringRef Directory,
                                             llvm::StringRef ProjectRoot);

  using Entry = std::pair<const std::string, Command>;

  /// Null when the database lacks this resolved path.
  const Command *find(llvm::StringRef File) const;
  /// The entry whose flags best suit a file that the database lacks.
  const Entry *nearest(llvm::StringRef File) const;

  const std::map<std::string, Command> &commands() const { return Commands; }
  llvm::StringRef path() const { return Path; }
  /// Already applied to files and folders, but not to the arguments.
  const Relocation &relocation() const { return Moved; }

private:
  std::string Path;
  Relocation Moved;
  std::map<std::string, Command> Commands;
};

} // namespace memlint::compile

#endif
