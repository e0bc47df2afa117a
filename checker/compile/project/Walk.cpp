#include "compile/project/Walk.h"

#include "source/Git.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <deque>

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace memlint::compile {

static bool isGenerated(StringRef Directory) {
  StringRef Name = path::filename(Directory);
  return Name.starts_with('.') || Name == "CMakeFiles" ||
         Name == "node_modules" || Name == "site-packages" ||
         fs::exists(Directory + "/conda-meta");
}

static std::vector<fs::directory_entry> entriesOf(const std::string &Folder,
                                                  Listing &Found) {
  std::vector<fs::directory_entry> Entries;
  std::error_code Failure;
  for (fs::directory_iterator Entry(Folder, Failure, false), End;
       !Failure && Entry != End; Entry.increment(Failure))
    Entries.push_back(*Entry);
  if (Failure)
    Found.Unreadable.emplace_back(Folder, Failure.message());
  llvm::sort(Entries, [](const auto &First, const auto &Second) {
    return First.path() < Second.path();
  });
  return Entries;
}

Listing walk(StringRef Directory, size_t MaxFiles) {
  Listing Found;
  llvm::StringSet<> Ignored;
  for (std::deque<std::string> Pending = {Directory.str()};
       !Pending.empty() && Found.Files.size() < MaxFiles; Pending.pop_front()) {
    const std::string &Folder = Pending.front();
    // Git answers for one repository, and not for those inside it.
    if (Folder == Directory ? !enclosingRepository(Folder).empty()
                            : fs::exists(Folder + "/.git")) {
      if (auto Paths = ignoredPaths(Folder))
        Ignored.insert_range(Paths->keys());
      else
        Found.GitFailure = llvm::toString(Paths.takeError());
    }
    for (const fs::directory_entry &Entry : entriesOf(Folder, Found)) {
      const std::string &Path = Entry.path();
      if (Ignored.contains(Path))
        continue;
      // A link to a folder is not followed: it may lead anywhere, or in a ring.
      if (Entry.type() == fs::file_type::directory_file) {
        if (!isGenerated(Path))
          Pending.push_back(Path);
      } else if (Entry.type() == fs::file_type::regular_file ||
                 fs::is_regular_file(Path)) {
        Found.Files.push_back(Path);
      }
    }
  }
  return Found;
}

} // namespace memlint::compile
