#include "report/Fingerprint.h"

#include "report/Escaping.h"
#include "report/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <map>

namespace memlint::report {

/// Enough to tell statements apart, and little enough to review.
static constexpr size_t MaxCodeBytes = 200;

static bool isWordLetter(char Letter) {
  return llvm::isAlnum(Letter) || Letter == '_';
}

static bool skipBlank(llvm::StringRef &Code) {
  size_t Before = Code.size();
  if (Code.starts_with("//"))
    Code = Code.drop_until([](char Letter) { return Letter == '\n'; });
  else if (Code.consume_front("/*"))
    Code = Code.split("*/").second;
  else if (!Code.consume_front("\\\n") && !Code.consume_front("\\\r\n"))
    Code = Code.ltrim();
  return Code.size() != Before;
}

static llvm::StringRef takeLiteral(llvm::StringRef Code) {
  size_t End = 1;
  while (End < Code.size() && Code[End] != Code.front())
    End += Code[End] == '\\' ? 2 : 1;
  return Code.take_front(End + 1);
}

std::string normalizedCode(llvm::StringRef Code) {
  std::string Normal;
  bool FollowsBlank = false;
  while (!Code.empty()) {
    if (skipBlank(Code)) {
      FollowsBlank = true;
      continue;
    }
    bool FollowsWord = !Normal.empty() && isWordLetter(Normal.back());
    // After a digit, a quote is a separator, as in 1'000.
    bool IsLiteral = Code.front() == '"' ||
                     (Code.front() == '\'' && (FollowsBlank || !FollowsWord));
    llvm::StringRef Token = IsLiteral ? takeLiteral(Code) : Code.take_front();
    Code = Code.drop_front(Token.size());
    if (Normal.ends_with('"') && Token.consume_front("\""))
      Normal.pop_back();
    else if (FollowsBlank && FollowsWord && isWordLetter(Token.front()))
      Normal += ' ';
    Normal += Token;
    FollowsBlank = false;
  }
  return Normal;
}

Identity identify(const Finding &Found, llvm::StringRef Folder,
                  SourceFiles &Sources) {
  return identify({Found.Where, Found.Function}, Found.Check, Folder, Sources);
}

Identity identify(const Mention &Place, llvm::StringRef Check,
                  llvm::StringRef Folder, SourceFiles &Sources) {
  std::string Code;
  if (const SourceFile *File = Sources.get(Place.Where.File))
    Code =
        normalizedCode(File->text().slice(Place.Where.Begin, Place.Where.End));
  return {validUtf8(relativePath(Place.Where.File, Folder)),
          validUtf8(Place.Function), Check.str(),
          validUtf8(llvm::StringRef(Code).take_front(MaxCodeBytes))};
}

std::vector<std::string> fingerprints(llvm::ArrayRef<Finding> Findings,
                                      llvm::StringRef Folder,
                                      SourceFiles &Sources) {
  std::map<Identity, unsigned> Seen;
  std::vector<std::string> Hashes;
  for (const Finding &Found : Findings) {
    Identity Key = identify(Found, Folder, Sources);
    uint64_t Hash = llvm::xxh3_64bits(
        llvm::join_items('\n', Key.File, Key.Function, Key.Check, Key.Code));
    Hashes.push_back(llvm::utohexstr(Hash, /*LowerCase=*/true, 16) + ":" +
                     std::to_string(++Seen[Key]));
  }
  return Hashes;
}

} // namespace memlint::report
