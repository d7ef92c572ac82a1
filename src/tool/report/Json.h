// What the JSON formats share.

#pragma once

#include "report/Report.h"
#include "support/LLVM.h"

#include "llvm/Support/JSON.h"

namespace mirfix {

/// JSON must be UTF-8, and a name in a file need not be.
inline std::string validText(StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

inline void writeTexts(llvm::json::OStream &Out, StringRef Key,
                       ArrayRef<std::string> Texts) {
  Out.attributeArray(Key, [&] {
    for (const std::string &Text : Texts)
      Out.value(validText(Text));
  });
}

void writeBaselineEntry(llvm::json::OStream &Out, const BaselineEntry &Entry);

/// The members of a file's object that say what was not checked.
void writeFileStatus(llvm::json::OStream &Out, const FileReport &File);

} // namespace mirfix
