// The bytes in which a unit leaves a worker process and rests in the cache.

#ifndef MEMLINT_IR_SERIALIZATION_H
#define MEMLINT_IR_SERIALIZATION_H

#include "ir/Unit.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace memlint::ir {

/// Only the same build of the tool can read the result.
std::string serialize(const Unit &Source);

/// Rejects truncated input. Stored bytes need a checksum of their own.
llvm::Expected<Unit> deserialize(llvm::StringRef Bytes);

} // namespace memlint::ir

#endif
