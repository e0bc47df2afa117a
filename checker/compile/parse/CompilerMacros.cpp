#include "compile/parse/CompilerMacros.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VersionTuple.h"

using namespace clang;

namespace memlint::compile {
namespace {

class MacroSwitcher : public PPCallbacks {
public:
  MacroSwitcher(Preprocessor &Macros, PredefinedMacros Shown)
      : Macros(Macros), Shown(std::move(Shown)) {}

  void FileChanged(SourceLocation Where, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override;

private:
  /// Null stands for no definition.
  struct Macro {
    IdentifierInfo *Name;
    MacroInfo *InProject;
    MacroInfo *InSystem = nullptr;
  };

  MacroInfo *definition(ArrayRef<unsigned> Numbers, SourceLocation Where);
  void set(IdentifierInfo *Name, MacroInfo *Definition, SourceLocation Where);

  Preprocessor &Macros;
  PredefinedMacros Shown;
  std::vector<Macro> Switched;
  bool IsInProject = false;
};

} // namespace

MacroInfo *MacroSwitcher::definition(ArrayRef<unsigned> Numbers,
                                     SourceLocation Where) {
  if (Numbers.empty())
    return nullptr;
  SmallVector<Token> Tokens;
  auto Add = [&](tok::TokenKind Kind, StringRef Text) {
    Token &Added = Tokens.emplace_back();
    Added.startToken();
    Added.setKind(Kind);
    Macros.CreateString(Text, Added);
  };
  for (unsigned Number : Numbers) {
    if (!Tokens.empty())
      Add(tok::comma, ",");
    Add(tok::numeric_constant, std::to_string(Number));
  }
  MacroInfo *Definition = Macros.AllocateMacroInfo(Where);
  Definition->setDefinitionEndLoc(Where);
  Definition->setTokens(Tokens, Macros.getPreprocessorAllocator());
  return Definition;
}

void MacroSwitcher::set(IdentifierInfo *Name, MacroInfo *Definition,
                        SourceLocation Where) {
  if (Definition)
    Macros.appendDefMacroDirective(Name, Definition, Where);
  else if (Macros.getMacroInfo(Name))
    Macros.appendMacroDirective(Name, new (Macros.getPreprocessorAllocator())
                                          UndefMacroDirective(Where));
}

void MacroSwitcher::FileChanged(SourceLocation Where, FileChangeReason,
                                SrcMgr::CharacteristicKind Kind, FileID) {
  if (Switched.empty())
    for (const auto &[Name, Numbers] : Shown)
      Switched.push_back(
          {Macros.getIdentifierInfo(Name), definition(Numbers, Where)});
  if (IsInProject != SrcMgr::isSystem(Kind))
    return;
  IsInProject = !IsInProject;

  // What a file defines stays as it is.
  for (Macro &Each : Switched) {
    MacroInfo *Current = Macros.getMacroInfo(Each.Name);
    if (!IsInProject) {
      if (Current == Each.InProject)
        set(Each.Name, Each.InSystem, Where);
    } else if (!Current || Macros.getSourceManager().isInPredefinedFile(
                               Current->getDefinitionLoc())) {
      Each.InSystem = Current;
      set(Each.Name, Each.InProject, Where);
    }
  }
}

void showToProject(Preprocessor &Macros, const PredefinedMacros &Shown) {
  Macros.addPPCallbacks(std::make_unique<MacroSwitcher>(Macros, Shown));
}

static void addNvcc(const Job &Work, PredefinedMacros &Result) {
  unsigned Major = Work.Cuda->Version / 1000;
  unsigned Minor = Work.Cuda->Version % 1000 / 10;
  Result["__NVCC__"] = Result["__NVCC_DIAG_PRAGMA_SUPPORT__"] = {1};
  Result["__CUDACC_VER_MAJOR__"] = Result["__CUDA_API_VER_MAJOR__"] = {Major};
  Result["__CUDACC_VER_MINOR__"] = Result["__CUDA_API_VER_MINOR__"] = {Minor};
  Result["__CUDACC_VER_BUILD__"] = {0};
  std::vector<unsigned> &List = Result["__CUDA_ARCH_LIST__"];
  for (unsigned Architecture : Work.Given.Architectures)
    List.push_back(Architecture * 10);
  if (List.empty())
    List.push_back(DefaultArchitecture * 10);
}

/// Clang claims to be GCC 4.2. The GCC whose library it uses is more likely.
static void addGcc(StringRef GccHeaders, PredefinedMacros &Result) {
  namespace path = llvm::sys::path;
  llvm::VersionTuple Version;
  if (Version.tryParse(path::filename(path::parent_path(GccHeaders))))
    return;
  Result["__GNUC__"] = {Version.getMajor()};
  Result["__GNUC_MINOR__"] = {Version.getMinor().value_or(1)};
  Result["__GNUC_PATCHLEVEL__"] = {Version.getSubminor().value_or(0)};
}

PredefinedMacros compilerMacros(const Job &Work,
                                const ClangArguments &Arguments) {
  PredefinedMacros Result = Work.Given.Predefined;
  if (Work.Spoken == Language::Cuda && Work.PosesAsNvcc)
    addNvcc(Work, Result);
  if (Work.PosesAsGcc)
    addGcc(Arguments.GccHeaders, Result);
  if (Work.Spoken != Language::C && Result.contains("__GNUC__"))
    Result["__GNUG__"] = Result["__GNUC__"];
  // Clang is given the GNU dialect of a strict standard.
  if (Work.Spoken != Language::C && Work.Given.Standard.starts_with("c++")) {
    Result["linux"] = Result["unix"] = {};
    Result["__STRICT_ANSI__"] = {1};
  }
  for (StringRef Flag : Work.Given.Macros)
    Result.erase(Flag.drop_front(2).split('=').first.str());
  return Result;
}

} // namespace memlint::compile
