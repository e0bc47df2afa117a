#include "checks/size/Mistakes.h"

namespace memlint::checks::size {

using namespace analysis;

std::optional<std::string> findOverrun(const diagnose::Wording &Words,
                                       const AccessEvent &Access) {
  const Pointer &Buffer = Access.Accessed;
  const Numbers &Path = Access.Path;
  const Extent &Covers = *Access.Covers;
  Linear Reach = Covers.Bytes.Number;
  if (Covers.Rows && Covers.Pitch) {
    if (Path.constant(*Covers.Rows) != 1 &&
        Path.exceeds(Reach, Covers.Pitch->Number))
      return "the width " + Words.count(Access.At, Covers) +
             " is more than the pitch of " + Words.name(Access.At, Buffer);
    Reach = Path.add(Reach, Path.multiply(Covers.Pitch->Number,
                                          Path.add(Covers.Rows->Number, {-1})));
  }
  if (!Buffer.Bytes || Path.hasGuessedNumbersSince(Buffer.Target) ||
      Path.constant(Covers.Bytes) == 0)
    return std::nullopt;
  Reach = Path.add(Reach, Buffer.Held.Number);
  if (!Path.exceeds(Reach, Buffer.Bytes->Number))
    return std::nullopt;

  std::string Message = Words.callee(Access.At) +
                        (Access.Writes ? " writes" : " reads") +
                        " past the end of " + Words.name(Access.At, Buffer);
  std::optional<int64_t> End = Path.range(Reach).single();
  if (std::optional<int64_t> Size = Path.constant(*Buffer.Bytes); Size && End)
    Message +=
        ": up to byte " + std::to_string(*End) + " of " + std::to_string(*Size);
  return Message;
}

} // namespace memlint::checks::size
