#include "report/ClangSources.h"
#include "report/Diff.h"
#include "report/Escaping.h"
#include "report/FixPlan.h"
#include "report/Formats.h"
#include "report/Paths.h"
#include "report/Span.h"

#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Frontend/TextDiagnostic.h"
#include "llvm/Support/Format.h"

namespace memlint::report {

using Level = clang::DiagnosticsEngine::Level;

static void printHeadline(llvm::StringRef Place, Level Severity,
                          llvm::StringRef Message, llvm::raw_ostream &Out) {
  Out.changeColor(Out.SAVEDCOLOR, /*Bold=*/true) << printable(Place) << ": ";
  Out.resetColor();
  clang::TextDiagnostic::printDiagnosticLevel(Out, Severity,
                                              Out.colors_enabled());
  clang::TextDiagnostic::printDiagnosticMessage(Out, Severity == Level::Note,
                                                printable(Message), 0, 0,
                                                Out.colors_enabled());
}

namespace {

class TextPrinter {
public:
  TextPrinter(llvm::StringRef Root, SourceFiles &Sources,
              llvm::raw_ostream &Out)
      : Root(Root), Sources(Sources), Clang(Sources, Root), Out(Out) {
    Style.ShowColors = Out.colors_enabled();
    Style.ShowCarets = true;
    Style.ShowFixits = true;
    Style.ShowLineNumbers = true;
  }

  void print(Level Severity, const Location &Where, llvm::StringRef Message,
             const Fix &Change);

private:
  bool fitsUnder(const Location &Where, const Edit &Part);
  void printChangedLines(llvm::StringRef Shown, llvm::ArrayRef<Edit> Edits);
  void printLines(char Sign, size_t Number, llvm::ArrayRef<std::string> Lines);

  llvm::StringRef Root;
  SourceFiles &Sources;
  ClangSources Clang;
  llvm::raw_ostream &Out;
  clang::LangOptions Language;
  clang::DiagnosticOptions Style;
};

} // namespace

/// Clang shows only single-line edits, and only under the lines it quotes.
bool TextPrinter::fitsUnder(const Location &Where, const Edit &Part) {
  Span Quoted = byteSpan(Where, Sources);
  Span Edited = byteSpan(Part.Where, Sources);
  return Part.Where.File == Where.File && !Part.Text.empty() &&
         printable(Part.Text) == Part.Text &&
         Edited.Begin.Line == Edited.End.Line &&
         Quoted.Begin.Line <= Edited.Begin.Line &&
         Edited.End.Line <= Quoted.End.Line &&
         Clang.range(Part.Where).isValid();
}

void TextPrinter::printLines(char Sign, size_t Number,
                             llvm::ArrayRef<std::string> Lines) {
  for (llvm::StringRef Line : Lines) {
    Out << llvm::format_decimal(Number++, 5) << ' ';
    Out.changeColor(Sign == '+' ? Out.GREEN : Out.RED) << Sign << ' ';
    size_t Column = 0;
    for (char Letter : printable(Line.rtrim("\r\n"))) {
      size_t Width =
          Letter == '\t' ? Style.TabStop - Column % Style.TabStop : 1;
      Out << std::string(Width, Letter == '\t' ? ' ' : Letter);
      Column += Width;
    }
    Out.resetColor() << '\n';
  }
}

void TextPrinter::printChangedLines(llvm::StringRef Shown,
                                    llvm::ArrayRef<Edit> Edits) {
  while (!Edits.empty()) {
    const std::string &Path = Edits.front().Where.File;
    llvm::ArrayRef<Edit> InFile = Edits.take_while(
        [&](const Edit &Part) { return Part.Where.File == Path; });
    Edits = Edits.drop_front(InFile.size());
    if (Clang.range(InFile.back().Where).isInvalid())
      continue;
    if (Path != Shown)
      Out << "      in " << printable(shortenedPath(Path, Root)) << '\n';
    for (const LineChange &Change :
         lineChanges(Sources.get(Path)->text(), InFile)) {
      printLines('-', Change.LinesBefore + 1, Change.Removed);
      printLines('+', Change.LinesBefore + 1, Change.Added);
    }
  }
}

void TextPrinter::print(Level Severity, const Location &Where,
                        llvm::StringRef Message, const Fix &Change) {
  clang::CharSourceRange Range = Clang.range(Where);
  if (Range.isInvalid())
    return printHeadline(shortenedPath(Where.File, Root), Severity, Message,
                         Out);

  std::vector<Edit> Edits = standaloneEdits({Change.Edits});
  std::vector<clang::FixItHint> Hints;
  if (llvm::all_of(Edits,
                   [&](const Edit &Part) { return fitsUnder(Where, Part); }))
    for (const Edit &Part : std::exchange(Edits, {}))
      Hints.push_back(clang::FixItHint::CreateReplacement(
          Clang.range(Part.Where), Part.Text));

  // A new printer each time: one that is kept leaves out a repeated snippet,
  // and holds back what it has written.
  clang::TextDiagnostic(Out, Language, Style)
      .emitDiagnostic(clang::FullSourceLoc(Range.getBegin(), Clang.manager()),
                      Severity, printable(Message), Range, Hints);
  printChangedLines(Where.File, Edits);
}

void printText(llvm::ArrayRef<Finding> Findings, llvm::StringRef Root,
               SourceFiles &Sources, llvm::raw_ostream &Out) {
  if (Findings.empty())
    return;
  TextPrinter Printer(Root, Sources, Out);
  for (const Finding &Found : Findings) {
    if (Found.Check.empty())
      Printer.print(Level::Remark, Found.Where, Found.Message, {});
    else
      Printer.print(Level::Warning, Found.Where,
                    Found.Message + " [" + Found.Check + "]", Found.Repair);
    for (const Note &Remark : Found.Notes)
      Printer.print(Level::Note, Remark.Where, Remark.Message,
                    Remark.Suggestion);
  }
}

void printProblem(const Problem &Trouble, llvm::StringRef Root,
                  llvm::raw_ostream &Out) {
  std::string Place =
      Trouble.File.empty() ? "cuda-memlint" : shortenedPath(Trouble.File, Root);
  for (unsigned Number : {Trouble.Line, Trouble.Column})
    if (Number != 0)
      Place += ":" + std::to_string(Number);
  printHeadline(Place, Trouble.IsAccepted ? Level::Warning : Level::Error,
                Trouble.Message, Out);
  if (!Trouble.Remedy.empty())
    printHeadline(Place, Level::Note, Trouble.Remedy, Out);
}

} // namespace memlint::report
