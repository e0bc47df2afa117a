#include "compile/flags/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using llvm::StringRef;

namespace memlint::compile {

std::vector<std::string> splitList(StringRef Value, Syntax Written) {
  if (Written == Syntax::Clang)
    return {Value.str()};
  std::vector<std::string> Items(1);
  bool InQuotes = false;
  int Parentheses = 0;
  for (size_t At = 0; At < Value.size(); ++At) {
    char Character = Value[At];
    if (Character == '\\' && At + 1 < Value.size()) {
      char Next = Value[++At];
      // nvcc drops every backslash, but in `-DEND="\n"` Clang may be meant.
      if (Written != Syntax::Nvcc && Next != ',' && (InQuotes || Next != '"'))
        Items.back() += Character;
      Items.back() += Next;
      continue;
    }
    InQuotes ^= Character == '"';
    Parentheses += InQuotes ? 0 : (Character == '(') - (Character == ')');
    if (Character == ',' && !InQuotes && Parentheses <= 0)
      Items.emplace_back();
    else
      Items.back() += Character;
  }
  llvm::erase(Items, "");
  return Items;
}

std::vector<std::string> splitWords(StringRef Text) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

std::vector<std::string> splitOptionsFile(StringRef Text) {
  std::vector<std::string> Words(1);
  bool InQuotes = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    bool IsEscaped = Text[At] == '\\' && At + 1 < Text.size();
    char Character = Text[At += IsEscaped];
    InQuotes ^= Character == '"' && !IsEscaped;
    if (llvm::isSpace(Character) && !InQuotes && !IsEscaped)
      Words.emplace_back();
    // A quote survives only behind a backslash that itself has survived.
    else if (Character != '"' || Words.back().ends_with('\\'))
      Words.back() += Character;
  }
  llvm::erase(Words, "");
  return Words;
}

std::vector<std::string> splitHostOptions(StringRef Value, Syntax Written) {
  // Quotes around several flags were meant for a shell that never saw them.
  if (Value.contains(" -"))
    Value = unquote(Value);
  // nvcc puts the items into a command for the shell.
  std::vector<std::string> Words;
  for (const std::string &Item :
       splitList(Value, Written == Syntax::Clang ? Syntax::Either : Written))
    llvm::append_range(Words, splitWords(Item));
  return Words;
}

StringRef unquote(StringRef Value) {
  if (Value.size() >= 2 && Value.front() == '"' && Value.back() == '"')
    return Value.drop_front().drop_back();
  return Value;
}

} // namespace memlint::compile
