#include "checks/Factories.h"

#include "llvm/Support/Regex.h"

namespace memlint::checks {
namespace {

using namespace analysis;
using ir::TypeClass;

constexpr uint32_t PointerSize = 8;

bool isNumber(TypeClass Type) {
  return Type == TypeClass::Integer || Type == TypeClass::Floating;
}
bool isData(TypeClass Type) {
  return isNumber(Type) || Type == TypeClass::Record;
}

class CopySize : public Check {
public:
  using Check::Check;

private:
  void allocated(const AllocationEvent &Allocation) override {
    if (!Allocation.Out || !Allocation.Bytes ||
        !api::isCudaFamily(Allocation.Api.Allocator))
      return;
    const ir::Argument &Out = *Allocation.Out->Argument;
    const Value &Bytes = *Allocation.Bytes;
    std::string Name =
        Words.quote(Allocation.At.place(Out.Core), "the pointer");
    bool IsOfPointer = Bytes.UnitClass == TypeClass::Pointer &&
                       isData(Out.Inner) && Out.InnerSize != PointerSize &&
                       Out.InnerSize != 0;
    bool IsOfSmallerType = Bytes.Unit < Out.InnerSize &&
                           isData(Bytes.UnitClass) && isData(Out.Inner) &&
                           isNumber(Bytes.UnitClass) == isNumber(Out.Inner);
    if (!IsOfPointer && !IsOfSmallerType) {
      if (Bytes.HasSizeOf)
        noteCorrectUse(Allocation.At);
      return;
    }
    Blamed.insert(Allocation.At.Step);
    std::vector<Note> Notes = Words.history(Allocation.At, {});
    llvm::StringRef Variable = Words.text(Allocation.At.place(Out.Core));
    if (Variable.consume_front("&"))
      suggest(Notes, Allocation.At, Allocation.BytesArgument, Variable, false);
    report(
        Allocation.At,
        "the size for " + Name + " uses sizeof of a " +
            (IsOfPointer ? "pointer"
                         : "type of " + std::to_string(Bytes.Unit) + " bytes") +
            ", but its elements have " + llvm::Twine(Out.InnerSize) + " bytes",
        std::move(Notes));
  }

  void copied(const CopyEvent &Copy) override {
    auto IsTypedData = [](const Pointer &End) {
      return End.Argument && isData(End.Argument->Pointee);
    };
    auto IsPointers = [](const Pointer &End) {
      return End.Argument && End.Argument->Pointee == TypeClass::Pointer;
    };
    MayCopyPointers = IsPointers(Copy.To) || IsPointers(Copy.From) ||
                      !(IsTypedData(Copy.To) || IsTypedData(Copy.From));
    IsOtherBug = Copy.To.IsMisaddressed || Copy.From.IsMisaddressed;
    IsReported = false;
  }

  void accessed(const AccessEvent &Access) override {
    const Pointer &Buffer = Access.Accessed;
    if (Buffer.IsMisaddressed || Buffer.isReleased() ||
        Buffer.Lives == api::Space::Symbol ||
        Blamed.contains(Buffer.Comes.At.Step))
      return;
    if (Access.Covers && Access.By != Accessor::Host &&
        (Access.By != Accessor::Copy || (!IsOtherBug && !IsReported)))
      checkExtent(Access, *Access.Covers);
    else if (Buffer.Bytes && !Buffer.Bytes->HasSizeOf &&
             Access.ElementSize > 1 &&
             api::isCudaFamily(Buffer.Comes.Allocator))
      checkIndexBound(Access);
  }

  /// The allocation's byte count is also the bound of an element index.
  void checkIndexBound(const AccessEvent &Access) {
    const Pointer &Buffer = Access.Accessed;
    Linear Scaled =
        Access.Path.multiply(Buffer.Bytes->Number, {Access.ElementSize});
    bool IsBound = Access.By == Accessor::Launch
                       ? Access.Bound && Buffer.Held.Number == Linear() &&
                             Access.Path.areEqual(Access.Bound->Number,
                                                  Buffer.Bytes->Number)
                       : !Buffer.Held.Number.isConstant() &&
                             Access.Path
                                     .range(Access.Path.add(Buffer.Held.Number,
                                                            Scaled, -1))
                                     .High == -Access.ElementSize;
    if (!IsBound || !Buffer.Target)
      return;
    Point At = Buffer.Comes.At;
    Blamed.insert(At.Step);
    std::vector<Note> Notes;
    Words.addCalls(Notes, At, Access.At.In);
    Notes.push_back(Words.note(
        Access.At, "the same count bounds an index over elements of " +
                       llvm::Twine(Access.ElementSize) + " bytes here"));
    llvm::StringRef Variable = Words.text(Buffer.Target->Receiver);
    if (const ir::Call *Made = At.call();
        Made->Arguments.size() > 1 && isData(Made->Arguments[0].Inner) &&
        Buffer.Target->Owner == At && Variable.consume_front("&"))
      suggest(Notes, At, &Made->Arguments[1], Variable, true);
    report(At,
           "the size of " + Words.receiver(*Buffer.Target, "the allocation") +
               " counts elements, not bytes",
           std::move(Notes));
  }

