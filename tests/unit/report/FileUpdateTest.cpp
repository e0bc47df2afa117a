#include "report/FileUpdate.h"
#include "Scratch.h"

namespace memlint::report {
namespace {

namespace fs = llvm::sys::fs;
using llvm::toString;

TEST(FileUpdate, KeepsTheMode) {
  Scratch Folder;
  std::string Path = Folder.write("a.cu", "old");
  ASSERT_FALSE(fs::setPermissions(Path, fs::owner_all | fs::group_write));
  EXPECT_EQ(toString(replaceContents(Path, "old", "new")), "");
  EXPECT_EQ(Folder.read("a.cu"), "new");
  EXPECT_EQ(*fs::getPermissions(Path), fs::owner_all | fs::group_write);
}

TEST(FileUpdate, RefusesChangedFile) {
  Scratch Folder;
  EXPECT_EQ(toString(replaceContents(Folder.write("a.cu", "saved"), "old", "")),
            "the file changed after it was read");
  EXPECT_EQ(Folder.read("a.cu"), "saved");
}

TEST(FileUpdate, RefusesReadOnlyFile) {
  Scratch Folder;
  std::string Path = Folder.write("a.cu", "old");
  ASSERT_FALSE(fs::setPermissions(Path, fs::all_read));
  EXPECT_EQ(toString(replaceContents(Path, "old", "")),
            "the file is read-only");
  EXPECT_EQ(Folder.read("a.cu"), "old");
}

TEST(FileUpdate, WritesThroughLink) {
  Scratch Folder;
  ASSERT_FALSE(fs::create_link(Folder.write("a", "old"), Folder.path("link")));
  EXPECT_EQ(toString(writeAtomically(Folder.path("link"), "new")), "");
  EXPECT_EQ(Folder.read("a"), "new");
  EXPECT_TRUE(fs::is_symlink_file(Folder.path("link")));
}

TEST(FileUpdate, NamesTheCause) {
  Scratch Folder;
  EXPECT_EQ(toString(writeAtomically(Folder.path("no/such"), "")),
            "No such file or directory");
}

} // namespace
} // namespace memlint::report
