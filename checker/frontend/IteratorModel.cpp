// The iterators of deques and lists, as the address of an element.

#include "api/Library.h"
#include "frontend/LibraryModels.h"
#include "frontend/Types.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace memlint::frontend {

using ir::Operand;

static bool isIterator(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && api::modelOf(plainName(*Class)) == api::Model::Iterator;
}

bool lowerIterator(FunctionLowering &Lowering, const FunctionDecl &Function) {
  CodeBuilder &Code = Lowering.Code;
  OverloadedOperatorKind Operator = Function.getOverloadedOperator();
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  unsigned Arity = Function.getNumParams();
  bool TakesIterator =
      Arity != 0 && isIterator(parameterType(Function, Arity - 1));
  Operand Result;
  if ((Operator == OO_EqualEqual || Operator == OO_ExclaimEqual) &&
      TakesIterator) {
    Operand Left = Code.loadPointer(Method ? Lowering.thisPointer()
                                           : Lowering.parameter(0));
    Operand Right = Code.loadPointer(Lowering.parameter(Arity - 1));
    Result = Code.compute(Operator == OO_EqualEqual ? ir::Arithmetic::Equal
                                                    : ir::Arithmetic::NotEqual,
                          Left, Right);
  } else if (isa<CXXConstructorDecl>(Function) && Arity == 1 && TakesIterator) {
    Operand Position = Code.loadPointer(Lowering.parameter(0));
    Code.storePointer(Lowering.thisPointer(), Position);
  } else if (Method && (Operator == OO_Star || Operator == OO_Arrow)) {
    Result = Code.loadPointer(Lowering.thisPointer());
  } else if (Method && Operator == OO_PlusPlus) {
    Result = Lowering.thisPointer();
    Operand Position = Code.loadPointer(Result);
    Code.storePointer(
        Result, Code.produce(ir::Op::Index, Position, Operand::constant(1),
                             Lowering.size(classArgument(*Method, 0))));
    if (Arity != 0)
      Code.storePointer(Lowering.resultAddress(), Position);
  } else {
    return false;
  }
  Code.emit(ir::Op::Return, Result);
  return true;
}

} // namespace memlint::frontend
