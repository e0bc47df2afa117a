#include "checks/Factories.h"

namespace memlint::checks {
namespace {

using namespace analysis;

class ManagedOnly : public Check {
public:
  using Check::Check;

private:
  void accessed(const AccessEvent &Access) override {
    const Pointer &Used = Access.Accessed;
    bool IsWrong = Used.isDevice() || Used.Lives == api::Space::Symbol ||
                   (Used.isHost() && !hasPageableAccess());
    if (Access.By == Accessor::Hint && IsWrong &&
        !Access.Path.hasGuessedSince(Used.Target))
      report(blame(Access.At, Used),
             Words.callee(Access.At) + " needs managed memory, but " +
                 Words.name(Access.At, Used) + " is " + spaceName(Used.Lives),
             Words.history(Access.At, {&Used}));
  }
};

} // namespace

std::unique_ptr<Check> createManagedOnly(const CheckContext &Context) {
  return std::make_unique<ManagedOnly>(Context);
}

} // namespace memlint::checks
