// Vectors, deques and lists, as a pointer to storage and a count. Growing never
// moves the storage, so no pointer dangles because of it.

#include "api/Library.h"
#include "frontend/LibraryModels.h"
#include "frontend/Types.h"

using namespace clang;

namespace memlint::frontend {
namespace {

using ir::Arithmetic;
using ir::Op;
using ir::Operand;
namespace intrinsic = api::intrinsic;

constexpr int64_t CountOffset = 8;
constexpr int64_t HeaderSize = 16;

class VectorModel {
public:
  VectorModel(FunctionLowering &Lowering, const CXXMethodDecl &Method,
              QualType Element)
      : Lowering(Lowering), Code(Lowering.Code), Method(Method),
        Element(Element), Stride(Lowering.size(Element)),
        Arity(Method.getNumParams()), This(Lowering.thisPointer()) {
    QualType Allocator = classArgument(Method, 1);
    const CXXRecordDecl *Class =
        Allocator.isNull() ? nullptr : Allocator->getAsCXXRecordDecl();
    std::string Name = Class ? plainName(*Class) : "";
    IsHost = Name == "std::allocator";
    IsSequence =
        api::modelOf(plainName(*Method.getParent())) == api::Model::Sequence;
    IsDevice = Name == "thrust::device_allocator";
    if (Arity != 0 && Class &&
        parameterType(Method, Arity - 1)->getAsCXXRecordDecl() == Class)
      --Arity;
  }

  bool lower() {
    if (isa<CXXConstructorDecl>(Method)) {
      create(This);
      return Arity == 0 ? done() : assign();
    }
    if (isa<CXXDestructorDecl>(Method)) {
      destroyFrom(Operand::constant(0));
      if (!IsSequence)
        call(intrinsic::ReleaseStorage, data(This));
      return done();
    }
    std::string Name = Method.getNameAsString();
    return observe(Name) || change(Name);
  }

private:
  Operand call(StringRef Name, ArrayRef<Operand> Arguments) {
    return Lowering.callWith(Lowering.Unit.intrinsic(Name), Arguments);
  }
  Operand count(Operand Vector) {
    return Code.loadWord(Code.offset(Vector, CountOffset));
  }
  Operand plus(Operand Number, int64_t Step) {
    return Code.compute(Arithmetic::Add, Number, Operand::constant(Step));
  }
  Operand at(Operand Index) {
    return Code.produce(Op::Index, data(This), Index, Stride);
  }
  bool isPlain() const {
    return Element.isTriviallyCopyableType(Lowering.Context);
  }

  Operand data(Operand Vector) {
    Operand Storage = Code.loadPointer(Vector);
    if (Vector != This || (!IsHost && !IsDevice))
      return Storage;
    return call(IsHost ? intrinsic::IsHostStorage : intrinsic::IsDeviceStorage,
                Storage);
  }

  bool done(Operand Result = {}) {
    // Iterators and Thrust's pointers and references wrap one address.
    if (isAggregate(Method.getReturnType()))
      Code.storePointer(Lowering.resultAddress(),
                        Result ? Result : Code.unknown(true));
    Code.emit(Op::Return, Result ? Result : This);
    return true;
  }

  void create(Operand Vector) {
    llvm::StringLiteral Allocator =
        IsDevice ? intrinsic::NewDeviceStorage : intrinsic::NewStorage;
    Code.storePointer(Vector,
                      call(IsHost ? intrinsic::NewHostStorage : Allocator,
                           Operand::constant(0)));
    Code.storeWord(Code.offset(Vector, CountOffset), Operand::constant(0));
  }

  void setCount(Operand Count) {
    Code.storeWord(Code.offset(This, CountOffset), Count);
    Operand Size = Code.produce(Op::SizeOf, {}, {}, Stride);
    Code.last().Detail =
        static_cast<uint8_t>(classify(Lowering.Context, Element));
    Operand Bytes = Code.compute(Arithmetic::Multiply, Size, Count);
    call(intrinsic::ResizeStorage,
         {data(This), IsSequence ? Code.unknown() : Bytes});
  }

  void forEach(Operand From, Operand To,
               llvm::function_ref<void(Operand)> Body) {
    Code.countFrom(From, To, [&](Operand Index) { Body(at(Index)); });
  }

