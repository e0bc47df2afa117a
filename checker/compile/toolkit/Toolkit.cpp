#include "compile/toolkit/Toolkit.h"

#include "compile/project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <dlfcn.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace memlint::compile {

static unsigned versionIn(StringRef Directory) {
  auto Header = llvm::MemoryBuffer::getFile(Directory + "/cuda_runtime_api.h");
  unsigned Version = 0;
  if (Header && fs::exists(Directory + "/cuda_runtime.h"))
    (*Header)
        ->getBuffer()
        .split("#define CUDART_VERSION")
        .second.ltrim()
        .consumeInteger(10, Version);
  return Version;
}

/// Directories are parts of one toolkit, of which one holds the runtime.
static std::optional<Toolkit> assemble(llvm::ArrayRef<std::string> Directories,
                                       StringRef Origin) {
  Toolkit Found{.Origin = Origin.str()};
  bool HasCompilerHeaders = false;
  for (const std::string &Directory : Directories) {
    std::vector<std::string> &List = Found.IncludeDirectories;
    unsigned Version = versionIn(Directory);
    if (Version && Found.Version)
      continue;
    Found.Version |= Version;
    List.insert(Version ? List.begin() : List.end(), canonicalPath(Directory));
    // CUDA 13 moved Thrust, CUB and libcu++ here.
    if (fs::is_directory(Directory + "/cccl"))
      List.push_back(canonicalPath(Directory + "/cccl"));
    HasCompilerHeaders |= fs::exists(Directory + "/crt/host_config.h");
  }
  if (!Found.Version || !HasCompilerHeaders)
    return std::nullopt;
  return Found;
}

std::optional<Toolkit> toolkitAt(StringRef Root, StringRef Origin) {
  if (!fs::is_directory(Root))
    return std::nullopt;
  // pip puts all of CUDA 13 into one folder, and each part of 12 into its own.
  for (StringRef Pattern :
       {"include", "targets/*/include", ".", "nvidia/cu[0-9]*/include",
        "nvidia/*/include", "cu[0-9]*/include", "*/include"})
    if (auto Found = assemble(matchingPaths(Root, Pattern), Origin))
      return Found;
  return std::nullopt;
}

std::optional<Toolkit> toolkitOfCompiler(StringRef Nvcc, StringRef Origin) {
  for (const std::string &Path : {canonicalPath(Nvcc), Nvcc.str()})
    if (auto Found =
            toolkitAt(path::parent_path(path::parent_path(Path)), Origin))
      return Found;
  return std::nullopt;
}

static std::string variable(StringRef Name) {
  return llvm::sys::Process::GetEnv(Name).value_or("");
}

/// The executable, or the plugin when clang-tidy is the executable.
static std::string ownBinary() {
  Dl_info Loaded;
  if (dladdr(reinterpret_cast<void *>(&ownBinary), &Loaded) &&
      StringRef(Loaded.dli_fname).ends_with(".so"))
    return canonicalPath(Loaded.dli_fname);
  return fs::getMainExecutable("", nullptr);
}

static std::optional<Toolkit> searchPipPackages(StringRef ProjectRoot) {
  std::vector<std::string> Prefixes = {
      variable("VIRTUAL_ENV"), variable("CONDA_PREFIX"),
      absolutePath(".venv", ProjectRoot), absolutePath("venv", ProjectRoot)};
  std::vector<std::string> Folders;
  std::string PythonPath = variable("PYTHONPATH");
  for (StringRef Folder : llvm::split(PythonPath, ':'))
    Folders.push_back(Folder.str());
  // The tool may itself have come from pip.
  std::string Binary = ownBinary();
  for (StringRef Folder = path::parent_path(Binary); !Folder.empty();
       Folder = path::parent_path(Folder))
    (Folder.ends_with("-packages") ? Folders : Prefixes).emplace_back(Folder);
  if (auto Python = llvm::sys::findProgramByName("python3"))
    Prefixes.emplace_back(path::parent_path(path::parent_path(*Python)));
  llvm::append_values(Prefixes, variable("HOME") + "/.local", "/usr/local");

  for (const std::string &Prefix : Prefixes)
    if (!Prefix.empty())
      llvm::append_range(Folders,
                         matchingPaths(Prefix, "lib/python3*/*-packages"));
  for (const std::string &Folder : Folders)
    if (auto Found = toolkitAt(Folder + "/nvidia", "pip"))
      return Found;
  return std::nullopt;
}

static std::optional<Toolkit> searchUsualFolders() {
  constexpr StringRef Origin = "a usual folder";
  for (StringRef Root : {"/usr/local/cuda", "/opt/cuda"})
    if (auto Found = toolkitAt(Root, Origin))
      return Found;
  std::optional<Toolkit> Newest;
  for (StringRef Pattern : {"usr/local/cuda-*", "opt/cuda-*",
                            "opt/nvidia/hpc_sdk/*/*/cuda/*", "usr/include"})
    for (const std::string &Root : matchingPaths("/", Pattern))
      if (auto Found = toolkitAt(Root, Origin))
        if (!Newest || Found->Version > Newest->Version)
          Newest = std::move(Found);
  return Newest;
}

llvm::Expected<Toolkit> searchToolkit(StringRef ProjectRoot) {
  for (StringRef Name : {"CUDA_HOME", "CUDA_PATH"})
    if (auto Found = toolkitAt(variable(Name), Name))
      return *Found;
  if (auto Nvcc = llvm::sys::findProgramByName("nvcc"))
    if (auto Found = toolkitOfCompiler(*Nvcc, "the nvcc in PATH"))
      return *Found;
  if (auto Found = searchUsualFolders())
    return *Found;
  if (auto Found = toolkitAt(variable("CONDA_PREFIX"), "conda"))
    return *Found;
  if (auto Found = searchPipPackages(ProjectRoot))
    return *Found;
  return llvm::createStringError(
      "no CUDA toolkit found; name one with --cuda-path, or get its headers "
      "with 'pip install nvidia-cuda-runtime nvidia-cuda-crt "
      "nvidia-cuda-cccl'");
}

llvm::Expected<std::string> findClangResources() {
  std::string Binary = ownBinary();
  std::string Installed = absolutePath(
      "lib/cuda-memlint/clang", path::parent_path(path::parent_path(Binary)));
  for (StringRef Folder : {StringRef(Installed), {MEMLINT_CLANG_RESOURCES}})
    if (fs::exists(Folder + "/include/__clang_cuda_runtime_wrapper.h"))
      return canonicalPath(Folder);
  return llvm::createStringError("Clang's own headers are missing from '" +
                                 Installed + "'; reinstall cuda-memlint");
}

} // namespace memlint::compile
