#include "compile/flags/Flags.h"

#include "compile/project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using llvm::ArrayRef;
using llvm::Error;
using llvm::StringRef;

namespace memlint::compile {
namespace {

enum class Meaning : uint8_t {
  Define,
  Undefine,
  Include,
  QuoteInclude,
  SystemInclude,
  AfterInclude,
  ForcedInclude,
  Standard,
  SourceLanguage,
  Architecture,
  DefaultStream,
  Relocatable,
  CudaPath,
  Output,
  OptionsFile,
  /// A list of flags for the host compiler.
  HostOptions,
  /// One word of a flag for the host compiler.
  HostWord,
  HostValue,
  HostPath,
  Ignored,
};

/// An option that takes a value, as `name value` or `name=value`.
struct Option {
  StringRef Name;
  Meaning Means;
  /// The value may also follow the name directly.
  bool Joins = false;
};

// A name that joins comes after every name that starts with it.
constexpr Option Options[] = {
    {"-D", Meaning::Define, true},
    {"--define-macro", Meaning::Define},
    {"-U", Meaning::Undefine, true},
    {"--undefine-macro", Meaning::Undefine},
    {"-I", Meaning::Include, true},
    {"--include-path", Meaning::Include},
    {"--include-directory", Meaning::Include},
    {"-iquote", Meaning::QuoteInclude, true},
    {"-isystem", Meaning::SystemInclude, true},
    {"--system-include", Meaning::SystemInclude},
    {"-idirafter", Meaning::AfterInclude, true},
    {"-include-pch", Meaning::Ignored},
    {"-include", Meaning::ForcedInclude, true},
    {"-imacros", Meaning::ForcedInclude, true},
    {"--include", Meaning::ForcedInclude},
    {"--pre-include", Meaning::ForcedInclude},
    {"-std", Meaning::Standard},
    {"--std", Meaning::Standard},
    {"-x", Meaning::SourceLanguage, true},
    {"--x", Meaning::SourceLanguage},
    {"-arch", Meaning::Architecture},
    {"--gpu-architecture", Meaning::Architecture},
    {"-gencode", Meaning::Architecture},
    {"--generate-code", Meaning::Architecture},
    {"--cuda-gpu-arch", Meaning::Architecture},
    {"--offload-arch", Meaning::Architecture},
    {"-default-stream", Meaning::DefaultStream},
    {"--default-stream", Meaning::DefaultStream},
    {"-rdc", Meaning::Relocatable},
    {"--relocatable-device-code", Meaning::Relocatable},
    {"--cuda-path", Meaning::CudaPath},
    {"-o", Meaning::Output},
    {"--output-file", Meaning::Output},
    {"-optf", Meaning::OptionsFile},
    {"--options-file", Meaning::OptionsFile},
    {"-Xcompiler", Meaning::HostOptions},
    {"--compiler-options", Meaning::HostOptions},
    {"-Wp,", Meaning::HostOptions, true},
    {"-Xclang", Meaning::HostWord},
    {"-Xpreprocessor", Meaning::HostWord},
    {"-Xarch_host", Meaning::HostWord},
    {"-target", Meaning::HostValue},
    {"--target", Meaning::HostValue},
    {"--sysroot", Meaning::HostPath},
    {"--gcc-toolchain", Meaning::HostPath},
    {"--gcc-install-dir", Meaning::HostPath},
    // Their values are flags for other tools, and must not be read as ours.
    {"-Xptxas", Meaning::Ignored},
    {"--ptxas-options", Meaning::Ignored},
    {"-Xlinker", Meaning::Ignored},
    {"--linker-options", Meaning::Ignored},
    {"-Xnvlink", Meaning::Ignored},
    {"--nvlink-options", Meaning::Ignored},
    {"-Xarchive", Meaning::Ignored},
    {"--archive-options", Meaning::Ignored},
    {"-Xcudafe", Meaning::Ignored},
    {"-Xfatbin", Meaning::Ignored},
    {"-Xcicc", Meaning::Ignored},
    {"-run-args", Meaning::Ignored},
    {"--run-args", Meaning::Ignored},
    {"-Xassembler", Meaning::Ignored},
    {"-Xanalyzer", Meaning::Ignored},
    {"-Xarch_device", Meaning::Ignored},
    {"-Xcuda-ptxas", Meaning::Ignored},
    {"-Xcuda-fatbinary", Meaning::Ignored},
    {"-mllvm", Meaning::Ignored},
};

class Reader {
public:
  Reader(StringRef Directory, llvm::vfs::FileSystem &Files, Flags &Result)
      : Directory(Directory), Files(Files), Result(Result) {}

