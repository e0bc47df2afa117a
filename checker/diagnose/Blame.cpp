#include "diagnose/Blame.h"

#include "diagnose/Wording.h"
#include "diagnose/flow/Operands.h"

namespace memlint::diagnose {

using namespace analysis;

Blame blameValues(const ControlFlow &Flow, Point At,
                  llvm::ArrayRef<ir::Operand> Values, const Frame *Within) {
  Blame Found(At);
  std::vector<ir::Operand> Followed = Values.vec();
  for (; At.In != Within && At.In->Caller && At.caller().call();
       At = At.caller()) {
    const std::vector<ir::Argument> &Passed = At.caller().call()->Arguments;
    std::set<unsigned> Parameters = parametersBehind(Flow, At, Followed);
    Followed.clear();
    // Any argument of a library's function may hold the value.
    for (auto [Index, Each] : llvm::enumerate(Passed))
      if (At.function().IsLibrary || Parameters.contains(Index))
        Followed.push_back(Each.Value);
    if (Followed.empty())
      break;
    if (Point Call = At.caller();
        !Call.function().IsLibrary && Call != Found.Fault && Call.place())
      Found.Calls.insert(Found.Calls.begin(), Call);
  }
  return Found;
}

Blame blamePointer(const ControlFlow &Flow, Point At, const Pointer &Used,
                   Point Since) {
  llvm::SmallVector<ir::Operand, 2> Values{Used.Argument ? Used.Argument->Value
                                                         : At.Step->A};
  if (At.Step->Does == ir::Op::Copy)
    Values.push_back(At.Step->B);
  return blameValues(Flow, At, Values,
                     commonFrame(At.In, (Since ? Since : Used.Comes.At).In));
}

} // namespace memlint::diagnose
