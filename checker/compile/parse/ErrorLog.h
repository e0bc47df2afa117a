// Collects the compiler's errors: where they are, and what the first one says.

#ifndef MEMLINT_COMPILE_PARSE_ERRORLOG_H
#define MEMLINT_COMPILE_PARSE_ERRORLOG_H

#include "compile/Compile.h"
#include "compile/parse/SharedTargets.h"

#include "clang/Basic/Diagnostic.h"

namespace memlint::compile {

class ErrorLog : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Records an error that Clang was kept from reporting.
  void add(const clang::SourceManager *Sources, clang::SourceLocation Where,
           std::string Cause, std::string Remedy);

  /// Each error, and the instantiations that led to it.
  std::vector<clang::SourceLocation> Places;
  Problem First;
  unsigned Count = 0;
  bool HasLibraryErrors = false;
  /// Clang has stopped reporting, and stopped instantiating templates.
  bool IsFatal = false;
  /// The host declarations of functions that are also `__host__ __device__`.
  std::set<StablePlace> LackDeviceTarget;
  /// nvcc only warns when code for both sides calls a host function.
  bool ToleratesWrongSide = false;

private:
  void noteTargetClash(const clang::Diagnostic &Info);

  bool FollowsError = false;
  bool NoteLacksDeviceTarget = false;
};

} // namespace memlint::compile

#endif
