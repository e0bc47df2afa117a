#include "checks/Factories.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace memlint::checks {
namespace {

using namespace analysis;
using api::Role;
using api::Space;

class SymbolMisuse : public Check {
public:
  using Check::Check;

private:
  void copied(const CopyEvent &Copy) override {
    bool IsDestination = Copy.To.Lives == Space::Symbol;
    const Pointer &Symbol = IsDestination ? Copy.To : Copy.From;
    if (Symbol.Lives != Space::Symbol) {
      if (!Copy.To.IsFixed && !Copy.From.IsFixed)
        noteCorrectUse(Copy.At);
      return;
    }
    // The host has its own copy of a constant's initial value.
    if (!IsDestination && Symbol.Global->IsConst && !Copy.saysFromDevice())
      return;
    report(Copy.At,
           Words.callee(Copy.At) + " gets the host's address of the symbol '" +
               Symbol.Global->Name + "', where the device's data is not",
           Words.history(Copy.At, {&Symbol}),
           useSymbolCopy(Copy, IsDestination));
  }

  void accessed(const AccessEvent &Access) override {
    const Pointer &Used = Access.Accessed;
    if (Used.Lives != Space::Symbol || !Used.Global ||
        (Access.By == Accessor::Host && Used.Global->IsConst))
      return;
    std::string Name = "'" + Used.Global->Name + "'";
    if (Access.By == Accessor::Host)
      report(
          Access.At,
          llvm::Twine("host code ") + (Access.Writes ? "writes " : "reads ") +
              Name + ", which lives on the device; use " +
              (Access.Writes ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol"),
          Words.history(Access.At, {&Used}));
    else if (Access.By == Accessor::Launch || Access.By == Accessor::DeviceApi)
      report(Access.At,
             Words.callee(Access.At) +
                 " gets the host's address of the symbol " + Name +
                 "; get the device's with cudaGetSymbolAddress",
             Words.history(Access.At, {&Used}));
  }

  void namedSymbol(const SymbolEvent &Named) override {
    const Pointer &Given = Named.Given;
    bool IsSymbol = Given.Global && Given.Global->Lives != ir::Storage::Host;
    if (Given.Comes.Is == Origin::Kind::Unknown ||
        Given.Comes.Is == Origin::Kind::Inferred ||
        (IsSymbol && !Given.Held.IsDeviceAlias &&
         Named.Path.range(Given.Held.Number).contains(0))) {
      noteCorrectUse(Named.At);
      return;
    }
    const Pointer &Meant =
        Named.Inner && Named.Inner->Global ? *Named.Inner : Given;
    bool IsText =
        Given.Comes.Is == Origin::Kind::Declared && !Given.Comes.Where;
    std::string What = "something else";
    if (Meant.Global && Meant.Global->Lives != ir::Storage::Host)
      What = Meant.Held.Number == Linear() ? "its address"
                                           : "an address inside it";
    else if (IsText)
      What = "a string";
    report(Named.At,
           Words.callee(Named.At) +
               " needs a __device__ or __constant__ variable itself, but " +
               Words.name(Named.At, Given) + " is " + What,
           Words.history(Named.At, {&Meant}), passSymbol(Named, Meant.Global));
  }

  Fix useSymbolCopy(const CopyEvent &Copy, bool IsDestination) const {
    const Pointer &Symbol = IsDestination ? Copy.To : Copy.From;
    Place Callee = Copy.At.place(Copy.At.call()->CalleeName);
    llvm::StringRef Suffix = Words.text(Callee);
    bool KindFits =
        Copy.Kind == api::CopyKind::Default ||
        (IsDestination ? Copy.saysToDevice() : Copy.saysFromDevice());
    if (!Suffix.consume_front("cudaMemcpy") ||
        (!Suffix.empty() && Suffix != "Async") || !KindFits ||
        (IsDestination && Copy.From.Lives == Space::Symbol) ||
        Words.text(Copy.At.place(Symbol.Argument->Core)).ltrim("& ") !=
            Symbol.Global->Name)
      return {};
    Fix Made = both(
        Edits.replace(Callee, (IsDestination ? "cudaMemcpyToSymbol"
                                             : "cudaMemcpyFromSymbol") +
                                  Suffix),
        Edits.surround(Copy.At.place(Copy.KindArgument->Where), "0, ", ""));
    Place Spelled = Copy.At.place(Symbol.Argument->Where);
    return Words.text(Spelled) == Symbol.Global->Name
               ? Made
               : both(std::move(Made),
                      Edits.replace(Spelled, Symbol.Global->Name));
  }

  Fix passSymbol(const SymbolEvent &Named, const ir::Global *Meant) const {
    static const llvm::Regex Whole(
        R"re(^(& *([A-Za-z0-9_:]+)( *\[ *0 *\])?|"([A-Za-z0-9_]+)")$)re");
    static const llvm::Regex Element(
        R"(^(&? *([A-Za-z0-9_:]+) *\[([^][]+)\]|([A-Za-z0-9_:]+) *\+ *([^+-]+))$)");
    const ir::Argument &Spelled = *Named.Given.Argument;
    Place Where = Named.At.place(Spelled.Where);
    llvm::StringRef Text = Words.text(Named.At.place(Spelled.Core));
    llvm::SmallVector<llvm::StringRef> Parts;
    auto IsSymbol = [&](llvm::StringRef Name) {
      return Meant ? Name.ends_with(Meant->Name) &&
                         Meant->Lives != ir::Storage::Host
                   : llvm::any_of(Named.At.In->Function->Unit->Source->Globals,
                                  [&](const ir::Global &Each) {
                                    return Each.Name == Name &&
                                           Each.Key == Name &&
                                           Each.Lives != ir::Storage::Host;
                                  });
    };
    if (Whole.match(Text, &Parts)) {
      llvm::StringRef Name = Parts[2].empty() ? Parts[4] : Parts[2];
      return IsSymbol(Name) ? Edits.replace(Where, Name) : Fix();
    }
    std::optional<unsigned> Position = Named.Api.position(Role::Offset);
    if (!Position || !Meant || Meant->Type != ir::TypeClass::Array ||
        !Element.match(Text, &Parts))
      return {};
    llvm::StringRef Name = Parts[2].empty() ? Parts[4] : Parts[2];
    llvm::StringRef Index = (Parts[2].empty() ? Parts[5] : Parts[3]).trim();
    bool IsSimple = llvm::all_of(
        Index, [](char C) { return llvm::isAlnum(C) || C == '_'; });
    std::string Offset = ((IsSimple ? Index.str() : "(" + Index.str() + ")") +
                          " * sizeof(" + Name + "[0])")
                             .str();
    const ir::Argument &Old = Named.At.call()->Arguments[*Position];
    if (!IsSymbol(Name) ||
        (!Old.IsDefault && Old.Value != ir::Operand::constant(0)))
      return {};
    return both(Edits.replace(Where, Name),
                Old.IsDefault
                    ? Edits.surround(Named.At.place((&Old - 1)->Where), "",
                                     ", " + Offset)
                    : Edits.replace(Named.At.place(Old.Where), Offset));
  }
};

} // namespace

std::unique_ptr<Check> createSymbolMisuse(const CheckContext &Context) {
  return std::make_unique<SymbolMisuse>(Context);
}

} // namespace memlint::checks
