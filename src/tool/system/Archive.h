// Carries values between processes of the same build. A struct takes part by
// listing its members in fields().

#pragma once

#include "support/LLVM.h"

#include "llvm/Support/xxhash.h"

namespace mirfix {

template <typename T> void pack(std::string &Bytes, T &Value) {
  if constexpr (requires { Value.fields(); }) {
    std::apply([&](auto &...Field) { (pack(Bytes, Field), ...); },
               Value.fields());
  } else if constexpr (requires { Value.size(); }) {
    size_t Size = Value.size();
    pack(Bytes, Size);
    if constexpr (std::is_same_v<T, std::string>)
      Bytes += Value;
    else
      for (auto &Element : Value)
        pack(Bytes, Element);
  } else {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
    Bytes.append(reinterpret_cast<const char *>(&Value), sizeof(T));
  }
}

/// Removes a value from the front of \p Bytes. Fails if they are too few.
template <typename T> bool unpack(StringRef &Bytes, T &Value) {
  size_t Size = sizeof(T);
  if constexpr (requires { Value.fields(); }) {
    return std::apply(
        [&](auto &...Field) { return (unpack(Bytes, Field) && ...); },
        Value.fields());
  } else if constexpr (requires { Value.size(); }) {
    // No element takes less than a byte.
    if (!unpack(Bytes, Size) || Size > Bytes.size())
      return false;
    if constexpr (std::is_same_v<T, std::string>) {
      Value = Bytes.take_front(Size);
      return Bytes.consume_front(Value);
    } else {
      while (Size && unpack(Bytes, Value.emplace_back()))
        --Size;
      return !Size;
    }
  } else {
    if (Size > Bytes.size())
      return false;
    std::memcpy(&Value, Bytes.begin(), Size);
    Bytes = Bytes.drop_front(Size);
    return true;
  }
}

/// It ends in a hash, by which damaged and foreign bytes are known.
template <typename T> std::string packed(T Value) {
  std::string Bytes;
  pack(Bytes, Value);
  uint64_t Hash = llvm::xxh3_64bits(Bytes);
  pack(Bytes, Hash);
  return Bytes;
}

template <typename T> Expected<T> unpacked(StringRef Bytes) {
  T Value{};
  uint64_t Hash = 0;
  StringRef End = Bytes.take_back(sizeof(Hash));
  Bytes = Bytes.drop_back(End.size());
  if (unpack(End, Hash) && Hash == llvm::xxh3_64bits(Bytes) &&
      unpack(Bytes, Value) && Bytes.empty())
    return Value;
  return llvm::createStringError(
      "it is damaged, or not from this build of mirfix");
}

} // namespace mirfix
