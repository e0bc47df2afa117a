#include "checks/Factories.h"

#include "llvm/ADT/StringExtras.h"

namespace memlint::checks {
namespace {

using namespace analysis;

class PointerNaming : public Check {
public:
  using Check::Check;

private:
  void allocated(const AllocationEvent &Allocation) override {
    if (Allocation.Out && Allocation.Out->Argument->IsAddressOf)
      judge(Allocation.At, *Allocation.Out->Argument,
            {.Lives = Allocation.Api.Lives});
  }

  void accessed(const AccessEvent &Access) override {
    const Pointer &Used = Access.Accessed;
    if (Used.Argument && !Used.Argument->IsAddressOf &&
        !Used.Argument->IsIndirect && !Access.IsNested &&
        Used.Argument->Pointee != ir::TypeClass::Pointer)
      judge(Access.At, *Used.Argument, Used);
  }

  void judge(Point At, const ir::Argument &Spelled, const Pointer &Named) {
    llvm::StringRef Text = Words.text(At.place(Spelled.Core));
    llvm::StringRef Name = Text.substr(Text.find_last_of(".>&") + 1);
    if (!isIdentifier(Name) || (!Named.isHost() && !Named.isDevice()))
      return;
    for (llvm::StringRef Prefix :
         llvm::split(Named.isHost() ? DevicePrefixes : HostPrefixes, ';'))
      if (Prefix = Prefix.trim();
          !Prefix.empty() && Name.starts_with(Prefix) &&
          Reported.insert({At.In->Function->Id, Name}).second)
        report(At,
               "'" + Name + "' is named as a " +
                   (Named.isHost() ? "device" : "host") +
                   " pointer, but holds " + spaceName(Named.Lives),
               Words.history(At, {&Named}));
  }

  std::string HostPrefixes = option("cuda-pointer-naming.HostPrefixes");
  std::string DevicePrefixes = option("cuda-pointer-naming.DevicePrefixes");
  llvm::DenseSet<std::pair<FunctionId, llvm::StringRef>> Reported;
};

} // namespace

std::unique_ptr<Check> createPointerNaming(const CheckContext &Context) {
  return std::make_unique<PointerNaming>(Context);
}

} // namespace memlint::checks
