#include "report/Baseline.h"

#include "report/Escaping.h"
#include "report/FileUpdate.h"
#include "report/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace memlint::report {

namespace json = llvm::json;

static constexpr int FormatVersion = 1;

Baseline::Baseline(llvm::StringRef Path)
    : Path(Path), Folder(llvm::sys::path::parent_path(canonicalPath(Path))) {}

static llvm::Expected<Baseline::Entries> parseEntries(llvm::StringRef Text) {
  llvm::Expected<json::Value> Document = json::parse(Text);
  if (!Document)
    return llvm::createStringError("not a baseline: invalid JSON at " +
                                   llvm::toString(Document.takeError()));
  const json::Object *Top = Document->getAsObject();
  std::optional<int64_t> Version =
      Top ? Top->getInteger("version") : std::nullopt;
  if (Version && *Version != FormatVersion)
    return llvm::createStringError(
        "the baseline has version " + llvm::Twine(*Version) +
        ", and this cuda-memlint reads version " + llvm::Twine(FormatVersion));
  const json::Array *List = Top ? Top->getArray("baseline") : nullptr;
  if (!Version || !List)
    return llvm::createStringError(
        "not a baseline: it needs \"version\" and \"baseline\"");

  Baseline::Entries Entries;
  json::Path::Root Root("baseline");
  json::Path Place(Root);
  for (auto [Index, Item] : llvm::enumerate(*List)) {
    Baseline::Entry Read;
    int Count = 1;
    json::Path ItemPlace = Place.index(Index);
    json::ObjectMapper Fields(Item, ItemPlace);
    if (!Fields || !Fields.map("file", Read.Key.File) ||
        !Fields.map("function", Read.Key.Function) ||
        !Fields.map("check", Read.Key.Check) ||
        !Fields.map("code", Read.Key.Code) ||
        !Fields.map("message", Read.Message) ||
        !Fields.mapOptional("count", Count))
      return Root.getError();
    if (Count < 1) {
      ItemPlace.field("count").report("expected a positive number");
      return Root.getError();
    }
    Entries[Read] += Count;
  }
  return Entries;
}

llvm::Expected<Baseline> Baseline::read(llvm::StringRef Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createFileError(Path, Buffer.getError());
  Baseline Result(Path);
  if (llvm::Error Failure =
          parseEntries((*Buffer)->getBuffer()).moveInto(Result.Accepted))
    return llvm::createFileError(Path, std::move(Failure));
  return Result;
}

llvm::Error Baseline::write() const {
  // One entry on each line, so that a review shows what came and went.
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Out << "{\n  \"version\": " << FormatVersion << ",\n  \"baseline\": [";
  llvm::ListSeparator Comma(",");
  for (const auto &[Known, Count] : Accepted) {
    Out << Comma << "\n    {\"file\": " << json::Value(Known.Key.File)
        << ", \"function\": " << json::Value(Known.Key.Function)
        << ", \"check\": " << json::Value(Known.Key.Check)
        << ", \"code\": " << json::Value(Known.Key.Code)
        << ", \"message\": " << json::Value(Known.Message);
    if (Count != 1)
      Out << ", \"count\": " << Count;
    Out << '}';
  }
  Out << "\n  ]\n}\n";
  if (llvm::Error Failure = writeAtomically(Path, Text))
    return llvm::createFileError(Path, std::move(Failure));
  return llvm::Error::success();
}

bool Baseline::isSettled(const Identity &Key, Coverage Covers) const {
  std::string File = canonicalPath(Folder + "/" + Key.File);
  return Covers(File, Key.Check) || !llvm::sys::fs::exists(File);
}

void Baseline::update(llvm::ArrayRef<Finding> Findings, Coverage Covers,
                      SourceFiles &Sources) {
  std::erase_if(Accepted, [&](const auto &Known) {
    return isSettled(Known.first.Key, Covers);
  });
  // A file that was seen in part keeps its entries, and gains only new ones.
  std::vector<bool> IsKnown = compare(Findings, Covers, Sources).IsKnown;
  for (auto [Index, Found] : llvm::enumerate(Findings))
    if (!IsKnown[Index])
      ++Accepted[{identify(Found, Folder, Sources), validUtf8(Found.Message)}];
}

static std::string withoutSpaces(llvm::StringRef Text) {
  std::string Result = Text.str();
  std::erase_if(Result, llvm::isSpace);
  return Result;
}

static bool haveSameWords(llvm::StringRef A, llvm::StringRef B) {
  return withoutSpaces(A) == withoutSpaces(B);
}

/// Lets a message be reworded, but not be about another variable.
static bool haveSameSubject(llvm::StringRef A, llvm::StringRef B) {
  auto Subject = [](llvm::StringRef Message) {
    return Message.split('\'').second.split('\'').first;
  };
  auto IsName = [](llvm::StringRef Text) {
    return !Text.empty() && llvm::all_of(Text, [](char Letter) {
      return llvm::isAlnum(Letter) || Letter == '_';
    });
  };
  return !IsName(Subject(A)) || B.contains(("'" + Subject(A) + "'").str()) ||
         !IsName(Subject(B));
}

Baseline::Comparison Baseline::compare(llvm::ArrayRef<Finding> Findings,
                                       Coverage Covers,
                                       SourceFiles &Sources) const {
  Comparison Result{std::vector<bool>(Findings.size()), Accepted};
  Entries &Unused = Result.Stale;
  for (auto *Matches : {haveSameWords, haveSameSubject}) {
    for (auto [Index, Found] : llvm::enumerate(Findings)) {
      if (Result.IsKnown[Index])
        continue;
      Identity Key = identify(Found, Folder, Sources);
      for (auto At = Unused.lower_bound({Key, ""});
           At != Unused.end() && At->first.Key == Key; ++At) {
        if (!Matches(At->first.Message, validUtf8(Found.Message)))
          continue;
        Result.IsKnown[Index] = true;
        if (--At->second == 0)
          Unused.erase(At);
        break;
      }
    }
  }
  std::erase_if(Unused, [&](const auto &Known) {
    return !isSettled(Known.first.Key, Covers);
  });
  return Result;
}

} // namespace memlint::report
