#include "compile/parse/ErrorLog.h"

#include "compile/project/Paths.h"

#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallString.h"

namespace diag = clang::diag;

namespace memlint::compile {

/// Clang objects to these where nvcc does not, and keeps the code all the same.
static bool isHarmless(unsigned Diagnostic) {
  switch (Diagnostic) {
  case diag::err_dynamic_var_init:
  case diag::err_member_extra_qualification:
  case diag::err_shared_var_init:
    return true;
  default:
    return false;
  }
}

/// Other notes point at sound code, such as the candidates for a call.
static bool leadsToError(unsigned Note) {
  switch (Note) {
  case diag::note_function_template_spec_here:
  case diag::note_template_member_function_here:
  case diag::note_template_class_instantiation_here:
  case diag::note_template_member_class_here:
  case diag::note_template_static_data_member_def_here:
  case diag::note_template_variable_def_here:
  case diag::note_template_nsdmi_here:
  case diag::note_default_function_arg_instantiation_here:
  case diag::note_member_synthesized_at:
  case diag::note_lambda_substitution_here:
    return true;
  default:
    return false;
  }
}

static std::string remedyFor(const clang::Diagnostic &Info) {
  switch (Info.getID()) {
  case diag::err_pp_hash_error:
    return "pass the -D flags of the build after '--', or use -p";
  case diag::err_undeclared_var_use:
  case diag::err_unknown_typename:
    return "if the build defines or includes it, pass its -D or -include flag "
           "after '--', or use -p";
  default:
    return "";
  }
}

void ErrorLog::add(const clang::SourceManager *Sources,
                   clang::SourceLocation Where, std::string Cause,
                   std::string Remedy) {
  bool HasPlace = Sources && Where.isValid();
  if (HasPlace) {
    Places.push_back(Where);
    HasLibraryErrors |= Sources->isInSystemHeader(Where);
  }
  if (Count++ > 0)
    return;
  First = {.Cause = std::move(Cause), .Remedy = std::move(Remedy)};
  if (!HasPlace)
    return;
  clang::SourceLocation InFile = Sources->getFileLoc(Where);
  if (llvm::StringRef Path = Sources->getFilename(InFile); !Path.empty()) {
    First.Path = canonicalPath(Path);
    First.Line = Sources->getSpellingLineNumber(InFile);
    First.Column = Sources->getSpellingColumnNumber(InFile);
  }
}

void ErrorLog::noteTargetClash(const clang::Diagnostic &Info) {
  bool LacksTarget = std::exchange(NoteLacksDeviceTarget, false) &&
                     Info.getID() == diag::note_previous_declaration;
  if (Info.getID() == diag::err_cuda_ovl_target) {
    auto Target = [&](unsigned Argument) {
      return static_cast<clang::CUDAFunctionTarget>(Info.getRawArg(Argument));
    };
    using enum clang::CUDAFunctionTarget;
    LacksTarget = Target(0) == Host && Target(2) == HostDevice;
    NoteLacksDeviceTarget = Target(0) == HostDevice && Target(2) == Host;
  }
  if (LacksTarget)
    LackDeviceTarget.insert(
        stablePlace(Info.getSourceManager(), Info.getLocation()));
}

void ErrorLog::HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                                const clang::Diagnostic &Info) {
  noteTargetClash(Info);
  if (ToleratesWrongSide && Info.getID() == diag::err_ref_bad_target) {
    Places.push_back(Info.getLocation());
    FollowsError = false;
    return;
  }
  if (Level == clang::DiagnosticsEngine::Note) {
    if (FollowsError && leadsToError(Info.getID()) &&
        Info.getLocation().isValid())
      Places.push_back(Info.getLocation());
    return;
  }
  FollowsError =
      Level >= clang::DiagnosticsEngine::Error && !isHarmless(Info.getID());
  if (!FollowsError)
    return;
  IsFatal |= Level == clang::DiagnosticsEngine::Fatal;
  llvm::SmallString<128> Message;
  if (Count == 0)
    Info.FormatDiagnostic(Message);
  add(Info.hasSourceManager() ? &Info.getSourceManager() : nullptr,
      Info.getLocation(), std::string(Message), remedyFor(Info));
}

} // namespace memlint::compile
