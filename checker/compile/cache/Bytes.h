// Bytes that are handed around without copying, and records written to them.

#ifndef MEMLINT_COMPILE_CACHE_BYTES_H
#define MEMLINT_COMPILE_CACHE_BYTES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>

namespace memlint::compile {

/// A part of a buffer, usually of a mapped file, that keeps the buffer alive.
struct SharedBytes {
  std::shared_ptr<const llvm::MemoryBuffer> Owner;
  llvm::StringRef Data;

  static SharedBytes of(std::unique_ptr<llvm::MemoryBuffer> Buffer) {
    llvm::StringRef All = Buffer->getBuffer();
    return {std::move(Buffer), All};
  }
};

class RecordWriter {
public:
  explicit RecordWriter(llvm::raw_ostream &Out) : Out(Out) {}

  void number(uint64_t Value) {
    llvm::support::endian::write(Out, Value, llvm::endianness::little);
  }
  void text(llvm::StringRef Value) {
    number(Value.size());
    Out << Value;
  }

private:
  llvm::raw_ostream &Out;
};

/// Past the end it reads zeros and empty texts.
class RecordReader {
public:
  explicit RecordReader(llvm::StringRef Bytes) : Rest(Bytes) {}

  uint64_t number() {
    llvm::StringRef Bytes = take(sizeof(uint64_t));
    return Bytes.size() == sizeof(uint64_t)
               ? llvm::support::endian::read64le(Bytes.data())
               : 0;
  }
  llvm::StringRef text() { return take(number()); }
  bool atEnd() const { return Rest.empty(); }

private:
  llvm::StringRef take(size_t Size) {
    llvm::StringRef Taken = Rest.take_front(Size);
    Rest = Rest.substr(Size);
    return Taken;
  }

  llvm::StringRef Rest;
};

} // namespace memlint::compile

#endif
