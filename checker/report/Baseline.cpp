#include "report/Baseline.h"

#include "report/BaselineHistory.h"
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
    if (const json::Value *Caller = Item.getAsObject()->get("caller")) {
      Identity &Call = Read.Caller.emplace(Identity{.Check = Read.Key.Check});
      json::Path CallerPlace = ItemPlace.field("caller");
      json::ObjectMapper Inner(*Caller, CallerPlace);
      if (!Inner || !Inner.map("file", Call.File) ||
          !Inner.map("function", Call.Function) ||
          !Inner.map("code", Call.Code))
        return Root.getError();
    }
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
    if (const std::optional<Identity> &Call = Known.Caller)
      Out << ", \"caller\": {\"file\": " << json::Value(Call->File)
          << ", \"function\": " << json::Value(Call->Function)
          << ", \"code\": " << json::Value(Call->Code) << '}';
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
  for (auto [Index, Found] : llvm::enumerate(Findings)) {
    if (IsKnown[Index])
      continue;
    Entry Added{identify(Found, Folder, Sources), validUtf8(Found.Message)};
    if (!Found.Calls.empty() && Found.Calls.front().Where != Found.Where)
      Added.Caller =
          identify(Found.Calls.front(), Found.Check, Folder, Sources);
    ++Accepted[Added];
  }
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

namespace {

/// A finding, with the identities under which an entry may accept it.
struct Claim {
  struct Fault {
    Identity Key;
    std::string Message;
    bool IsAccepted = false;
  };
  Fault Own;
  std::vector<Identity> Calls;
  std::vector<Fault> Covers;

  Claim(const Finding &Found, llvm::StringRef Folder, SourceFiles &Sources)
      : Own{identify(Found, Folder, Sources), validUtf8(Found.Message)} {
    for (const Mention &Each : Found.Calls)
      Calls.push_back(identify(Each, Found.Check, Folder, Sources));
    for (const Mention &Each : Found.Covers)
      Covers.push_back({identify(Each, Found.Check, Folder, Sources),
                        validUtf8(Each.Message)});
  }

  bool isAccepted() const {
    return Own.IsAccepted ||
           (!Covers.empty() && llvm::all_of(Covers, [](const Fault &Each) {
             return Each.IsAccepted;
           }));
  }

  /// Short of being exact, it lets the message and the call be edited.
  bool fits(const Baseline::Entry &Known, llvm::StringRef Message,
            bool IsExact) const {
    auto IsCaller = [&](const Identity &Call) {
      return Call.File == Known.Caller->File &&
             Call.Function == Known.Caller->Function &&
             (!IsExact || Call.Code == Known.Caller->Code);
    };
    return (IsExact ? haveSameWords : haveSameSubject)(Known.Message,
                                                       Message) &&
           (!Known.Caller || Calls.empty() || llvm::any_of(Calls, IsCaller));
  }
};

} // namespace

using EntryTest = llvm::function_ref<bool(const Baseline::Entry &)>;

template <typename Entries>
static auto findEntry(Entries &All, const Identity &Key, EntryTest Fits) {
  for (auto At = All.lower_bound({Key});
       At != All.end() && At->first.Key == Key; ++At)
    if (Fits(At->first))
      return At;
  return All.end();
}

static bool takeEntry(Baseline::Entries &Unused, const Identity &Key,
                      EntryTest Fits) {
  auto At = findEntry(Unused, Key, Fits);
  if (At == Unused.end())
    return false;
  if (--At->second == 0)
    Unused.erase(At);
  return true;
}

/// Takes the entries that were written for this very finding.
static void takeOwnEntries(Claim &Claimed, Baseline::Entries &Unused,
                           bool IsExact) {
  auto Fits = [&](const Baseline::Entry &Known) {
    return Claimed.fits(Known, Claimed.Own.Message, IsExact);
  };
  Claimed.Own.IsAccepted =
      takeEntry(Unused, Claimed.Own.Key, Fits) ||
      llvm::any_of(Claimed.Calls, [&](const Identity &Call) {
        return takeEntry(Unused, Call, Fits);
      });
  for (Claim::Fault &Each : Claimed.Covers)
    if (!Claimed.Own.IsAccepted && !Each.IsAccepted)
      Each.IsAccepted =
          takeEntry(Unused, Each.Key, [&](const Baseline::Entry &Known) {
            return (Known.Caller || Claimed.Calls.empty()) &&
                   Claimed.fits(Known, Each.Message, IsExact);
          });
}

/// An entry in a shared function that names no caller accepts the callers of
/// its time: all that git cannot show to be newer, and at least one.
static void takeSharedEntries(llvm::MutableArrayRef<Claim> Claims,
                              const Baseline::Entries &Accepted,
                              Baseline::Entries &Unused,
                              BaselineHistory &History) {
  auto IsShared = [](const Baseline::Entry &Known) { return !Known.Caller; };
  std::map<std::pair<std::string, std::string>, size_t> Copies;
  auto IsOld = [&](const Claim &Claimed) {
    size_t Rank = ++Copies[{Claimed.Own.Key.File,
                            Claimed.Own.Key.Check + Claimed.Own.Key.Code}];
    return llvm::all_of(Claimed.Calls, [&](const Identity &Call) {
      return History.copiesOf(Call).value_or(Rank) >=
             (Call == Claimed.Own.Key ? Rank : 1);
    });
  };
  for (Claim &Claimed : Claims) {
    auto HasEntry = [&](const Claim::Fault &Each) {
      return findEntry(Accepted, Each.Key, IsShared) != Accepted.end();
    };
    if (Claimed.Calls.empty() || Claimed.isAccepted() ||
        llvm::none_of(Claimed.Covers, HasEntry) || !IsOld(Claimed))
      continue;
    for (Claim::Fault &Each : Claimed.Covers) {
      Each.IsAccepted |= HasEntry(Each);
      takeEntry(Unused, Each.Key, IsShared);
    }
  }
  for (Claim &Claimed : Claims)
    for (Claim::Fault &Each : Claimed.Covers)
      if (!Claimed.Calls.empty() && !Claimed.isAccepted() && !Each.IsAccepted)
        Each.IsAccepted = takeEntry(Unused, Each.Key, IsShared);
}

Baseline::Comparison Baseline::compare(llvm::ArrayRef<Finding> Findings,
                                       Coverage Covers,
                                       SourceFiles &Sources) const {
  Comparison Result{{}, Accepted};
  Entries &Unused = Result.Stale;
  std::vector<Claim> Claims;
  for (const Finding &Found : Findings)
    Claims.emplace_back(Found, Folder, Sources);
  for (bool IsExact : {true, false})
    for (Claim &Each : Claims)
      if (!Each.isAccepted())
        takeOwnEntries(Each, Unused, IsExact);
  BaselineHistory History(canonicalPath(Path));
  takeSharedEntries(Claims, Accepted, Unused, History);

  for (const Claim &Each : Claims)
    Result.IsKnown.push_back(Each.isAccepted());
  std::erase_if(Unused, [&](const auto &Known) {
    return !isSettled(Known.first.Key, Covers);
  });
  return Result;
}

} // namespace memlint::report
