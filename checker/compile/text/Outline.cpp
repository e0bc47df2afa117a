#include "compile/text/Outline.h"

#include "compile/text/Masking.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace memlint::compile {

static bool isCudaHeader(StringRef Name) {
  static constexpr StringRef Prefixes[] = {
      "cuda.h", "cuda_runtime", "cuda/",    "cublas",   "cudnn",
      "cufft",  "curand",       "cusolver", "cusparse", "cub/",
      "nccl",   "npp",          "nvjpeg.h", "thrust/"};
  return llvm::any_of(
      Prefixes, [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

static bool isCudaName(StringRef Word) {
  if (Word.consume_front("cuda"))
    return !Word.empty() && llvm::isUpper(Word.front());
  return Word.starts_with("cuMem") || Word == "CUdeviceptr";
}

/// Whether Rest is a parameter list, then a body or member initializers.
static bool startsDefinition(StringRef Rest) {
  constexpr size_t LongestSignature = 4096;
  if (!Rest.starts_with('('))
    return false;
  Rest = Rest.take_front(LongestSignature);
  for (int Depth = 0; !Rest.empty();) {
    Depth += (Rest.front() == '(') - (Rest.front() == ')');
    Rest = Rest.drop_front();
    if (Depth == 0)
      break;
  }
  Rest = Rest.drop_while([](char Character) {
    return llvm::isSpace(Character) || isWordCharacter(Character);
  });
  return Rest.starts_with('{') || Rest.starts_with("->") ||
         (Rest.starts_with(':') && !Rest.starts_with("::"));
}

static void readIncludes(StringRef Source, StringRef Masked, Outline &Result) {
  bool IsLeading = true;
  Masked.consume_front("\xef\xbb\xbf");
  const char *End = Masked.end();
  while (!(Masked = Masked.ltrim()).empty()) {
    StringRef Line = Masked.take_until(
        [](char Character) { return Character == '\n' || Character == '\r'; });
    Masked = Masked.drop_front(Line.size());
    bool IsDirective = Line.consume_front("#");
    Line = Line.ltrim();
    if (IsDirective && Line.consume_front("include")) {
      Line = Line.ltrim();
      // Masking blanked a quoted name, so read it from the source.
      StringRef Spelled =
          Source.take_back(End - Line.begin()).take_front(Line.size());
      bool IsAngled = Spelled.consume_front("<");
      if (IsAngled || Spelled.consume_front("\"")) {
        StringRef Name = Spelled.split(IsAngled ? '>' : '"').first;
        Result.Includes.push_back({Name.str(), IsAngled});
        Result.UsesCuda |= isCudaHeader(Name);
        Result.LeadingIncludes += IsLeading;
        continue;
      }
    }
    IsLeading = false;
  }
}

Outline outlineOf(StringRef Source) {
  Outline Result;
  std::string Masked = maskCommentsAndLiterals(Source);
  readIncludes(Source, Masked, Result);
  forEachWord(Masked, [&](StringRef Word) {
    if (isCudaName(Word))
      Result.UsesCuda = true;
    else if (Word == "__global__" || Word == "threadIdx")
      Result.UsesCuda = Result.HasDeviceCode = true;
    else if (Word == "__constant__")
      Result.HasConstantMemory = true;
    else if (Word == "__CUDA_ARCH__")
      Result.TestsArchitecture = true;
    else if (Word == "main")
      Result.DefinesMain |= startsDefinition(textAfter(Masked, Word));
    else if (Word == "texture" || Word == "surface")
      Result.HasTextureReferences |= textAfter(Masked, Word).starts_with('<');
    else if (Word == "concept" || Word == "consteval" || Word == "requires")
      Result.UsesCxx20 = true;
  });
  static constexpr StringRef Cxx20Headers[] = {
      "barrier", "bit",    "compare",   "concepts",        "format", "latch",
      "numbers", "ranges", "semaphore", "source_location", "span"};
  for (const Include &Each : Result.Includes)
    Result.UsesCxx20 |= llvm::is_contained(Cxx20Headers, Each.Name);
  return Result;
}

NameUses namesIn(StringRef Source) {
  NameUses Result;
  std::string Masked = maskCommentsAndLiterals(Source);
  forEachWord(Masked, [&](StringRef Word) {
    Result.Mentioned.insert(Word);
    if (startsDefinition(textAfter(Masked, Word)))
      Result.Defined.insert(Word);
  });
  return Result;
}

} // namespace memlint::compile
