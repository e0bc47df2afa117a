// std::shared_ptr, as a pointer and a control block. The block holds the count
// of owners, a function that disposes of the object, the object's address and
// the deleter.

#include "api/Library.h"
#include "frontend/LibraryModels.h"
#include "frontend/Types.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace memlint::frontend {

using ir::Arithmetic;
using ir::Op;
using ir::Operand;

static constexpr int64_t BlockOffset = 8;
static constexpr int64_t HandleSize = 16;
static constexpr int64_t DisposeOffset = 8;
static constexpr int64_t ObjectOffset = 16;
static constexpr int64_t DeleterOffset = 24;

/// Dispose gets the object's address and the deleter's.
static Operand
adopt(FunctionLowering &Lowering, Operand Handle, Operand Object,
      llvm::function_ref<void(FunctionLowering &, Operand, Operand)> Dispose) {
  CodeBuilder &Code = Lowering.Code;
  Operand Thunk = Lowering.Unit.thunk([&](FunctionLowering &Inner) {
    Operand Block = Inner.Code.loadPointer(Operand::local(0));
    Operand Owned =
        Inner.Code.loadPointer(Inner.Code.offset(Block, ObjectOffset));
    Dispose(Inner, Owned, Inner.Code.offset(Block, DeleterOffset));
  });
  Operand Block = Lowering.callWith(
      Lowering.Unit.intrinsic(api::intrinsic::NewHostStorage), Code.unknown());
  Code.storeWord(Block, Operand::constant(1));
  Code.storePointer(Code.offset(Block, DisposeOffset), Thunk);
  Code.storePointer(Code.offset(Block, ObjectOffset), Object);
  Code.storePointer(Handle, Object);
  Code.storePointer(Code.offset(Handle, BlockOffset), Block);
  return Block;
}

static void addOwners(FunctionLowering &Lowering, Operand Handle,
                      int64_t Change) {
  CodeBuilder &Code = Lowering.Code;
  Operand Block = Code.loadPointer(Code.offset(Handle, BlockOffset));
  Code.when(Block, [&] {
    Operand Owners = Code.compute(Arithmetic::Add, Code.loadWord(Block),
                                  Operand::constant(Change));
    Code.storeWord(Block, Owners);
    if (Change < 0)
      Code.when(
          Code.compute(Arithmetic::Equal, Owners, Operand::constant(0)), [&] {
            Lowering.callWith(
                Code.loadPointer(Code.offset(Block, DisposeOffset)), Block);
          });
  });
}

/// Builds at Handle what the method's parameters describe.
static bool acquire(FunctionLowering &Lowering, const CXXMethodDecl &Method,
                    Operand Handle) {
  CodeBuilder &Code = Lowering.Code;
  unsigned Arity = Method.getNumParams();
  if (Arity == 0 || (Arity == 1 && parameterType(Method, 0)->isNullPtrType())) {
    Code.emit(Op::Zero, Handle, {}, HandleSize);
    return true;
  }
  QualType First = parameterType(Method, 0);
  if (const CXXRecordDecl *Class = First->getAsCXXRecordDecl()) {
    if (Arity != 1 ||
        api::modelOf(plainName(*Class)) != api::Model::SharedPointer)
      return false;
    Code.emit(Op::Copy, Handle, Lowering.parameter(0), HandleSize);
    if (Method.getParamDecl(0)->getType()->isRValueReferenceType())
      Code.emit(Op::Zero, Lowering.parameter(0), {}, HandleSize);
    else
      addOwners(Lowering, Handle, 1);
    return true;
  }
  if (!First->isPointerType() || Arity > 2)
    return false;
  if (Arity == 1) {
    adopt(Lowering, Handle, Lowering.parameter(0),
          [&](FunctionLowering &Inner, Operand Object, Operand) {
            Inner.deleteObject(Object, First->getPointeeType(),
                               classArgument(Method, 0)->isArrayType(),
                               nullptr);
          });
    return true;
  }

  QualType Deleter = parameterType(Method, 1);
  const CXXRecordDecl *Class = Deleter->getAsCXXRecordDecl();
  const CXXMethodDecl *Operator = Class ? callOperator(*Class, 1) : nullptr;
  if (Class &&
      (!Operator || !Deleter.isTriviallyCopyableType(Lowering.Context) ||
       Operator->getParamDecl(0)->getType()->isReferenceType()))
    return false;
  Operand Block = adopt(
      Lowering, Handle, Lowering.parameter(0),
      [&](FunctionLowering &Inner, Operand Object, Operand Stored) {
        if (Operator)
          Inner.callWith(Inner.Unit.function(*Operator), {Stored, Object});
        else
          Inner.callWith(Inner.Code.loadPointer(Stored), Object);
      });
  Operand Stored = Code.offset(Block, DeleterOffset);
  if (Operator)
    Code.emit(Op::Copy, Stored, Lowering.parameter(1), Lowering.size(Deleter));
  else
    Code.storePointer(Stored, Lowering.parameter(1));
  return true;
}

bool lowerSharedPointerMethod(FunctionLowering &Lowering,
                              const CXXMethodDecl &Method) {
  CodeBuilder &Code = Lowering.Code;
  QualType Element = classArgument(Method, 0);
  if (Element.isNull())
    return false;
  std::string Name = Method.getNameAsString();
  Operand This = Lowering.thisPointer();
  Operand Result = This;
  if (isa<CXXConstructorDecl>(Method)) {
    if (!acquire(Lowering, Method, This))
      return false;
  } else if (isa<CXXDestructorDecl>(Method)) {
    addOwners(Lowering, This, -1);
  } else if (Name == "reset" || Name == "operator=") {
    Operand Next = Code.newLocal();
    if (!acquire(Lowering, Method, Next))
      return false;
    addOwners(Lowering, This, -1);
    Code.emit(Op::Copy, This, Next, HandleSize);
  } else if (Name == "get" || Name == "operator->" || Name == "operator*") {
    Result = Code.loadPointer(This);
  } else if (Name == "operator[]") {
    Operand Object = Code.loadPointer(This);
    Result = Code.produce(
        Op::Index, Object, Lowering.parameter(0),
        Lowering.size(Lowering.Context.getBaseElementType(Element)));
  } else if (isa<CXXConversionDecl>(Method)) {
    Result = Code.compute(Arithmetic::NotEqual, Code.loadPointer(This),
                          Operand::constant(0));
  } else {
    return false;
  }
  Code.emit(Op::Return, Result);
  return true;
}

bool lowerMakeShared(FunctionLowering &Lowering, const FunctionDecl &Function) {
  const TemplateArgumentList *Arguments =
      Function.getTemplateSpecializationArgs();
  QualType Type =
      Arguments && Arguments->get(0).getKind() == TemplateArgument::Type
          ? Arguments->get(0).getAsType()
          : QualType();
  if (Type.isNull() || Type->isArrayType())
    return false;
  Operand Object =
      Lowering.callWith(Lowering.Unit.intrinsic(api::intrinsic::NewHostStorage),
                        Operand::constant(Lowering.size(Type)));
  constructFromParameters(Lowering, Function, Type, Object);
  adopt(Lowering, Lowering.resultAddress(), Object,
        [&](FunctionLowering &Inner, Operand Owned, Operand) {
          Inner.destroy(Owned, Type);
          Inner.callWith(Inner.Unit.intrinsic(api::intrinsic::ReleaseStorage),
                         Owned);
        });
  Lowering.Code.emit(Op::Return);
  return true;
}

} // namespace memlint::frontend
