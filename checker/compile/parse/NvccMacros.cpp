#include "compile/parse/NvccMacros.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace memlint::compile {
namespace {

class NvccMacros : public PPCallbacks {
public:
  NvccMacros(Preprocessor &Macros, unsigned Version)
      : Macros(Macros), Version(Version) {}

  void FileChanged(SourceLocation Where, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    if (Definitions.empty()) {
      prepare("__NVCC__", 1, Where);
      prepare("__CUDACC_VER_MAJOR__", Version / 1000, Where);
      prepare("__CUDACC_VER_MINOR__", Version % 1000 / 10, Where);
      prepare("__CUDACC_VER_BUILD__", 0, Where);
    }
    bool InProject = !SrcMgr::isSystem(Kind);
    for (auto [Name, Definition] : Definitions) {
      const MacroInfo *Current = Macros.getMacroInfo(Name);
      if (InProject && !Current)
        Macros.appendDefMacroDirective(Name, Definition, Where);
      else if (!InProject && Current == Definition)
        Macros.appendMacroDirective(Name,
                                    new (Macros.getPreprocessorAllocator())
                                        UndefMacroDirective(Where));
    }
  }

private:
  void prepare(StringRef Name, unsigned Value, SourceLocation Where) {
    Token Number;
    Number.startToken();
    Number.setKind(tok::numeric_constant);
    Macros.CreateString(std::to_string(Value), Number);
    MacroInfo *Definition = Macros.AllocateMacroInfo(Where);
    Definition->setDefinitionEndLoc(Where);
    Definition->setTokens(Number, Macros.getPreprocessorAllocator());
    Definitions.emplace_back(Macros.getIdentifierInfo(Name), Definition);
  }

  Preprocessor &Macros;
  unsigned Version;
  std::vector<std::pair<IdentifierInfo *, MacroInfo *>> Definitions;
};

} // namespace

void poseAsNvcc(Preprocessor &Macros, unsigned Version) {
  Macros.addPPCallbacks(std::make_unique<NvccMacros>(Macros, Version));
}

} // namespace memlint::compile
