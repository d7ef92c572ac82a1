// fmt for LLVM's strings, and errors made from a format.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <fmt/format.h>

template <>
struct fmt::formatter<llvm::StringRef> : fmt::formatter<fmt::string_view> {
  auto format(llvm::StringRef Text, fmt::format_context &Context) const {
    return fmt::formatter<fmt::string_view>::format({Text.data(), Text.size()},
                                                    Context);
  }
};

namespace mirfix {

std::string formatArguments(fmt::string_view Format,
                            fmt::format_args Arguments);

/// As fmt::format. fmt is used header-only, because its shared library slows
/// start-up, and this way only one file compiles it.
template <typename... Ts>
std::string formatted(fmt::format_string<Ts...> Format, Ts &&...Arguments) {
  return formatArguments(Format, fmt::make_format_args(Arguments...));
}

template <typename... Ts>
llvm::Error failure(fmt::format_string<Ts...> Format, Ts &&...Arguments) {
  return llvm::createStringError(
      formatted(Format, std::forward<Ts>(Arguments)...));
}

/// "1 file", "2 files".
inline std::string counted(size_t Count, llvm::StringRef Noun) {
  return formatted("{} {}{}", Count, Noun, Count == 1 ? "" : "s");
}

} // namespace mirfix
