// Carries values between processes of the same program. A struct takes part by
// listing its members in fields().

#pragma once

#include "support/LLVM.h"

#include <cstring>
#include <string>
#include <tuple>
#include <vector>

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
    Bytes.append(reinterpret_cast<const char *>(&Value), sizeof(T));
  }
}

template <typename T> void unpack(StringRef &Bytes, T &Value) {
  if constexpr (requires { Value.fields(); }) {
    std::apply([&](auto &...Field) { (unpack(Bytes, Field), ...); },
               Value.fields());
  } else if constexpr (requires { Value.size(); }) {
    size_t Size = 0;
    unpack(Bytes, Size);
    if constexpr (std::is_same_v<T, std::string>) {
      Value = Bytes.take_front(Size);
      Bytes = Bytes.drop_front(Size);
    } else {
      Value.resize(Size);
      for (auto &Element : Value)
        unpack(Bytes, Element);
    }
  } else {
    std::memcpy(&Value, Bytes.begin(), sizeof(T));
    Bytes = Bytes.drop_front(sizeof(T));
  }
}

template <typename T> std::string packed(T Value) {
  std::string Bytes;
  pack(Bytes, Value);
  return Bytes;
}

template <typename T> T unpacked(StringRef Bytes) {
  T Value;
  unpack(Bytes, Value);
  return Value;
}

} // namespace mirfix
