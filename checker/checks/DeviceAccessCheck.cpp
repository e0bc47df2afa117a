#include "checks/Factories.h"

namespace memlint::checks {
namespace {

using namespace analysis;

class DeviceAccess : public Check {
public:
  using Check::Check;

private:
  void accessed(const AccessEvent &Access) override {
    const Pointer &Used = Access.Accessed;
    if ((Access.By != Accessor::Launch && Access.By != Accessor::DeviceApi) ||
        Used.Lives != api::Space::Pageable || Used.IsMisaddressed ||
        Used.isReleased() || hasPageableAccess() ||
        Access.Path.hasGuessedSince(Used.Target))
      return;
    std::string Name = Words.name(Access.At, Used);
    std::vector<Note> Notes = Words.history(Access.At, {&Used});
    if (Access.By == Accessor::DeviceApi) {
      report(blame(Access.At, Used),
             Words.callee(Access.At) +
                 " needs memory that the device can reach, but " + Name +
                 " is pageable host memory",
             std::move(Notes));
      return;
    }
    Notes.push_back(Words.note(Access.InKernel,
                               Access.Writes ? "the kernel writes it here"
                                             : "the kernel reads it here"));
    report(blame(Access.At, Used),
           (Access.At.call()->Launch.empty()
                ? "the kernel"
                : "kernel " + Words.callee(Access.At)) +
               " dereferences " +
               (Access.IsNested ? "a pointer inside " + Name + " that leads to"
                                : Name + ", which is") +
               " pageable host memory",
           std::move(Notes));
  }
};

} // namespace

std::unique_ptr<Check> createDeviceAccess(const CheckContext &Context) {
  return std::make_unique<DeviceAccess>(Context);
}

} // namespace memlint::checks
