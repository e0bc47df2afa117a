#include "report/MacroNoLint.h"

#include "report/NoLint.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace memlint::report {

void removeSilencedInMacros(std::vector<Finding> &Findings,
                            llvm::ArrayRef<MacroToken> Tokens,
                            SourceFiles &Sources) {
  std::map<FileOffset, std::vector<const MacroToken *>> ShownAt;
  for (const MacroToken &Token : Tokens)
    ShownAt[Token.Shown].push_back(&Token);

  std::map<std::pair<std::string, FileOffset>, bool> Answers;
  auto Silences = [&](const FileOffset &Line, const std::string &Check) {
    auto [Answer, IsNew] = Answers.try_emplace({Check, Line});
    if (IsNew) {
      std::vector<Finding> Probe = {
          {.Check = Check, .Where = {Line.File, Line.Offset, Line.Offset}}};
      removeSilenced(Probe, Sources);
      Answer->second = Probe.empty();
    }
    return Answer->second;
  };

  removeIfSilenced(Findings, [&](const Finding &Found, const Mention &Place) {
    auto Candidates = ShownAt.find({Place.Where.File, Place.Where.Begin});
    if (Candidates == ShownAt.end())
      return false;
    auto IsSilenced = [&](const MacroToken *Token) {
      return llvm::any_of(Token->Lines, [&](const FileOffset &Line) {
        return Silences(Line, Found.Check);
      });
    };
    auto Calls = llvm::make_filter_range(
        Candidates->second, [&](const MacroToken *Token) {
          return !Token->Callee.empty() &&
                 llvm::StringRef(Place.Message)
                     .contains("'" + Token->Callee + "'");
        });
    return Calls.empty() ? llvm::any_of(Candidates->second, IsSilenced)
                         : llvm::all_of(Calls, IsSilenced);
  });
}

} // namespace memlint::report