  void destroyFrom(Operand First) {
    if (Element.isDestructedType() && !IsDevice)
      forEach(First, count(This),
              [&](Operand Address) { Lowering.destroy(Address, Element); });
  }

  template <typename Predicate>
  const CXXMethodDecl *elementMethod(Predicate Matches) const {
    if (const CXXRecordDecl *Class = Element->getAsCXXRecordDecl())
      for (const CXXMethodDecl *Each : Class->methods())
        if (!Each->isDeleted() && Matches(*Each))
          return Each;
    return nullptr;
  }

  const CXXMethodDecl *elementConstructor(unsigned Parameters) const {
    return elementMethod([&](const CXXMethodDecl &Each) {
      const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Each);
      return Constructor && Constructor->getNumParams() == Parameters &&
             (Parameters == 0 || Constructor->isCopyConstructor());
    });
  }

  void copyElement(Operand To, Operand From) {
    const CXXMethodDecl *Constructor = elementConstructor(1);
    if (isPlain())
      Code.emit(Op::Copy, To, From, Stride);
    else if (Constructor)
      Lowering.callWith(Lowering.Unit.function(*Constructor), {To, From});
    else
      call(intrinsic::Escape, {To, From});
  }

  /// Resizes as `vector(n)`, `vector(n, value)` and `resize` do.
  bool resize() {
    Operand Old = count(This);
    Operand New = Lowering.parameter(0);
    if (!isa<CXXConstructorDecl>(Method) && Element.isDestructedType())
      Code.when(Code.compute(Arithmetic::Less, New, Old),
                [&] { destroyFrom(New); });
    setCount(New);
    bool HasValue = Arity == 2;
    const CXXMethodDecl *Default = elementConstructor(0);
    if (HasValue && !isAggregate(Element))
      call(intrinsic::FillStorage,
           {data(This), Lowering.load(Lowering.parameter(1), Element)});
    else if (HasValue && IsHost)
      forEach(Old, New, [&](Operand Address) {
        copyElement(Address, Lowering.parameter(1));
      });
    else if (IsHost && Default && !Default->isTrivial())
      forEach(Old, New, [&](Operand Address) {
        Lowering.callWith(Lowering.Unit.function(*Default), Address);
      });
    else if (HasValue ||
             (isAggregate(Element) && !Element.isTrivialType(Lowering.Context)))
      call(intrinsic::FillStorage, data(This));
    return done();
  }

  /// Gives an empty vector the contents that the parameters describe.
  bool assign() {
    QualType First = parameterType(Method, 0);
    if (First->isIntegerType())
      return Arity <= 2 && resize();
    if (Arity == 2 && Method.getParamDecl(0)->getType()->isPointerType() &&
        !isAggregate(Element)) {
      Operand Begin = Lowering.parameter(0);
      if (IsHost)
        call(intrinsic::ReadOnHost, Begin);
      Operand Bytes =
          Code.compute(Arithmetic::Subtract, Lowering.parameter(1), Begin);
      setCount(Code.compute(Arithmetic::Divide, Bytes,
                            Operand::constant(std::max<int64_t>(
                                1, Lowering.size(First->getPointeeType())))));
      call(intrinsic::FillStorage, data(This));
      return done();
    }
    const CXXRecordDecl *Class =
        Arity == 1 ? First->getAsCXXRecordDecl() : nullptr;
    std::string Name = Class ? plainName(*Class) : "";
    if (api::modelOf(Name) != api::Model::Vector &&
        Name != "std::initializer_list")
      return false;
    // An initializer list is a pointer and a count, too.
    Operand Source = Lowering.parameter(0);
    if (Class == Method.getParent() &&
        Method.getParamDecl(0)->getType()->isRValueReferenceType()) {
      call(intrinsic::ReleaseStorage, data(This));
      Code.emit(Op::Copy, This, Source, HeaderSize);
      create(Source);
      return done();
    }
    Operand Count = count(Source);
    setCount(Count);
    bool IsSameSpace = IsHost && (Class == Method.getParent() ||
                                  Name == "std::initializer_list");
    if (IsSameSpace && !Element->isFloatingType())
      Code.countFrom(Operand::constant(0), Count, [&](Operand Index) {
        Operand To = at(Index);
        copyElement(To, Code.produce(Op::Index, data(Source), Index, Stride));
      });
    else
      call(Element->isArithmeticType() ? intrinsic::FillStorage
                                       : intrinsic::Escape,
           {data(This), Element->isArithmeticType() ? Operand() : Source});
    return done();
  }

