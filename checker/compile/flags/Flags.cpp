#include "compile/flags/Flags.h"

#include "compile/flags/Words.h"
#include "compile/project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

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
  HostCompiler,
  Output,
  OptionsFile,
  /// A list of flags for the host compiler.
  HostOptions,
  /// A list of flags for the preprocessor.
  PreprocessorOptions,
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
    {"-ccbin", Meaning::HostCompiler},
    {"--compiler-bindir", Meaning::HostCompiler},
    {"-o", Meaning::Output},
    {"--output-file", Meaning::Output},
    {"-optf", Meaning::OptionsFile},
    {"--options-file", Meaning::OptionsFile},
    {"-Xcompiler", Meaning::HostOptions},
    {"--compiler-options", Meaning::HostOptions},
    {"-Wp,", Meaning::PreprocessorOptions, true},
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
  Reader(const FlagList &List, llvm::vfs::FileSystem &Files, Flags &Result,
         FlagNotes &Notes)
      : List(List), Files(Files), Result(Result), Notes(Notes) {}

  Error readAll();

private:
  Error read(ArrayRef<std::string> Arguments, Syntax Written, unsigned Depth);
  std::string locate(StringRef Path) const;
  void readSwitch(StringRef Argument);
  void apply(const Option &Matched, StringRef Value, Syntax Written);
  void addDirectories(std::vector<std::string> &Folders, StringRef Value,
                      Syntax Written);
  Error readFile(StringRef Name, Syntax Written, unsigned Depth);
  Error readForHost(ArrayRef<std::string> Arguments, unsigned Depth);

  const FlagList &List;
  llvm::vfs::FileSystem &Files;
  Flags &Result;
  FlagNotes &Notes;
  /// What `-Xcompiler` has given.
  std::vector<std::string> HostOptions;
  unsigned FilesRead = 0;
};

} // namespace

std::string Relocation::apply(StringRef Path) const {
  return isWithin(Path, From) ? To + Path.substr(From.size()).str()
                              : Path.str();
}

std::string Reader::locate(StringRef Path) const {
  return absolutePath(List.Moved.apply(unquote(Path)), List.Directory);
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

/// The `code=` of `-gencode` only says what to assemble the result for.
static void addArchitectures(StringRef Value, std::set<unsigned> &Numbers) {
  if (size_t Start = Value.find("arch="); Start != StringRef::npos)
    Value = Value.substr(Start).split(',').first;
  for (StringRef Piece : llvm::drop_begin(llvm::split(Value, '_')))
    if (unsigned Number = 0; !Piece.consumeInteger(10, Number))
      Numbers.insert(Number);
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

/// These switches are not passed on, so their macros are set by hand.
static void notePredefined(StringRef Switch, PredefinedMacros &Macros) {
  auto Set = [&](bool IsDefined, std::initializer_list<const char *> Names) {
    for (const char *Name : Names)
      Macros[Name].assign(IsDefined, 1);
  };
  auto Restore = [&](std::initializer_list<const char *> Names) {
    for (const char *Name : Names)
      Macros.erase(Name);
  };
  if (Switch == "-fno-exceptions" || Switch == "-noeh" ||
      Switch == "--no-exceptions")
    Set(false, {"__cpp_exceptions", "__EXCEPTIONS"});
  else if (Switch == "-fexceptions")
    Restore({"__cpp_exceptions", "__EXCEPTIONS"});
  else if (Switch == "-fno-rtti")
    Set(false, {"__cpp_rtti", "__GXX_RTTI"});
  else if (Switch == "-frtti")
    Restore({"__cpp_rtti", "__GXX_RTTI"});
  else if (Switch.starts_with("-O"))
    Set(Switch != "-O0", {"__OPTIMIZE__"});
  else if (Switch.starts_with("-fsanitize=") && Switch.contains("address"))
    Set(true, {"__SANITIZE_ADDRESS__"});
  if (Switch == "-ffast-math" || Switch == "-Ofast")
    Set(true, {"__FAST_MATH__"});
}

void Reader::readSwitch(StringRef Argument) {
  notePredefined(Argument, Result.Predefined);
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
          .Cases({"-G", "-device-debug"}, "-D__CUDACC_DEBUG__")
          .Cases({"-ewp", "-extensible-whole-program"}, "-D__CUDACC_EWP__")
          // Without `-fopenmp` itself, parallel loops stay plain statements.
          .Case("-fopenmp", "-D_OPENMP=201511")
          .Default("");
  if (!Macro.empty())
    Result.Macros.push_back(Macro.str());
  if (Argument == "-fgpu-default-stream=per-thread")
    Result.Macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
}

void Reader::addDirectories(std::vector<std::string> &Folders, StringRef Value,
                            Syntax Written) {
  if (Written == Syntax::Either && Value.contains(',') &&
      Files.exists(locate(Value)))
    Written = Syntax::Clang;
  for (const std::string &Item : splitList(Value, Written)) {
    Folders.push_back(locate(Item));
    Notes.Spellings.emplace_back(Folders.back(), unquote(Item));
  }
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
      std::string Path = locate(Item);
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
    return addArchitectures(Value, Result.Architectures);
  case Meaning::DefaultStream:
    if (Value == "per-thread")
      readSwitch("-fgpu-default-stream=per-thread");
    break;
  case Meaning::Relocatable:
    if (Value == "true")
      readSwitch("-fgpu-rdc");
    break;
  case Meaning::CudaPath:
    Result.CudaPath = locate(Value);
    break;
  case Meaning::HostCompiler:
    Result.HostCompiler = Value;
    break;
  case Meaning::Output:
    Result.Output = Value;
    break;
  case Meaning::HostValue:
    Result.Host.push_back(("--" + Matched.Name.ltrim('-') + "=" + Value).str());
    break;
  case Meaning::HostPath:
    Result.Host.push_back((Matched.Name + "=" + locate(Value)).str());
    break;
  default:
    break;
  }
}

Error Reader::readFile(StringRef Name, Syntax Written, unsigned Depth) {
  constexpr unsigned MaxFiles = 64;
  std::string Path = locate(Name);
  if (++FilesRead > MaxFiles)
    return llvm::createStringError("options files include each other: '" +
                                   Path + "'");
  auto Found = Files.status(Path);
  if (!Found && List.MayLackFiles) {
    Notes.MissingFiles.push_back(Path);
    return Error::success();
  }
  if (!Found || !Found->isRegularFile())
    return llvm::createStringError("there is no options file '" + Path + "'");
  auto Text = Files.getBufferForFile(Path);
  if (!Text)
    return llvm::createFileError(Path, Text.getError());
  auto Split = Written == Syntax::Nvcc ? splitOptionsFile : splitWords;
  return read(Split((*Text)->getBuffer()), Written, Depth + 1);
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
  // A flag and its value may each have their own `-Xclang`.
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
        if (Error Failure = readFile(Name, Syntax::Nvcc, Depth))
          return Failure;
    } else if (Matched->Means == Meaning::HostOptions) {
      llvm::append_range(HostOptions, splitHostOptions(Given, Written));
    } else if (Matched->Means == Meaning::PreprocessorOptions) {
      llvm::append_range(ForHost, splitHostOptions(Given, Written));
    } else if (Matched->Means == Meaning::HostWord) {
      ForHost.push_back(Given.str());
    } else {
      apply(*Matched, Given, Written);
    }
  }
  return readForHost(ForHost, Depth);
}

