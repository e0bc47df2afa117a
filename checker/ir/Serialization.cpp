#include "ir/Serialization.h"

#include <type_traits>

namespace memlint::ir {
namespace {

// Each `fields` serves both directions. Bit-fields cannot be bound to a
// reference, so they are passed by value and assigned back.
#define MEMLINT_FLAG(Member)                                                   \
  if constexpr (Archive::Reads)                                                \
    X.Member = Io.flag();                                                      \
  else                                                                         \
    Io(X.Member)

template <typename T, typename Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

template <typename Archive> void fields(Archive &Io, Is<Site> auto &X) {
  Io(X.File, X.Begin, X.End, X.Exact);
}

template <typename Archive> void fields(Archive &Io, Is<Operand> auto &X) {
  Io(X.Is, X.Number);
}

template <typename Archive> void fields(Archive &Io, Is<Instruction> auto &X) {
  Io(X.Does, X.Detail, X.Result, X.Extra, X.Target, X.Other, X.A, X.B, X.Size,
     X.Where);
  MEMLINT_FLAG(IsPointer);
  MEMLINT_FLAG(IsFloating);
  MEMLINT_FLAG(IsUnsigned);
  MEMLINT_FLAG(IsVolatile);
  MEMLINT_FLAG(IsLabel);
  MEMLINT_FLAG(TestsGuard);
}

template <typename Archive> void fields(Archive &Io, Is<Argument> auto &X) {
  Io(X.Value, X.Where, X.Core, X.Pointee, X.PointeeSize, X.Inner, X.InnerSize,
     X.Extent);
  MEMLINT_FLAG(IsPointer);
  MEMLINT_FLAG(IsAddressOf);
  MEMLINT_FLAG(IsIndirect);
  MEMLINT_FLAG(IsReadOnly);
  MEMLINT_FLAG(IsQualified);
  MEMLINT_FLAG(IsDefault);
  MEMLINT_FLAG(IsCallable);
  MEMLINT_FLAG(IsVariable);
}

template <typename Archive> void fields(Archive &Io, Is<Call> auto &X) {
  Io(X.Callee, X.Arguments, X.Launch, X.CalleeName, X.Unwind, X.Hidden);
  MEMLINT_FLAG(ReturnsObject);
  MEMLINT_FLAG(ReturnsStatus);
  MEMLINT_FLAG(ReturnsDriverStatus);
  MEMLINT_FLAG(IsDiscarded);
  MEMLINT_FLAG(IsInAssert);
  MEMLINT_FLAG(IsInFailureBranch);
}

template <typename Archive> void fields(Archive &Io, Is<Local> auto &X) {
  Io(X.Name, X.Where, X.Size, X.Type, X.IsQualified, X.IsStatus);
}

template <typename Archive> void fields(Archive &Io, Is<Parameter> auto &X) {
  MEMLINT_FLAG(IsOutPointer);
  MEMLINT_FLAG(IsPointer);
  MEMLINT_FLAG(IsStatus);
  MEMLINT_FLAG(IsObject);
  MEMLINT_FLAG(IsHidden);
}

template <typename Archive> void fields(Archive &Io, Is<Loop> auto &X) {
  Io(X.Condition, X.Begin, X.End, X.Counter, X.Bound);
}

template <typename Archive> void fields(Archive &Io, Is<Statement> auto &X) {
  Io(X.Where, X.Parent);
  MEMLINT_FLAG(IsLoop);
  MEMLINT_FLAG(IsBlock);
  MEMLINT_FLAG(IsInBlock);
}

template <typename Archive>
void fields(Archive &Io, Is<StatusChecker> auto &X) {
  Io(X.Name, X.Rest, X.Declares, X.NeedsDefinition);
}

template <typename Archive> void fields(Archive &Io, Is<Function> auto &X) {
  Io(X.Key, X.Name, X.Where, X.DeclaredIn, X.RunsOn, X.Parameters, X.Locals,
     X.Registers, X.Code, X.Calls, X.Loops, X.Statements, X.RuntimeChecker,
     X.DriverChecker);
  MEMLINT_FLAG(IsInternal);
  MEMLINT_FLAG(IsInline);
  MEMLINT_FLAG(IsInstantiation);
  MEMLINT_FLAG(IsLibrary);
  MEMLINT_FLAG(HasCLinkage);
  MEMLINT_FLAG(IsNoReturn);
  MEMLINT_FLAG(IsMain);
  MEMLINT_FLAG(IsDestructor);
  MEMLINT_FLAG(HasErrors);
}

template <typename Archive> void fields(Archive &Io, Is<InitialValue> auto &X) {
  Io(X.Offset, X.Size, X.Value);
}

template <typename Archive> void fields(Archive &Io, Is<Global> auto &X) {
  Io(X.Key, X.Name, X.Where, X.DeclaredIn, X.Qualifier, X.Size, X.Type, X.Lives,
     X.Initial);
  MEMLINT_FLAG(IsInternal);
  MEMLINT_FLAG(IsInline);
  MEMLINT_FLAG(IsDefined);
  MEMLINT_FLAG(IsConst);
  MEMLINT_FLAG(HasKnownStart);
}

template <typename Archive> void fields(Archive &Io, Is<Field> auto &X) {
  Io(X.Key, X.IsInternal);
}

template <typename Archive> void fields(Archive &Io, Is<Unit> auto &X) {
  Io(X.Files, X.Functions, X.Globals, X.Fields, X.Exceptions, X.RuntimeVersion,
     X.DeviceSide);
}

#undef MEMLINT_FLAG

// Numbers are stored plus one, so that `None` takes a single byte.
class Writer {
public:
  static constexpr bool Reads = false;
  std::string Bytes;

