#include "compile/project/Walk.h"

#include "compile/project/GitIgnore.h"
#include "compile/project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <deque>
#include <memory>

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace memlint::compile {
namespace {

struct Folder {
  std::string Path;
  std::shared_ptr<const IgnoreRules> Rules;
  /// Only its tracked files belong to the project.
  bool IsIgnored = false;
};

} // namespace

static bool isGenerated(StringRef Directory) {
  StringRef Name = path::filename(Directory);
  return Name.starts_with('.') || Name == "CMakeFiles" ||
         Name == "node_modules" || Name == "site-packages" ||
         fs::exists(Directory + "/conda-meta");
}

/// The rules from above Directory. An ignored folder that the user names gets
/// none, or nothing in it would be listed.
static IgnoreRules inheritedRules(StringRef Directory, StringRef Repository) {
  IgnoreRules Rules;
  if (Repository.empty())
    return Rules;
  Rules.addRepository(Repository);
  for (StringRef Above = Repository; Above != Directory;) {
    Rules.addFile(Above, absolutePath(".gitignore", Above));
    Above = Directory.take_front(Directory.find('/', Above.size() + 1));
    if (Rules.ignores(Above, /*IsDirectory=*/true))
      return {};
  }
  return Rules;
}

Listing walk(StringRef Directory, size_t MaxFiles) {
  std::string Repository = enclosingRepository(Directory);
  llvm::StringSet<> Tracked;
  if (!Repository.empty())
    Tracked = trackedPaths(Repository);
  std::deque<Folder> Pending = {
      {Directory.str(),
       std::make_shared<IgnoreRules>(inheritedRules(Directory, Repository))}};

  Listing Found;
  for (; !Pending.empty() && Found.Files.size() < MaxFiles;
       Pending.pop_front()) {
    Folder Current = Pending.front();
    std::vector<fs::directory_entry> Entries;
    std::error_code Failure;
    for (fs::directory_iterator Entry(Current.Path, Failure, false), End;
         !Failure && Entry != End; Entry.increment(Failure))
      Entries.push_back(*Entry);
    if (Failure)
      Found.Unreadable.emplace_back(Current.Path, Failure.message());
    llvm::sort(Entries, [](const auto &First, const auto &Second) {
      return First.path() < Second.path();
    });

    if (std::string File = absolutePath(".gitignore", Current.Path);
        fs::exists(File)) {
      auto Extended = std::make_shared<IgnoreRules>(*Current.Rules);
      Extended->addFile(Current.Path, File);
      Current.Rules = std::move(Extended);
    }
    if (Current.Path != Directory && fs::exists(Current.Path + "/.git"))
      Tracked.insert_range(trackedPaths(Current.Path).keys());

    for (const fs::directory_entry &Entry : Entries) {
      const std::string &Path = Entry.path();
      // A link to a folder is not followed: it may lead anywhere, or in a ring.
      bool IsDirectory = Entry.type() == fs::file_type::directory_file;
      bool IsTracked = Tracked.contains(Path);
      bool IsIgnored =
          (IsDirectory || !IsTracked) &&
          (Current.IsIgnored || Current.Rules->ignores(Path, IsDirectory));
      if (IsIgnored && !IsTracked)
        continue;
      if (!IsDirectory) {
        if (Entry.type() == fs::file_type::regular_file ||
            fs::is_regular_file(Path))
          Found.Files.push_back(Path);
      } else if (!isGenerated(Path)) {
        Pending.push_back({Path, Current.Rules, IsIgnored});
      }
    }
  }
  return Found;
}

} // namespace memlint::compile
