// What must hold for any input. The property tests and the fuzzers share it.
// Each function returns the property that is broken, or an empty string.

#ifndef MEMLINT_TESTS_UNIT_COMPILE_PROPERTIES_H
#define MEMLINT_TESTS_UNIT_COMPILE_PROPERTIES_H

#include "compile/flags/Flags.h"
#include "compile/text/LaunchBrackets.h"
#include "compile/text/Masking.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace memlint::compile {

inline std::string brokenByJoining(llvm::StringRef Source) {
  std::string Joined = joinLaunchBrackets(Source);
  std::string Masked = maskCommentsAndLiterals(Source);
  if (Joined.size() != Source.size() || Masked.size() != Source.size())
    return "the length stays";
  auto MayMove = [](char Each) {
    return Each == '<' || Each == '>' || llvm::isSpace(Each);
  };
  for (auto [Before, After, Code] : llvm::zip(Source, Joined, Masked)) {
    if (Before != After && !(MayMove(Before) && MayMove(After)))
      return "only brackets and white space move";
    if (Before != After && Code != Before)
      return "comments and literals stay";
  }
  auto Visible = [](std::string Text) {
    llvm::erase_if(Text, llvm::isSpace);
    return Text;
  };
  if (Visible(Joined) != Visible(Source.str()))
    return "nothing but white space changes its order";
  return "";
}

/// Whatever is read, Clang must be given nothing but what is known to be safe.
inline std::string brokenByReading(const Flags &Read) {
  for (llvm::StringRef Macro : Read.Macros)
    if (!(Macro.consume_front("-D") || Macro.consume_front("-U")) ||
        Macro.empty())
      return "a macro is -D or -U and a name";
  for (llvm::StringRef Folder : llvm::concat<const std::string>(
           Read.QuoteDirectories, Read.IncludeDirectories,
           Read.SystemDirectories, Read.AfterDirectories))
    if (!Folder.starts_with('/'))
      return "folders are absolute";
  for (llvm::StringRef Flag : Read.Host)
    if (!Flag.starts_with('-') || Flag.starts_with("-X") ||
        Flag.starts_with("-mllvm") || Flag.starts_with("-fplugin") ||
        Flag.starts_with("-fpass-plugin") || Flag.starts_with("--config"))
      return "no host flag loads or runs anything";
  return "";
}

} // namespace memlint::compile

#endif
