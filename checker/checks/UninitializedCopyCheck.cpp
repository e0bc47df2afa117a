#include "checks/Factories.h"

#include "llvm/ADT/MapVector.h"

namespace memlint::checks {
namespace {

using namespace analysis;

class UninitializedCopy : public Check {
public:
  using Check::Check;

private:
  void copied(const CopyEvent &Copy) override {
    const Pointer &From = Copy.From;
    const Object *Source = From.Target;
    bool IsBlank = From.Comes.Lives == api::Space::Device && Source &&
                   Source->Born != 0 && Source->Is == Life::Live &&
                   !Source->IsWritten && !Source->HasEscaped;
    bool IsToHost =
        Copy.To.isHost() || Copy.Kind == api::CopyKind::DeviceToHost;
    // One helper may download several buffers, so each is judged by itself.
    auto [Entry, IsNew] = Copies.try_emplace({Copy.At.In, Copy.At.Step});
    if (!IsBlank || !IsToHost || Copy.isContradictory() ||
        Copy.Path.state().get<Streams>().IsCapturing)
      Entry->second.reset();
    else if (IsNew && !Copy.Path.state().isFailing())
      Entry->second =
          finding(Copy.At,
                  Words.name(Copy.At, From) +
                      " is copied to the host, but nothing has written it",
                  Words.history(Copy.At, {&From}));
  }

  void finish() override {
    for (auto &[Key, Found] : Copies)
      if (Found)
        report(std::move(*Found));
  }

  llvm::MapVector<std::pair<const Frame *, const ir::Instruction *>,
                  std::optional<Finding>>
      Copies;
};

} // namespace

std::unique_ptr<Check> createUninitializedCopy(const CheckContext &Context) {
  return std::make_unique<UninitializedCopy>(Context);
}

} // namespace memlint::checks