  void checkExtent(const AccessEvent &Access, const Extent &Covers) {
    const Pointer &Buffer = Access.Accessed;
    const Numbers &Path = Access.Path;
    const Value &Bytes = Covers.Bytes;
    if (Bytes.IsUndefined || Bytes.Base != 0)
      return;
    const ir::Argument *Spelled = Buffer.Argument;
    uint32_t Element =
        Spelled && isData(Spelled->Pointee) ? Spelled->PointeeSize : 0;
    if (Element == 0 && Buffer.Bytes && isData(Buffer.Bytes->UnitClass) &&
        (!Spelled || Spelled->Pointee == TypeClass::Void))
      Element = Buffer.Bytes->Unit;
    // Whether the count would cover the buffer, were it counted in elements.
    auto FillsBuffer = [&](uint32_t Unit) {
      return Buffer.Bytes && Buffer.Bytes->HasSizeOf && Element > Unit &&
             Element % Unit == 0 && Buffer.Held.Number == Linear() &&
             !Covers.Rows &&
             Path.areEqual(Path.multiply(Bytes.Number, {Element / Unit}),
                           Buffer.Bytes->Number);
    };
    Linear Reach = Bytes.Number;
    if (Covers.Rows && Covers.Pitch)
      Reach =
          Path.add(Reach, Path.multiply(Covers.Pitch->Number,
                                        Path.add(Covers.Rows->Number, {-1})));

    std::string Name = Words.name(Access.At, Buffer);
    std::string Count = Words.quote(
        Covers.Argument ? Access.At.place(Covers.Argument->Where) : Place(),
        "the byte count");
    std::string Message;
    bool HasCure = true;
    if (Bytes.UnitClass == TypeClass::Pointer && Element != 0 &&
        (Access.By != Accessor::Copy || !MayCopyPointers) &&
        (Element != PointerSize ||
         (Bytes.Number == Linear{PointerSize} && Buffer.Bytes &&
          Buffer.Bytes->Number != Bytes.Number))) {
      Message = Count + " uses sizeof of a pointer, but the elements of " +
                Name + " have " + std::to_string(Element) + " bytes";
    } else if (!Bytes.HasSizeOf && FillsBuffer(1) &&
               Bytes.Number != Linear{1}) {
      Message = Count + " counts the elements of " + Name + ", not its bytes";
    } else if (isNumber(Bytes.UnitClass) && Spelled &&
               isNumber(Spelled->Pointee) && FillsBuffer(Bytes.Unit)) {
      Message = Count + " uses sizeof of a type of " +
                std::to_string(Bytes.Unit) + " bytes, but the elements of " +
                Name + " have " + std::to_string(Element);
    } else if (HasCure = false;
               Covers.Pitch && Covers.Rows &&
               Path.constant(*Covers.Rows) != 1 &&
               Path.exceeds(Bytes.Number, Covers.Pitch->Number)) {
      Message = "the width " + Count + " is more than the pitch of " + Name;
    } else if (Buffer.Bytes && !Path.hasGuessedSince(Buffer.Target) &&
               Path.constant(Bytes) != 0 &&
               Path.exceeds(Path.add(Reach, Buffer.Held.Number),
                            Buffer.Bytes->Number)) {
      Message = Words.callee(Access.At) +
                (Access.Writes ? " writes" : " reads") + " past the end of " +
                Name;
      std::optional<int64_t> End =
          Path.range(Path.add(Reach, Buffer.Held.Number)).single();
      if (std::optional<int64_t> Size = Path.constant(*Buffer.Bytes);
          Size && End)
        Message += ": up to byte " + std::to_string(*End) + " of " +
                   std::to_string(*Size);
    } else {
      if (Access.By != Accessor::Copy || Access.Writes)
        noteCorrectUse(Access.At);
      return;
    }
    IsReported = true;
    std::vector<Note> Notes = Words.history(Access.At, {&Buffer});
    if (HasCure && Spelled && isData(Spelled->Pointee) &&
        !Spelled->IsIndirect && !mayServeOthers(Access.At, Buffer))
      suggest(Notes, Access.At, Covers.Argument,
              Words.text(Access.At.place(Spelled->Core)), !Bytes.HasSizeOf);
    report(Access.At, Message, std::move(Notes));
  }

  /// Makes the count use the size of what Buffer points to.
  void suggest(std::vector<Note> &Notes, Point At, const ir::Argument *Count,
               llvm::StringRef Buffer, bool CountsElements) const {
    static const llvm::Regex SizeOf(
        R"(sizeof *(\([^()]*\)|[A-Za-z_][A-Za-z0-9_]*))");
    static const llvm::Regex Simple(R"(^&?[A-Za-z_]([A-Za-z0-9_.]|->|\(\))*$)");
    Place Where = Count ? At.place(Count->Where) : Place();
    llvm::StringRef Text = Words.text(Where);
    if (Text.empty() || !Simple.match(Buffer) || Text.count("sizeof") > 1)
      return;
    std::string Element = Buffer.starts_with("&")
                              ? "sizeof(" + Buffer.drop_front().str() + ")"
                              : "sizeof(*" + Buffer.str() + ")";
    std::string Mended;
    if (SizeOf.match(Text))
      Mended = Text.trim().starts_with("sizeof") && !Text.contains('*') &&
                       !Buffer.starts_with("&")
                   ? ""
                   : SizeOf.sub(Element, Text);
    else if (CountsElements)
      Mended = (Text.find_first_of("+-<>?/%") != llvm::StringRef::npos
                    ? "(" + Text.str() + ")"
                    : Text.str()) +
               " * " + Element;
    if (!Mended.empty())
      Notes.push_back({locate(Where), "use '" + Mended + "'",
                       Edits.replace(Where, Mended)});
  }

  /// Allocations that are reported as too small.
  llvm::DenseSet<const ir::Instruction *> Blamed;
  // About the copy whose accesses come next.
  bool MayCopyPointers = false;
  bool IsOtherBug = false;
  bool IsReported = false;
};

} // namespace

std::unique_ptr<Check> createCopySize(const CheckContext &Context) {
  return std::make_unique<CopySize>(Context);
}

} // namespace memlint::checks
