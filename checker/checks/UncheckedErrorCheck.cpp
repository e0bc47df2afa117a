#include "checks/Factories.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Regex.h"

namespace memlint::checks {
namespace {

using namespace analysis;
using Outcome = StatusEvent::Outcome;

class UncheckedError : public Check {
public:
  using Check::Check;

private:
  void statusEnded(const StatusEvent &Status) override {
    Point At = Status.At;
    if (Status.Is == Outcome::Read) {
      Read.insert({At.In, At.Step});
      return;
    }
    if (Status.Is == Outcome::NeverRead) {
      Unread.try_emplace({At.In, At.Step}, Status.LostAt);
      return;
    }
    if (!Reported.insert(At.Step).second)
      return;
    std::string Subject = "the status of " + Words.callee(At);
    if (Status.Is == Outcome::Discarded)
      report(At, Subject + " is discarded", {},
             mayFail(At) ? Fix() : Edits.check(At));
    else if (Status.Is == Outcome::InAssert)
      report(At,
             "the call to " + Words.callee(At) +
                 " is inside assert, and vanishes when NDEBUG is defined",
             {}, replaceAssert(At));
    else
      report(At, Subject + " is overwritten before it is read",
             Words.history(At, {}, Status.LostAt, "overwritten here"),
             checkVariable(At));
  }

  /// Ending the process would change what a program that expects failure does.
  bool mayFail(Point At) const {
    const LinkedFunction *Callee =
        Context.Linked.callee(*At.In->Function, *At.call());
    if (!Callee || !Callee->Api)
      return false;
    // Asking for a second GPU, unchecked, falls back to the first.
    const std::vector<ir::Argument> &Arguments = At.call()->Arguments;
    bool NamesOtherDevice =
        Callee->Api->Does == api::Effect::SelectDevice && !Arguments.empty() &&
        Arguments[0].Value.Is == ir::Operand::Kind::Constant &&
        Arguments[0].Value.Number != 0;
    return Callee->Api->IsQuery || NamesOtherDevice;
  }

  llvm::StringRef textAround(Point At, StatementRef Whole,
                             bool IsBefore) const {
    const ir::Site &Call = At.Step->Where;
    return Words.text(
        At.place({Call.File, IsBefore ? Whole->Where.Begin : Call.End,
                  IsBefore ? Call.Begin : Whole->Where.End, Call.Exact}));
  }

  Fix replaceAssert(Point At) const {
    static const llvm::Regex Opening(
        R"(^assert *\([[:space:]]*((cudaSuccess|CUDA_SUCCESS) *== *|! *)?$)");
    static const llvm::Regex Closing(
        R"(^([[:space:]]*==[[:space:]]*(cudaSuccess|CUDA_SUCCESS))?[[:space:]]*\) *;$)");
    StatementRef Whole = statementAt(At);
    llvm::SmallVector<llvm::StringRef> Before;
    llvm::SmallVector<llvm::StringRef> After;
    if (!Whole || !Opening.match(textAround(At, Whole, true), &Before) ||
        !Closing.match(textAround(At, Whole, false), &After) ||
        Before[1].empty() == After[1].empty())
      return {};
    return Edits.replace(Whole,
                         Edits.checked(*At.In->Function, Words.text(At.place()),
                                       At.call()->ReturnsDriverStatus));
  }

  /// For `status = call();`, checks the variable right away.
  Fix checkVariable(Point At) const {
    static const llvm::Regex Assignment(
        R"(^([A-Za-z_][A-Za-z0-9_]* +)*([A-Za-z_][A-Za-z0-9_]*) *=[[:space:]]*$)");
    StatementRef Whole = statementAt(At);
    llvm::SmallVector<llvm::StringRef> Parts;
    if (!Whole || mayFail(At) ||
        !Assignment.match(textAround(At, Whole, true), &Parts) ||
        textAround(At, Whole, false).trim() != ";" ||
        (!Parts[1].empty() && !Whole->IsInBlock) ||
        llvm::none_of(At.function().Locals, [&](const ir::Local &Each) {
          return Each.Name == Parts[2] && Each.IsStatus;
        }))
      return {};
    return Edits.insertAfter(Whole,
                             Edits.checked(*At.In->Function, Parts[2],
                                           At.call()->ReturnsDriverStatus));
  }

  // A status that some path reads is only left behind by an early exit.
  void finish() override {
    for (const auto &[Key, LostAt] : Unread) {
      Point At{Key.first, Key.second};
      if (!Read.contains(Key) && Reported.insert(At.Step).second)
        report(At, "the status of " + Words.callee(At) + " is never read",
               Words.history(At, {}, LostAt, "it is gone after this"),
               checkVariable(At));
    }
  }

  using CallKey = std::pair<const Frame *, const ir::Instruction *>;
  llvm::DenseSet<CallKey> Read;
  llvm::MapVector<CallKey, Point> Unread;
  llvm::DenseSet<const ir::Instruction *> Reported;
};

} // namespace

std::unique_ptr<Check> createUncheckedError(const CheckContext &Context) {
  return std::make_unique<UncheckedError>(Context);
}

} // namespace memlint::checks
