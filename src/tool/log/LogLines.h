// What terminals, test runners and -print-changed=diff add to a log's lines.

#pragma once

#include "support/LLVM.h"

#include <optional>
#include <string>

namespace mirfix {

// The words by which a line of LLVM's is known, whatever precedes them.
constexpr llvm::StringLiteral DumpStart = "# Machine code for function ";
constexpr llvm::StringLiteral DumpEnd = "# End machine code for function ";
constexpr llvm::StringLiteral BannerStart = "*** IR Dump ";
constexpr llvm::StringLiteral VerifierBannerStart = "# After ";
constexpr llvm::StringLiteral ComplaintStart = "*** Bad machine code: ";

/// Returns \p Line, or its copy in \p Storage without terminal escapes.
StringRef withoutColours(StringRef Line, std::string &Storage);

/// The log with blanks in place of margins, colours, the marks of a diff and
/// the lines that it deletes, so that all else keeps its line and column. Only
/// what follows a colour in the midst of a line moves left. Returns nothing if
/// the log is plain already.
std::optional<std::string> plainLog(StringRef Log);

} // namespace mirfix
