#include "compile/project/GitIgnore.h"

#include "compile/project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <fnmatch.h>

using llvm::ArrayRef;
using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace memlint::compile {

static std::string contentOf(const llvm::Twine &Path) {
  if (fs::is_regular_file(Path))
    if (auto File = llvm::MemoryBuffer::getFile(Path))
      return (*File)->getBuffer().str();
  return "";
}

std::string enclosingRepository(StringRef Path) {
  for (; !Path.empty(); Path = path::parent_path(Path))
    if (fs::exists(Path + "/.git"))
      break;
  return Path.str();
}

/// In a submodule or a linked work tree, `.git` is a file that names it.
static std::string gitDirectory(StringRef Root) {
  std::string Link = contentOf(Root + "/.git");
  StringRef Target = Link;
  return absolutePath(Target.consume_front("gitdir:") ? Target.trim() : ".git",
                      Root);
}

/// The part of it that linked work trees share.
static std::string commonDirectory(StringRef Root) {
  std::string Own = gitDirectory(Root);
  return absolutePath(StringRef(contentOf(Own + "/commondir")).trim(), Own);
}

void IgnoreRules::add(StringRef Directory, StringRef Lines) {
  Lines.consume_front("\xef\xbb\xbf");
  for (StringRef Whole : llvm::split(Lines, '\n')) {
    StringRef Line = Whole.rtrim("\r ");
    if (Line.ends_with('\\'))
      Line = Whole.take_front(Line.size() + 1);
    if (Line.starts_with('#'))
      continue;
    Rule Read{Directory.rtrim('/').str()};
    Read.Negates = Line.consume_front("!");
    Read.OnlyDirectories = Line.consume_back("/");
    if (Line.empty())
      continue;
    if (!Line.contains('/'))
      Read.Components.emplace_back("**");
    for (StringRef Component : llvm::split(Line.ltrim('/'), '/'))
      Read.Components.push_back(Component.str());
    // `folder/**` is what lies inside, and not the folder.
    if (Read.Components.back() == "**")
      Read.Components.emplace_back("*");
    Rules.push_back(std::move(Read));
  }
}

void IgnoreRules::addFile(StringRef Directory, StringRef File) {
  add(Directory, contentOf(File));
}

void IgnoreRules::addRepository(StringRef Root) {
  if (llvm::SmallString<128> Configuration;
      path::user_config_directory(Configuration))
    addFile(Root, absolutePath("git/ignore", Configuration));
  addFile(Root, absolutePath("info/exclude", commonDirectory(Root)));
}

/// `**` stands for any number of components, as `*` does for characters.
static bool matches(ArrayRef<std::string> Pattern, ArrayRef<std::string> Path) {
  size_t Next = 0;
  std::optional<std::pair<size_t, size_t>> LastStar;
  for (size_t At = 0; At < Path.size();) {
    if (Next < Pattern.size() && Pattern[Next] == "**") {
      LastStar = {++Next, At};
    } else if (Next < Pattern.size() &&
               fnmatch(Pattern[Next].c_str(), Path[At].c_str(), 0) == 0) {
      ++Next;
      ++At;
    } else if (LastStar) {
      Next = LastStar->first;
      At = ++LastStar->second;
    } else {
      return false;
    }
  }
  return Next == Pattern.size();
}

bool IgnoreRules::ignores(StringRef Path, bool IsDirectory) const {
  std::vector<std::string> Components;
  for (StringRef Component : llvm::split(Path, '/'))
    Components.push_back(Component.str());
  for (const Rule &Each : llvm::reverse(Rules))
    if ((IsDirectory || !Each.OnlyDirectories) &&
        Path.starts_with(Each.Directory + "/") &&
        matches(Each.Components,
                ArrayRef(Components)
                    .drop_front(llvm::count(Each.Directory, '/') + 1)))
      return !Each.Negates;
  return false;
}

/// Version 4 starts a name with how much to drop from the one before.
static uint64_t readDroppedLength(const llvm::DataExtractor &Index,
                                  llvm::DataExtractor::Cursor &At) {
  uint8_t Byte = Index.getU8(At);
  uint64_t Length = Byte & 0x7f;
  while (Byte & 0x80) {
    Byte = Index.getU8(At);
    Length = (Length + 1) << 7 | (Byte & 0x7f);
  }
  return Length;
}

llvm::StringSet<> trackedPaths(StringRef Root) {
  constexpr unsigned StatSize = 40;
  constexpr unsigned HasMoreFlags = 0x4000;
  unsigned HashSize = StringRef(contentOf(commonDirectory(Root) + "/config"))
                              .contains_insensitive("objectformat = sha256")
                          ? 32
                          : 20;
  std::string Bytes = contentOf(gitDirectory(Root) + "/index");
  llvm::DataExtractor Index(Bytes, /*IsLittleEndian=*/false, /*AddressSize=*/0);
  llvm::DataExtractor::Cursor At(0);
  bool IsIndex = Index.getBytes(At, 4) == "DIRC";
  uint32_t Version = Index.getU32(At);
  uint32_t Count = Index.getU32(At);

  llvm::StringSet<> Tracked;
  std::string Name;
  for (uint32_t Entry = 0; IsIndex && Entry < Count && At; ++Entry) {
    uint64_t Start = At.tell();
    Index.skip(At, StatSize + HashSize);
    if (Index.getU16(At) & HasMoreFlags)
      Index.skip(At, 2);
    uint64_t Dropped =
        Version >= 4 ? readDroppedLength(Index, At) : Name.size();
    Name.resize(Name.size() - std::min<uint64_t>(Dropped, Name.size()));
    Name += Index.getCStrRef(At);
    if (Version < 4)
      Index.skip(At, (Start - At.tell()) % 8);
    std::string Path = absolutePath(Name, Root);
    for (StringRef Each = Path;
         Each.size() > Root.size() && Tracked.insert(Each).second;)
      Each = path::parent_path(Each);
  }
  llvm::consumeError(At.takeError());
  return Tracked;
}

} // namespace memlint::compile
