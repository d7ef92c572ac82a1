// The escapes of LLVM's quoted names and strings.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

/// \p Quoted is what stands between the quotes.
inline std::string unescaped(StringRef Quoted) {
  std::string Text;
  while (!Quoted.empty()) {
    uint8_t Byte = Quoted.front();
    bool IsHex = Byte == '\\' && Quoted.size() > 2 &&
                 llvm::tryGetHexFromNibbles(Quoted[1], Quoted[2], Byte);
    Text += char(Byte);
    Quoted = Quoted.substr(IsHex ? 3 : Quoted.starts_with("\\\\") ? 2 : 1);
  }
  return Text;
}

} // namespace mirfix
