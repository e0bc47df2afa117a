#include "checks/Factories.h"

namespace memlint::checks {
namespace {

constexpr uint64_t ConstantMemorySize = 65536;

class ConstantSize : public Check {
public:
  using Check::Check;

private:
  void finish() override {
    for (const analysis::LinkedUnit &Unit : Context.Linked.Units) {
      uint64_t Total = 0;
      std::vector<Note> Notes;
      for (const ir::Global &Each : Unit.Source->Globals) {
        if (Each.Lives != ir::Storage::Constant || !Each.IsDefined ||
            Unit.IsDeviceSide)
          continue;
        analysis::Place Where{Unit.Source, Each.Where};
        Total += Each.Size;
        if (Total > ConstantMemorySize) {
          Draft Found(analysis::Point(),
                      "'" + Each.Name +
                          "' brings the file's __constant__ data to " +
                          std::to_string(Total) + " bytes, and the limit is " +
                          std::to_string(ConstantMemorySize),
                      std::move(Notes));
          Found.Where = locate(Where);
          report(std::move(Found));
          break;
        }
        Notes.push_back(Words.note(Where, "'" + Each.Name + "' takes " +
                                              llvm::Twine(Each.Size) +
                                              " bytes"));
      }
    }
  }
};

} // namespace

std::unique_ptr<Check> createConstantSize(const CheckContext &Context) {
  return std::make_unique<ConstantSize>(Context);
}

} // namespace memlint::checks
