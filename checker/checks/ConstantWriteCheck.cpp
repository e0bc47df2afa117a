#include "checks/Factories.h"

namespace memlint::checks {
namespace {

using namespace analysis;

class ConstantWrite : public Check {
public:
  using Check::Check;

private:
  void accessed(const AccessEvent &Access) override {
    const Pointer &Written = Access.Accessed;
    bool IsOnDevice =
        Access.By == Accessor::Device ||
        (Access.By == Accessor::Launch && Written.Held.IsDeviceAlias);
    if (!IsOnDevice || !Access.Writes || !Written.Global ||
        Written.Global->Lives != ir::Storage::Constant)
      return;
    std::string Name = "'" + Written.Global->Name + "'";
    Draft Found(
        Access.At,
        "device code writes " + Name + ", which is in __constant__ memory", {});
    Found.suggest(
        Words.note(Written.Comes.Where,
                   Name + " is declared here; declare it "
                          "__device__ if kernels need to write it"),
        redeclare({Written.Comes.Where.Unit, Written.Global->Qualifier}));
    Words.addCalls(Found.Notes, Access.At, nullptr);
    if (Access.By == Accessor::Launch) {
      Found.Notes.push_back(
          Words.note(Access.At, "its address reaches the kernel here"));
      Found.Where = locate(Access.InKernel);
    }
    report(std::move(Found));
  }

  Change redeclare(Place Qualifier) const {
    Qualifier.Where.Exact = true;
    // `__device__ __device__` is allowed, so `__device__ __constant__` works
    // too.
    return Words.text(Qualifier) == "__constant__"
               ? Edits.replace(Qualifier, "__device__")
               : Change();
  }
};

} // namespace

std::unique_ptr<Check> createConstantWrite(const CheckContext &Context) {
  return std::make_unique<ConstantWrite>(Context);
}

} // namespace memlint::checks
