#include "checks/Factories.h"
#include "diagnose/flow/Failures.h"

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
    // A release that has failed has released nothing.
    if (const Frame *Shared = commonFrame(First.In, Release.At.In);
        Shared && Release.Path.state().isFailing() &&
        runsOnlyOnFailure(Flow, seenFrom(Shared, First),
                          seenFrom(Shared, Release.At)))
      return;
    report(blame(Release.At, Freed, First),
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
