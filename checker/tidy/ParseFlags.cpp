#include "tidy/ParseFlags.h"

#include "clang/Basic/LangStandard.h"
#include "clang/Basic/OffloadArch.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FileSystem.h"

namespace memlint::tidy {

using clang::HeaderSearchOptions;

static bool belongsToCompiler(const HeaderSearchOptions::Entry &Folder,
                              const HeaderSearchOptions &Search) {
  llvm::StringRef Path = Folder.Path;
  return Folder.Group == clang::frontend::ExternCSystem ||
         (Folder.Group == clang::frontend::System &&
          (Path.starts_with(Search.ResourceDir) || Path.contains("/c++/") ||
           Path == "/usr/local/include"));
}

/// `--export-compile-commands` adds these; the second parse has its own.
static bool isCompatibility(llvm::StringRef Name) {
  return Name.ends_with("/cuda-memlint-include") ||
         Name.starts_with("cuda_memlint_") ||
         Name.starts_with("__CUDA_MEMLINT_");
}

static llvm::StringRef flagFor(clang::frontend::IncludeDirGroup Group) {
  switch (Group) {
  case clang::frontend::Quoted:
    return "-iquote";
  case clang::frontend::Angled:
    return "-I";
  case clang::frontend::After:
    return "-idirafter";
  default:
    return "-isystem";
  }
}

static void addIncludeFolders(const HeaderSearchOptions &Search,
                              std::vector<std::string> &Flags) {
  bool HasToolkit = false;
  for (const HeaderSearchOptions::Entry &Folder : Search.UserEntries) {
    if (belongsToCompiler(Folder, Search) || isCompatibility(Folder.Path))
      continue;
    if (!HasToolkit &&
        llvm::sys::fs::exists(Folder.Path + "/crt/host_config.h") &&
        llvm::sys::fs::exists(Folder.Path + "/cuda_runtime_api.h")) {
      HasToolkit = true;
      Flags.push_back("--cuda-path=" + Folder.Path);
      continue;
    }
    llvm::append_values(Flags, flagFor(Folder.Group).str(), Folder.Path);
  }
}

static void addLanguage(const clang::Preprocessor &Parse,
                        std::vector<std::string> &Flags) {
  const clang::LangOptions &Language = Parse.getLangOpts();
  Flags.emplace_back("-x");
  Flags.emplace_back(Language.CUDA ? "cuda" : Language.CPlusPlus ? "c++" : "c");
  Flags.push_back(
      std::string("-std=") +
      clang::LangStandard::getLangStandardForKind(Language.LangStd).getName());
  if (Language.GPURelocatableDeviceCode)
    Flags.emplace_back("-fgpu-rdc");
  if (Language.OpenMP)
    Flags.emplace_back("-fopenmp");
  const std::string &Gpu = Parse.getTargetInfo().getTargetOpts().CPU;
  if (Language.CUDAIsDevice &&
      Gpu != clang::OffloadArchToString(clang::OffloadArch::CudaDefault))
    Flags.push_back("--cuda-gpu-arch=" + Gpu);
}

std::vector<std::string> recoverFlags(const clang::Preprocessor &Parse) {
  std::vector<std::string> Flags;
  addLanguage(Parse, Flags);
  addIncludeFolders(Parse.getHeaderSearchInfo().getHeaderSearchOpts(), Flags);
  const clang::PreprocessorOptions &Options = Parse.getPreprocessorOpts();
  for (const auto &[Macro, IsUndefined] : Options.Macros)
    if (!isCompatibility(Macro))
      Flags.push_back((IsUndefined ? "-U" : "-D") + Macro);
  for (const std::string &Header : Options.Includes)
    if (!Header.ends_with("__clang_cuda_runtime_wrapper.h") &&
        !isCompatibility(Header))
      llvm::append_values(Flags, "-include", Header);
  return Flags;
}

bool usesCuda(const clang::Preprocessor &Parse) {
  const clang::IdentifierTable &Names = Parse.getIdentifierTable();
  return Parse.getLangOpts().CUDA || Names.find("cudaError_t") != Names.end() ||
         Names.find("CUresult") != Names.end();
}

} // namespace memlint::tidy
