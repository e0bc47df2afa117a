#include "Properties.h"

#include "llvm/Support/MemoryBuffer.h"

#include <gmock/gmock.h>
#include <random>

namespace memlint::compile {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

class FlagReader : public testing::Test {
protected:
  void addFile(llvm::StringRef Path, llvm::StringRef Text) {
    Files.addFile(Path, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
  }
  Flags read(const Words &Arguments, Syntax Written = Syntax::Nvcc) {
    auto Read = readFlags({{Arguments, Written, "/build"}}, Files);
    if (Read)
      return *Read;
    ADD_FAILURE() << llvm::toString(Read.takeError());
    return {};
  }
  std::string failure(const Words &Arguments) {
    return llvm::toString(
        readFlags({{Arguments, Syntax::Nvcc, "/build"}}, Files).takeError());
  }

  llvm::vfs::InMemoryFileSystem Files;
};

TEST_F(FlagReader, SplitsListsOnlyAsNvccDoes) {
  EXPECT_THAT(read({"-DA=1,B"}).Macros, ElementsAre("-DA=1", "-DB"));
  EXPECT_THAT(read({"-DA=1,B"}, Syntax::Clang).Macros, ElementsAre("-DA=1,B"));
  EXPECT_THAT(
      read({"-DA=1\\,b", "-DF(x,y)=x", "-DS=\"a,b\"", "-DT=2,3"}).Macros,
      ElementsAre("-DA=1,b", "-DF(x,y)=x", "-DS=\"a,b\"", "-DT=2,3"));
}

TEST_F(FlagReader, KeepsAFolderWithACommaWhole) {
  addFile("/a,b/x.h", "");
  EXPECT_THAT(read({"-I/a,b", "-Ic,d"}, Syntax::Either).IncludeDirectories,
              ElementsAre("/a,b", "/build/c", "/build/d"));
}

TEST_F(FlagReader, ReadsOptionsFilesFromTheEntrysFolder) {
  addFile("/build/includes.rsp", "-I\"/my project/include\" @more.rsp");
  addFile("/build/more.rsp", "-isystem=third");
  Flags Read = read({"--options-file", "includes.rsp"});
  EXPECT_THAT(Read.IncludeDirectories, ElementsAre("/my project/include"));
  EXPECT_THAT(Read.SystemDirectories, ElementsAre("/build/third"));
}

TEST_F(FlagReader, NamesWhatItCannotRead) {
  addFile("/build/ring.rsp", "@ring.rsp @ring.rsp");
  EXPECT_THAT(failure({"-optf", "gone.rsp"}), HasSubstr("/build/gone.rsp"));
  EXPECT_THAT(failure({"@ring.rsp"}), HasSubstr("include each other"));
  EXPECT_THAT(failure({"-I"}), HasSubstr("'-I' needs a value"));
}

TEST_F(FlagReader, ListsTheVirtualArchitectures) {
  EXPECT_THAT(
      read({"-gencode", "arch=compute_80,code=sm_86",
            "--generate-code=arch=compute_90a,code=[compute_90a,sm_90a]",
            "-arch=native"})
          .Architectures,
      ElementsAre(80, 90));
}

TEST_F(FlagReader, PutsTheHostCompilersOptionsFirst) {
  Flags Read = read({"-DX=2", "-I/own", "-Xcompiler", "-UX,-I/host"});
  EXPECT_THAT(Read.Macros, ElementsAre("-UX", "-DX=2"));
  EXPECT_THAT(Read.IncludeDirectories, ElementsAre("/host", "/own"));
  EXPECT_THAT(read({"-Wp,-UX", "-DX=2"}, Syntax::Clang).Macros,
              ElementsAre("-DX=2", "-UX"));
}

TEST_F(FlagReader, QuotesAsNvccDoes) {
  EXPECT_THAT(
      read({"-Xcompiler", R"("-DA=a,b",-DB=a\,b)", R"(-DC=\"s\")"}).Macros,
      ElementsAre("-DA=a,b", "-DB=a,b", R"(-DC="s")"));
  addFile("/build/o", R"(-DA='c' -DB="a b" -DC=\"s\" -DD=\\\"s\\\" -DE=a\ b)");
  EXPECT_THAT(
      read({"-optf", "o"}, Syntax::Either).Macros,
      ElementsAre("-DA='c'", "-DB=a b", "-DC=s", R"(-DD="s")", "-DE=a b"));
  EXPECT_THAT(read({R"(-DA="a\"b\n")"}, Syntax::Either).Macros,
              ElementsAre(R"(-DA="a\"b\n")"));
}

TEST(FileNames, AreToldFromTheValuesOfFlags) {
  Words Arguments = {"-include", "first.h", "-DGPU", "a.cu",
                     "-ccbin",   "g++",     "b.h"};
  EXPECT_THAT(takeFileNames(Arguments), ElementsAre("a.cu", "b.h"));
  EXPECT_THAT(Arguments,
              ElementsAre("-include", "first.h", "-DGPU", "-ccbin", "g++"));
}

TEST_F(FlagReader, PrefersNvccsStandardToTheHostCompilers) {
  EXPECT_EQ(read({"-std=c++20", "-Xcompiler", "-std=c++14"}).Standard, "c++20");
  EXPECT_EQ(read({"-Xcompiler", "-std=c++14"}).Standard, "c++14");
}

TEST_F(FlagReader, DropsWhatWouldLoadCode) {
  EXPECT_EQ(read({"-Xclang", "-load", "-Xclang", "x.so", "-fplugin=x.so",
                  "--config=x.cfg", "-B/tmp", "-mllvm", "-march=x"},
                 Syntax::Clang),
            Flags());
}

TEST_F(FlagReader, EverySpellingAmongAnyNoiseMeansTheSame) {
  addFile("/build/macro.rsp", "-DN=4");
  // The first spelling of each is the plain one.
  const std::vector<std::vector<Words>> Meanings = {
      {{"-DN=4"},
       {"-D", "N=4"},
       {"-D=N=4"},
       {"--define-macro=N=4"},
       {"--define-macro", "N=4"},
       {"@macro.rsp"},
       {"-optf=macro.rsp"}},
      {{"-UOLD"}, {"-U", "OLD"}, {"--undefine-macro", "OLD"}},
      {{"-I/a", "-I/build/b c"}, {"-I", "/a,b c"}, {"--include-path=/a,./b c"}},
      {{"-isystem", "/s"},
       {"-isystem=/s"},
       {"-isystem/s"},
       {"--system-include", "/s"},
       {"-Xcompiler", "-Wall,-isystem,/s"},
       {"-Xcompiler=-isystem", "-Xcompiler=/s"},
       {"--compiler-options", "-g -isystem /s"}},
      {{"-include", "p.h"},
       {"--pre-include=p.h"},
       {"-Xclang", "-include", "-Xclang", "p.h"}},
      {{"-std=c++20"}, {"--std", "c++20"}, {"--std=c++20"}},
      {{"-x", "cu"}, {"-x=cu"}, {"--x", "cu"}, {"-xcuda"}},
      {{"-arch=sm_86"},
       {"--gpu-architecture", "compute_86"},
       {"-gencode", "arch=compute_86,code=sm_86"},
       {"--offload-arch=sm_86"}},
      {{"-rdc=true"}, {"-dc"}, {"--relocatable-device-code", "true"}}};
  const std::vector<Words> Noise = {{},
                                    {"-g"},
                                    {"-use_fast_math"},
                                    {"--threads", "4"},
                                    {"-c", "a.cu"},
                                    {"-Werror", "all-warnings"},
                                    {"--default-stream", "legacy"},
                                    {"-Xptxas", "-DNOT_OURS"},
                                    {"-Xlinker", "-I/not/ours"},
                                    {"-lineinfo"},
                                    {"-L", "lib"},
                                    {"-MD", "-MT", "a.o", "-MF", "a.d"},
                                    {"-shared"},
                                    {"-Xcompiler", "-fPIC,-Wall"},
                                    {"-include-pch", "x.pch"}};

  std::mt19937 Random(3);
  for (int Round = 0; Round < 2000; ++Round) {
    auto Order = Meanings;
    std::shuffle(Order.begin(), Order.end(), Random);
    Order.resize(Random() % (Order.size() + 1));
    Words Plain;
    Words Varied;
    for (const std::vector<Words> &Spellings : Order) {
      llvm::append_range(Plain, Spellings.front());
      llvm::append_range(Varied, Noise[Random() % Noise.size()]);
      llvm::append_range(Varied, Spellings[Random() % Spellings.size()]);
    }
    Flags Read = read(Varied);
    ASSERT_EQ(Read, read(Plain)) << llvm::join(Varied, " ");
    ASSERT_EQ(Read == Flags(), Order.empty());
    ASSERT_EQ(brokenByReading(Read), "");
  }
}

} // namespace
} // namespace memlint::compile