  template <typename... Ts> void operator()(const Ts &...Values) {
    (write(Values), ...);
  }

private:
  void number(uint64_t Value) {
    for (; Value >= 0x80; Value >>= 7)
      Bytes.push_back(static_cast<char>(Value | 0x80));
    Bytes.push_back(static_cast<char>(Value));
  }
  void write(uint32_t Value) { number(static_cast<uint32_t>(Value + 1)); }
  void write(const std::string &Text) {
    number(Text.size());
    Bytes += Text;
  }
  template <typename T> void write(const std::vector<T> &Items) {
    number(Items.size());
    for (const T &Item : Items)
      write(Item);
  }
  template <typename T> void write(const T &Value) {
    if constexpr (std::is_class_v<T>)
      fields(*this, Value);
    else
      number(static_cast<uint64_t>(Value));
  }
};

class Reader {
public:
  static constexpr bool Reads = true;

  explicit Reader(llvm::StringRef Bytes) : Rest(Bytes) {}
  template <typename... Ts> void operator()(Ts &...Values) {
    (read(Values), ...);
  }
  bool flag() { return number() != 0; }
  bool readExactly() const { return !Truncated && Rest.empty(); }

private:
  uint64_t number() {
    uint64_t Value = 0;
    for (unsigned Shift = 0; Shift < 64 && !Rest.empty(); Shift += 7) {
      auto Byte = static_cast<uint8_t>(Rest.front());
      Rest = Rest.drop_front();
      Value |= static_cast<uint64_t>(Byte & 0x7f) << Shift;
      if (Byte < 0x80)
        return Value;
    }
    Truncated = true;
    return 0;
  }
  size_t length() {
    uint64_t Length = number();
    Truncated |= Length > Rest.size();
    return Truncated ? 0 : Length;
  }
  void read(uint32_t &Value) { Value = static_cast<uint32_t>(number()) - 1; }
  void read(std::string &Text) {
    size_t Length = length();
    Text = Rest.take_front(Length).str();
    Rest = Rest.drop_front(Length);
  }
  template <typename T> void read(std::vector<T> &Items) {
    Items.resize(length());
    for (T &Item : Items)
      read(Item);
  }
  template <typename T> void read(T &Value) {
    if constexpr (std::is_class_v<T>)
      fields(*this, Value);
    else
      Value = static_cast<T>(number());
  }

  llvm::StringRef Rest;
  bool Truncated = false;
};

} // namespace

std::string serialize(const Unit &Source) {
  Writer Out;
  Out(Source);
  return std::move(Out.Bytes);
}

llvm::Expected<Unit> deserialize(llvm::StringRef Bytes) {
  Reader In(Bytes);
  Unit Result;
  In(Result);
  if (!In.readExactly())
    return llvm::createStringError("the stored IR is damaged");
  return Result;
}

} // namespace memlint::ir
