#include "../report/Scratch.h"
#include "compile/Compile.h"
#include "compile/project/Paths.h"
#include "compile/project/Tree.h"
#include "compile/toolkit/Toolkit.h"

namespace memlint::compile {
namespace {

using report::Scratch;
using testing::ElementsAre;

TEST(Exclude, MatchesFilesAndFoldersBelowTheCurrentOne) {
  std::string Path = canonicalPath("src/third_party/lib/a.cu");
  for (std::string Glob : {"third_party", "third_party/", "*.cu", "src/*",
                           "third_party/lib", "./src", "**/lib/**"})
    EXPECT_TRUE(isExcluded(Path, {Glob})) << Glob;
  std::string Current = llvm::sys::path::filename(canonicalPath(".")).str();
  for (std::string Glob : {"third", "./lib", "*.cuh", Current.c_str()})
    EXPECT_FALSE(isExcluded(Path, {Glob})) << Glob;
}

TEST(Tree, FindsTheNearestHeaderThatEndsInTheName) {
  Scratch Folder;
  std::string Main = Folder.write("b/src/main.cu", "");
  Folder.write("a/include/util.h", "");
  std::string Near = Folder.write("b/include/util.h", "");
  std::string Nested = Folder.write("a/lib/Table.h", "");
  Tree Project({Folder.Root});
  EXPECT_EQ(Project.findInclude("util.h", Main, Main), Near);
  EXPECT_EQ(Project.findInclude("../lib\\table.h", Main, Main), Nested);
  EXPECT_EQ(Project.findInclude("sys/util.h", Main, Main), "");
}

TEST(Tree, PrefersASharedHeaderToAnotherProgramsCopy) {
  Scratch Folder;
  std::string Main = Folder.write("samples/a/main.cu", "");
  Folder.write("samples/b/main.cu", "int main() {}");
  Folder.write("samples/b/helper.h", "");
  std::string Shared = Folder.write("common/helper.h", "");
  EXPECT_EQ(Tree({Folder.Root}).findInclude("helper.h", Main, Main), Shared);
}

void addRuntime(const Scratch &Folder, const std::string &Include,
                const std::string &Version) {
  Folder.write(Include + "/cuda_runtime.h", "");
  Folder.write(Include + "/cuda_runtime_api.h",
               "#define CUDART_VERSION  " + Version + "\n");
}

TEST(Toolkit, KnowsTheLayoutsOfNvidiaCondaAndPip) {
  for (std::string Include :
       {"include", "targets/x86_64-linux/include", "nvidia/cu13/include"}) {
    Scratch Folder;
    addRuntime(Folder, Include, "13010");
    EXPECT_FALSE(toolkitAt(Folder.Root, ""));
    Folder.write(Include + "/crt/host_config.h", "");
    Folder.write(Include + "/cccl/thrust/version.h", "");
    Toolkit Found = toolkitAt(Folder.Root, "").value_or(Toolkit());
    EXPECT_EQ(Found.Version, 13010U);
    EXPECT_THAT(
        Found.IncludeDirectories,
        ElementsAre(Folder.path(Include), Folder.path(Include + "/cccl")));
  }
}

TEST(Toolkit, JoinsPipsPackagesOfCuda12) {
  Scratch Folder;
  addRuntime(Folder, "nvidia/cuda_runtime/include", "12080");
  Folder.write("nvidia/cuda_nvcc/include/crt/host_config.h", "");
  EXPECT_THAT(toolkitAt(Folder.Root, "").value_or(Toolkit()).IncludeDirectories,
              ElementsAre(Folder.path("nvidia/cuda_runtime/include"),
                          Folder.path("nvidia/cuda_nvcc/include")));
}

} // namespace
} // namespace memlint::compile
