// A map from numbers to plain values, as an array that the key indexes. Any
// other use of the map lets its contents escape.

#include "api/Library.h"
#include "frontend/LibraryModels.h"
#include "frontend/Types.h"

using namespace clang;

namespace memlint::frontend {

using ir::Operand;

bool lowerMapMethod(FunctionLowering &Lowering, const CXXMethodDecl &Method) {
  CodeBuilder &Code = Lowering.Code;
  QualType Key = classArgument(Method, 0);
  QualType Mapped = classArgument(Method, 1);
  if (Key.isNull() || Mapped.isNull() || !Key->isIntegralOrEnumerationType() ||
      !Mapped.isTrivialType(Lowering.Context))
    return false;
  std::string Name = Method.getNameAsString();
  Operand Result;
  if (isa<CXXConstructorDecl>(Method) && Method.getNumParams() == 0) {
    Operand Storage = Lowering.callWith(
        Lowering.Unit.intrinsic(api::intrinsic::NewHostStorage),
        Code.unknown());
    Code.storePointer(Lowering.thisPointer(), Storage);
  } else if (Name == "operator[]" || Name == "at") {
    Operand Storage = Code.loadPointer(Lowering.thisPointer());
    Result = Code.produce(ir::Op::Index, Storage,
                          Lowering.load(Lowering.parameter(0), Key),
                          Lowering.size(Mapped));
  } else if (!isa<CXXDestructorDecl>(Method)) {
    return false;
  }
  Code.emit(ir::Op::Return, Result);
  return true;
}

} // namespace memlint::frontend