  Error read(ArrayRef<std::string> Arguments, Syntax Written, unsigned Depth);

private:
  void readSwitch(StringRef Argument);
  void apply(const Option &Matched, StringRef Value, Syntax Written);
  void addDirectories(std::vector<std::string> &List, StringRef Value,
                      Syntax Written);
  Error readFile(StringRef Name, Syntax Written, unsigned Depth);

  StringRef Directory;
  llvm::vfs::FileSystem &Files;
  Flags &Result;
  unsigned FilesRead = 0;
};

} // namespace

/// Splits as nvcc does: at commas that are neither escaped nor quoted.
static std::vector<std::string> splitList(StringRef Value, Syntax Written) {
  if (Written == Syntax::Clang)
    return {Value.str()};
  std::vector<std::string> Items(1);
  bool InQuotes = false;
  int Parentheses = 0;
  for (size_t At = 0; At < Value.size(); ++At) {
    char Character = Value[At];
    InQuotes ^= Character == '"';
    Parentheses += InQuotes ? 0 : (Character == '(') - (Character == ')');
    if (Value.substr(At).starts_with("\\,"))
      Items.back() += Value[++At];
    else if (Character == ',' && !InQuotes && Parentheses <= 0)
      Items.emplace_back();
    else
      Items.back() += Character;
  }
  llvm::erase(Items, "");
  return Items;
}

static bool startsWithName(StringRef Macro) {
  return !Macro.empty() && (llvm::isAlpha(Macro[0]) || Macro[0] == '_');
}

static std::vector<std::string> splitMacros(StringRef Value, Syntax Written) {
  std::vector<std::string> Macros = splitList(Value, Written);
  // nvcc would reject `-DSHAPE=2,3`, so that is one macro.
  if (!llvm::all_of(Macros, startsWithName))
    return {Value.str()};
  return Macros;
}

static std::vector<std::string> splitWords(StringRef Text) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

static StringRef unquote(StringRef Value) {
  if (Value.size() >= 2 && Value.front() == '"' && Value.back() == '"')
    return Value.drop_front().drop_back();
  return Value;
}

static unsigned newestArchitecture(StringRef Value) {
  unsigned Newest = 0;
  for (StringRef Piece : llvm::drop_begin(llvm::split(Value, '_')))
    if (unsigned Number = 0; !Piece.consumeInteger(10, Number))
      Newest = std::max(Newest, Number);
  return Newest;
}

static std::optional<Language> languageNamed(StringRef Name) {
  return llvm::StringSwitch<std::optional<Language>>(Name)
      .Cases({"cu", "cuda"}, Language::Cuda)
      .Cases({"c++", "c++-header"}, Language::Cxx)
      .Cases({"c", "c-header"}, Language::C)
      .Default(std::nullopt);
}

static bool shapesHostCode(StringRef Flag) {
  static constexpr StringRef Names[] = {"-m32",
                                        "-pthread",
                                        "-fsigned-char",
                                        "-funsigned-char",
                                        "-fshort-wchar",
                                        "-fshort-enums",
                                        "-fms-extensions",
                                        "-fdeclspec",
                                        "-fchar8_t",
                                        "-fno-char8_t",
                                        "-fgnu89-inline",
                                        "-fno-operator-names",
                                        "-stdlib=libc++",
                                        "-mfma",
                                        "-mf16c",
                                        "-mbmi",
                                        "-mbmi2",
                                        "-mpopcnt",
                                        "-maes",
                                        "-mpclmul"};
  static constexpr StringRef Prefixes[] = {"-march=", "-msse", "-mssse",
                                           "-mavx", "-mamx"};
  return llvm::is_contained(Names, Flag) ||
         llvm::any_of(Prefixes,
                      [&](StringRef Start) { return Flag.starts_with(Start); });
}

void Reader::readSwitch(StringRef Argument) {
  if (shapesHostCode(Argument))
    Result.Host.push_back(Argument.str());
  // nvcc's switches have a spelling with one dash and one with two.
  StringRef Name = Argument.starts_with("--") ? Argument.substr(1) : Argument;
  StringRef Macro =
      llvm::StringSwitch<StringRef>(Name.split('=').first)
          .Cases({"-extended-lambda", "-expt-extended-lambda"},
                 "-D__CUDACC_EXTENDED_LAMBDA__")
          .Case("-expt-relaxed-constexpr", "-D__CUDACC_RELAXED_CONSTEXPR__")
          .Cases({"-dc", "-device-c", "-fgpu-rdc", "-fcuda-rdc"},
                 "-D__CUDACC_RDC__")
          // Without `-fopenmp` itself, parallel loops stay plain statements.
          .Case("-fopenmp", "-D_OPENMP=201511")
          .Default("");
  if (!Macro.empty())
    Result.Macros.push_back(Macro.str());
  if (Argument == "-fgpu-default-stream=per-thread")
    Result.Macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
}

void Reader::addDirectories(std::vector<std::string> &List, StringRef Value,
                            Syntax Written) {
  std::string Whole = absolutePath(unquote(Value), Directory);
  if (Written == Syntax::Either && Value.contains(',') && Files.exists(Whole))
    Written = Syntax::Clang;
  for (const std::string &Item : splitList(Value, Written))
    List.push_back(absolutePath(unquote(Item), Directory));
}

void Reader::apply(const Option &Matched, StringRef Value, Syntax Written) {
  switch (Matched.Means) {
  case Meaning::Define:
  case Meaning::Undefine:
    for (const std::string &Macro : splitMacros(Value, Written))
      if (startsWithName(Macro))
        Result.Macros.push_back(
            (Matched.Means == Meaning::Define ? "-D" : "-U") + Macro);
    break;
  case Meaning::Include:
    return addDirectories(Result.IncludeDirectories, Value, Written);
  case Meaning::QuoteInclude:
    return addDirectories(Result.QuoteDirectories, Value, Written);
  case Meaning::SystemInclude:
    return addDirectories(Result.SystemDirectories, Value, Written);
  case Meaning::AfterInclude:
    return addDirectories(Result.AfterDirectories, Value, Written);
  case Meaning::ForcedInclude:
    for (const std::string &Item : splitList(Value, Written)) {
      std::string Path = absolutePath(unquote(Item), Directory);
      Result.ForcedIncludes.push_back(Files.exists(Path) ? Path
                                                         : unquote(Item).str());
    }
    break;
  case Meaning::Standard:
    Result.Standard = Value;
    break;
  case Meaning::SourceLanguage:
    if (auto Named = languageNamed(Value); Named || Value == "none")
      Result.Spoken = Named;
    break;
  case Meaning::Architecture:
    Result.Architecture =
        std::max(Result.Architecture, newestArchitecture(Value));
    break;
  case Meaning::DefaultStream:
    if (Value == "per-thread")
      readSwitch("-fgpu-default-stream=per-thread");
    break;
  case Meaning::Relocatable:
    if (Value == "true")
      readSwitch("-fgpu-rdc");
    break;
  case Meaning::CudaPath:
    Result.CudaPath = absolutePath(Value, Directory);
    break;
  case Meaning::Output:
    Result.Output = Value;
    break;
  case Meaning::HostValue:
    Result.Host.push_back(("--" + Matched.Name.ltrim('-') + "=" + Value).str());
    break;
  case Meaning::HostPath:
    Result.Host.push_back(
        (Matched.Name + "=" + absolutePath(Value, Directory)).str());
    break;
  default:
    break;
  }
}

Error Reader::readFile(StringRef Name, Syntax Written, unsigned Depth) {
  constexpr unsigned MaxFiles = 64;
  std::string Path = absolutePath(unquote(Name), Directory);
  if (++FilesRead > MaxFiles)
    return llvm::createStringError("options files include each other: '" +
                                   Path + "'");
  auto Found = Files.status(Path);
  if (!Found || !Found->isRegularFile())
    return llvm::createStringError("there is no options file '" + Path + "'");
  auto Text = Files.getBufferForFile(Path);
  if (!Text)
    return llvm::createFileError(Path, Text.getError());
  return read(splitWords((*Text)->getBuffer()), Written, Depth + 1);
}

/// Also gives the value, when it is part of Argument.
static const Option *findOption(StringRef Argument,
                                std::optional<StringRef> &Value) {
  for (const Option &Candidate : Options) {
    StringRef Rest = Argument;
    if (!Rest.consume_front(Candidate.Name))
      continue;
    if (Rest.empty())
      return &Candidate;
    if (Rest.consume_front("=") || Candidate.Joins) {
      Value = Rest;
      return &Candidate;
    }
  }
  return nullptr;
}

Error Reader::read(ArrayRef<std::string> Arguments, Syntax Written,
                   unsigned Depth) {
  constexpr unsigned MaxDepth = 128;
  if (Depth > MaxDepth)
    return llvm::createStringError("the flags are nested too deeply");
  // A flag and its value may each have their own `-Xcompiler`.
  std::vector<std::string> ForHost;
  for (size_t At = 0; At < Arguments.size(); ++At) {
    StringRef Argument = Arguments[At];
    std::optional<StringRef> Value;
    const Option *Matched = findOption(Argument, Value);
    if (!Matched) {
      if (!Argument.consume_front("@"))
        readSwitch(Argument);
      else if (Error Failure = readFile(Argument, Written, Depth))
        return Failure;
      continue;
    }
    if (!Value && ++At == Arguments.size())
      return llvm::createStringError("the flag '" + Argument +
                                     "' needs a value");
    StringRef Given = Value ? *Value : StringRef(Arguments[At]);
    if (Matched->Means == Meaning::OptionsFile) {
      for (const std::string &Name : splitList(Given, Syntax::Nvcc))
        if (Error Failure = readFile(Name, Written, Depth))
          return Failure;
    } else if (Matched->Means == Meaning::HostOptions) {
      for (const std::string &Item : splitList(unquote(Given), Syntax::Nvcc))
        llvm::append_range(ForHost, splitWords(Item));
    } else if (Matched->Means == Meaning::HostWord) {
      ForHost.push_back(Given.str());
    } else {
      apply(*Matched, Given, Written);
    }
  }
  if (ForHost.empty())
    return Error::success();
  std::string OwnStandard = Result.Standard;
  Error Outcome = read(ForHost, Syntax::Clang, Depth + 1);
  if (!OwnStandard.empty())
    Result.Standard = OwnStandard;
  return Outcome;
}

llvm::Expected<Flags> readFlags(ArrayRef<FlagList> Lists,
                                llvm::vfs::FileSystem &Files) {
  Flags Result;
  for (const FlagList &List : Lists)
    if (Error Failure = Reader(List.Directory, Files, Result)
                            .read(List.Arguments, List.Written, 0))
      return Failure;
  return Result;
}

} // namespace memlint::compile
