#pragma once

#include "support/LLVM.h"

namespace mirfix {

/// Whether the path leads to an open descriptor, as /dev/stderr does.
bool namesDescriptor(StringRef Path);

/// Replaces the file whole or not at all, but adds to a descriptor or a device.
/// "-" is standard output.
Error writeOutput(StringRef Path, StringRef Text);

/// Lets \p Write print to standard output or error, through a buffer.
std::error_code writeStream(int Descriptor,
                            llvm::function_ref<void(raw_ostream &)> Write);

/// Quotes a word for a POSIX shell, if it needs that.
std::string shellWord(StringRef Word);

/// As shellWord, and not to be taken for an option.
inline std::string shellPath(StringRef Path) {
  return shellWord((Path.starts_with("-") ? "./" : "") + Path.str());
}

} // namespace mirfix
