#include "report/Escaping.h"
#include "report/FixPlan.h"
#include "report/Formats.h"

#include "clang/Tooling/DiagnosticsYaml.h"

namespace memlint::report {

namespace tooling = clang::tooling;

static tooling::DiagnosticMessage message(const Location &Where,
                                          llvm::StringRef Text) {
  tooling::DiagnosticMessage Message(validUtf8(Text));
  Message.FilePath = validUtf8(Where.File);
  Message.FileOffset = Where.Begin;
  return Message;
}

void printFixesYaml(llvm::ArrayRef<Finding> Findings, const FixPlan &Plan,
                    llvm::raw_ostream &Out) {
  tooling::TranslationUnitDiagnostics Document;
  if (!Findings.empty())
    Document.MainSourceFile = validUtf8(Findings.front().Where.File);
  for (auto [Found, Edits] : llvm::zip_equal(Findings, Plan.EditsOf)) {
    tooling::Diagnostic Entry(Found.Check, tooling::Diagnostic::Warning, "");
    Entry.Message = message(Found.Where, Found.Message);
    for (const Note &Remark : Found.Notes)
      Entry.Notes.push_back(message(Remark.Where, Remark.Message));
    for (const auto &[Where, Text] : Edits) {
      std::string Path = validUtf8(Where.File);
      llvm::cantFail(Entry.Message.Fix[Path].add(
          {Path, Where.Begin, Where.End - Where.Begin, Text}));
    }
    Document.Diagnostics.push_back(std::move(Entry));
  }
  llvm::yaml::Output Yaml(Out);
  Yaml << Document;
}

} // namespace memlint::report
