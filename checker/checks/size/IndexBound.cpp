#include "checks/size/Mistakes.h"

namespace memlint::checks::size {

using namespace analysis;

bool isBoundedByByteCount(const AccessEvent &Access) {
  const Pointer &Buffer = Access.Accessed;
  const Numbers &Path = Access.Path;
  if (!Buffer.Target || !Buffer.Bytes || Buffer.Bytes->HasSizeOf ||
      Access.ElementSize <= 1 || !api::isCudaFamily(Buffer.Comes.Allocator))
    return false;
  Linear Offset = Buffer.Held.Number;
  Linear Scaled = Path.multiply(Buffer.Bytes->Number, {Access.ElementSize});
  if (Access.By == Accessor::Launch)
    return Access.Bound && Offset == Linear() &&
           Path.areEqual(Access.Bound->Number, Buffer.Bytes->Number);
  return !Offset.isConstant() &&
         Path.range(Path.add(Offset, Scaled, -1)).High == -Access.ElementSize;
}

} // namespace memlint::checks::size
