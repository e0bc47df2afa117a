// Writes plain data as bytes, and reads it back. A record takes part by having
// a function `fields(Archive &, Record &)` that names its members.

#ifndef MEMLINT_IR_ARCHIVE_H
#define MEMLINT_IR_ARCHIVE_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <type_traits>
#include <vector>

namespace memlint::ir {

template <typename T, typename Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

// Numbers are stored plus one, so that `None` takes a single byte.
class Writer {
public:
  static constexpr bool Reads = false;
  std::string Bytes;

  template <typename... Ts> void operator()(const Ts &...Values) {
    (write(Values), ...);
  }

private:
  void number(uint64_t Value) {
    for (; Value >= 0x80; Value >>= 7)
      Bytes.push_back(static_cast<char>(Value | 0x80));
    Bytes.push_back(static_cast<char>(Value));
  }
  void write(uint32_t Value) { number(static_cast<uint32_t>(Value + 1)); }
  void write(const std::string &Text) {
    number(Text.size());
    Bytes += Text;
  }
  template <typename T> void write(const std::vector<T> &Items) {
    number(Items.size());
    for (const T &Item : Items)
      write(Item);
  }
  template <typename T> void write(const T &Value) {
    if constexpr (std::is_class_v<T>)
      fields(*this, Value);
    else
      number(static_cast<uint64_t>(Value));
  }
};

class Reader {
public:
  static constexpr bool Reads = true;

  explicit Reader(llvm::StringRef Bytes) : Rest(Bytes) {}
  template <typename... Ts> void operator()(Ts &...Values) {
    (read(Values), ...);
  }
  bool flag() { return number() != 0; }
  bool readExactly() const { return !Truncated && Rest.empty(); }

private:
  uint64_t number() {
    uint64_t Value = 0;
    for (unsigned Shift = 0; Shift < 64 && !Rest.empty(); Shift += 7) {
      auto Byte = static_cast<uint8_t>(Rest.front());
      Rest = Rest.drop_front();
      Value |= static_cast<uint64_t>(Byte & 0x7f) << Shift;
      if (Byte < 0x80)
        return Value;
    }
    Truncated = true;
    return 0;
  }
  size_t length() {
    uint64_t Length = number();
    Truncated |= Length > Rest.size();
    return Truncated ? 0 : Length;
  }
  void read(uint32_t &Value) { Value = static_cast<uint32_t>(number()) - 1; }
  void read(std::string &Text) {
    size_t Length = length();
    Text = Rest.take_front(Length).str();
    Rest = Rest.drop_front(Length);
  }
  template <typename T> void read(std::vector<T> &Items) {
    Items.resize(length());
    for (T &Item : Items)
      read(Item);
  }
  template <typename T> void read(T &Value) {
    if constexpr (std::is_class_v<T>)
      fields(*this, Value);
    else
      Value = static_cast<T>(number());
  }

  llvm::StringRef Rest;
  bool Truncated = false;
};

} // namespace memlint::ir

#endif