  bool erase() {
    const CXXMethodDecl *Move = elementMethod([](const CXXMethodDecl &Each) {
      return Each.isMoveAssignmentOperator();
    });
    if (!Move)
      Move = elementMethod([](const CXXMethodDecl &Each) {
        return Each.isCopyAssignmentOperator();
      });
    if (!Move && !isPlain())
      return false;
    Operand Position = Code.loadPointer(Lowering.parameter(0));
    Operand Bytes = Code.compute(Arithmetic::Subtract, Position, data(This));
    Operand Last = plus(count(This), -1);
    forEach(Code.compute(Arithmetic::Divide, Bytes, Operand::constant(Stride)),
            Last, [&](Operand Address) {
              Operand Next = Code.offset(Address, Stride);
              if (isPlain())
                Code.emit(Op::Copy, Address, Next, Stride);
              else
                Lowering.callWith(Lowering.Unit.function(*Move),
                                  {Address, Next});
            });
    popBack();
    return done(Position);
  }

  void popBack() {
    Operand Last = plus(count(This), -1);
    Operand Address = at(Last);
    Lowering.destroy(Address, Element);
    if (IsHost)
      Code.emit(Op::Zero, Address, {}, Stride);
    setCount(Last);
  }

  bool observe(StringRef Name) {
    if (Name == "size")
      return done(count(This));
    if (Name == "empty")
      return done(
          Code.compute(Arithmetic::Equal, count(This), Operand::constant(0)));
    if (Name == "capacity" || Name == "max_size" || Name == "shrink_to_fit")
      return done(Code.unknown());
    if (Name == "data" || Name == "begin" || Name == "cbegin" ||
        Name == "front")
      return done(data(This));
    if (Name == "end" || Name == "cend")
      return done(at(count(This)));
    if (Name == "back")
      return done(at(plus(count(This), -1)));
    return (Name == "operator[]" || Name == "at") &&
           done(at(Lowering.parameter(0)));
  }

  bool change(StringRef Name) {
    if (Name == "resize")
      return Arity <= 2 && resize();
    if (Name == "reserve") {
      call(intrinsic::ResizeStorage, {data(This), Code.unknown()});
      return done();
    }
    if (Name == "clear" || Name == "operator=" || Name == "assign") {
      destroyFrom(Operand::constant(0));
      if (IsHost && !Element->isArithmeticType())
        Code.emit(Op::Zero, data(This));
      setCount(Operand::constant(0));
      return Arity == 0 ? done() : assign();
    }
    if (Name == "swap") {
      Operand Saved = Code.newLocal();
      Code.emit(Op::Copy, Saved, This, HeaderSize);
      Code.emit(Op::Copy, This, Lowering.parameter(0), HeaderSize);
      Code.emit(Op::Copy, Lowering.parameter(0), Saved, HeaderSize);
      return done();
    }
    if (!IsHost)
      return false;
    if (Name == "push_back" || Name == "emplace_back") {
      Operand Old = count(This);
      Operand Address = at(Old);
      constructFromParameters(Lowering, Method, Element, Address);
      setCount(plus(Old, 1));
      return done(Address);
    }
    if (Name == "pop_back") {
      popBack();
      return done();
    }
    if (Name == "pop_front") {
      Operand First = data(This);
      Lowering.destroy(First, Element);
      Code.emit(Op::Zero, First, {}, Stride);
      Code.storePointer(This, Code.offset(First, Stride));
      setCount(plus(count(This), -1));
      return done();
    }
    return Name == "erase" && Arity == 1 && !IsSequence && erase();
  }

  FunctionLowering &Lowering;
  CodeBuilder &Code;
  const CXXMethodDecl &Method;
  QualType Element;
  int64_t Stride;
  /// Without a trailing allocator.
  unsigned Arity;
  Operand This;
  bool IsSequence = false;
  bool IsHost = false;
  bool IsDevice = false;
};

} // namespace

bool lowerVectorMethod(FunctionLowering &Lowering,
                       const CXXMethodDecl &Method) {
  QualType Element = classArgument(Method, 0);
  // std::vector<bool> packs bits.
  return !Element.isNull() && !Element->isBooleanType() &&
         Lowering.size(Element) != 0 &&
         VectorModel(Lowering, Method, Element).lower();
}

} // namespace memlint::frontend
