#include "compile/cache/Cache.h"
#include "../report/Scratch.h"
#include "compile/cache/Observations.h"
#include "compile/project/Paths.h"

#include <filesystem>
#include <thread>

namespace memlint::compile {
namespace {

using report::Scratch;
namespace fs = std::filesystem;

constexpr uint64_t Roomy = 1 << 30;

std::vector<std::string> entriesIn(const Scratch &Folder) {
  return matchingPaths(Folder.Root, "entries/llvmcache-*");
}

TEST(Cache, KeepsValuesBetweenRuns) {
  Scratch Folder;
  Cache(Folder.Root, Roomy).put("key", "value");
  EXPECT_EQ(Cache(Folder.Root, Roomy).get("key"), "value");
  EXPECT_EQ(Cache(Folder.Root, Roomy).get("other"), std::nullopt);
}

TEST(Cache, AnyDamageIsAMiss) {
  Scratch Folder;
  Cache Store(Folder.Root, Roomy);
  Store.put("key", "value");
  std::string Name = entriesIn(Folder).at(0).substr(Folder.Root.size() + 1);
  std::string Intact = Folder.read(Name);
  for (size_t At = 0; At < Intact.size(); ++At) {
    std::string Flipped = Intact;
    Flipped[At] ^= 1;
    for (const std::string &Damaged : {Flipped, Intact.substr(0, At)}) {
      Folder.write(Name, Damaged);
      ASSERT_EQ(Store.get("key"), std::nullopt) << At;
    }
  }
}

TEST(Cache, StaysWithinItsSize) {
  Scratch Folder;
  constexpr uint64_t Size = 100'000;
  {
    Cache Store(Folder.Root, Size);
    for (int Key = 0; Key < 50; ++Key)
      Store.put(std::to_string(Key), std::string(Size / 10, 'x'));
  }
  uint64_t Total = 0;
  for (const std::string &Entry : entriesIn(Folder))
    Total += fs::file_size(Entry);
  EXPECT_LE(Total, Size);
  EXPECT_GT(Total, Size / 2);
}

TEST(Cache, IsPrivateEvenAfterARestore) {
  Scratch Folder;
  fs::create_directory(Folder.path("entries"));
  fs::permissions(Folder.path("entries"), fs::perms::all);
  EXPECT_TRUE(Cache(Folder.Root, Roomy).isEnabled());
  EXPECT_EQ(fs::status(Folder.path("entries")).permissions(),
            fs::perms::owner_all);
}

TEST(Cache, ReadersSeeWholeValuesOnly) {
  Scratch Folder;
  Cache Store(Folder.Root, Roomy);
  std::vector<std::jthread> Threads;
  for (char Letter : {'a', 'b', 'c'})
    Threads.emplace_back([&Store, Letter] {
      for (int Round = 0; Round < 50; ++Round) {
        Store.put("key", std::string(20'000, Letter));
        std::string Read = Store.get("key").value_or("lost");
        EXPECT_EQ(Read, std::string(20'000, Read[0]));
      }
    });
}

TEST(Observations, HoldUntilContentOrAbsenceChanges) {
  Scratch Folder;
  std::string Header = Folder.write("a.h", "one");
  Observations Seen;
  Seen.sawContent(Header, "one", stampOf(Header));
  Seen.sawPath(Folder.path("b.h"), PathKind::Missing);
  auto Holds = [&] { return Verifier().holds(Seen.encode()); };
  EXPECT_TRUE(Holds());
  Folder.write("a.h", "two");
  EXPECT_FALSE(Holds());
  Folder.write("a.h", "one");
  EXPECT_TRUE(Holds());
  Folder.write("b.h", "");
  EXPECT_FALSE(Holds());
}

} // namespace
} // namespace memlint::compile
