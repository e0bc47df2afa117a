#include "checks/Factories.h"

namespace memlint::checks {
namespace {

using namespace analysis;

class DoubleFree : public Check {
public:
  using Check::Check;

private:
  void released(const ReleaseEvent &Release) override {
    const Pointer &Freed = Release.Released;
    bool IsCuda = api::isCudaFamily(Release.Api.Allocator) ||
                  api::isCudaFamily(Freed.Comes.Allocator) || Freed.isDevice();
    if (!IsCuda || !Freed.isReleased() || Freed.Held.Number != Linear() ||
        Release.Path.hasGuessedSince(Freed.Target))
      return;
    Point First = Freed.Target->ReleasedAt;
    report(Release.At,
           Words.name(Release.At, Freed) + " is released a second time",
           Words.history(Release.At, {&Freed}, First,
                         "first released here, by " + Words.callee(First)));
  }
};

} // namespace

std::unique_ptr<Check> createDoubleFree(const CheckContext &Context) {
  return std::make_unique<DoubleFree>(Context);
}

} // namespace memlint::checks