Error Reader::readForHost(ArrayRef<std::string> Arguments, unsigned Depth) {
  if (Arguments.empty())
    return Error::success();
  std::string OwnStandard = Result.Standard;
  Error Outcome = read(Arguments, Syntax::Clang, Depth + 1);
  if (!OwnStandard.empty())
    Result.Standard = OwnStandard;
  return Outcome;
}

Error Reader::readAll() {
  const std::array Ordered = {&Result.Macros, &Result.IncludeDirectories,
                              &Result.SystemDirectories,
                              &Result.ForcedIncludes};
  auto Sizes = [&] {
    return llvm::map_to_vector(Ordered,
                               [](auto *Values) { return Values->size(); });
  };
  auto Starts = Sizes();
  if (Error Failure = read(List.Arguments, List.Written, 0))
    return Failure;
  auto Ends = Sizes();
  if (Error Failure = readForHost(std::exchange(HostOptions, {}), 0))
    return Failure;
  // nvcc puts the host compiler's options before its own.
  for (auto [Values, Start, End] : llvm::zip(Ordered, Starts, Ends))
    std::rotate(Values->begin() + Start, Values->begin() + End, Values->end());
  return Error::success();
}

llvm::Expected<Flags> readFlags(ArrayRef<FlagList> Lists,
                                llvm::vfs::FileSystem &Files,
                                FlagNotes *Notes) {
  Flags Result;
  FlagNotes Unwanted;
  for (const FlagList &List : Lists)
    if (Error Failure =
            Reader(List, Files, Result, Notes ? *Notes : Unwanted).readAll())
      return Failure;
  return Result;
}

std::vector<std::string> takeFileNames(std::vector<std::string> &Arguments) {
  std::vector<std::string> Names;
  std::vector<std::string> Others;
  bool IsValue = false;
  for (std::string &Word : Arguments) {
    bool IsName = !IsValue && !Word.starts_with('-') &&
                  !Word.starts_with('@') && isCode(Word);
    std::optional<StringRef> Joined;
    IsValue = !IsValue && findOption(Word, Joined) && !Joined;
    (IsName ? Names : Others).push_back(std::move(Word));
  }
  Arguments = std::move(Others);
  return Names;
}

} // namespace memlint::compile
