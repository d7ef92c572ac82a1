// Tells what an input holds, by its bytes.

#pragma once

#include "source/Source.h"

namespace mirfix {

enum class InputKind {
  MIR, ///< It starts as a YAML document does, and may still be damaged.
  Log, ///< It has `# Machine code for function` dumps.
  IR,  ///< Any other text: only LLVM's parser can tell more.
  Bitcode,
  Empty,
  Unsupported, ///< Such as gzip, UTF-16 or Markdown.
};

struct Classification {
  InputKind Kind;
  /// If it is empty or unsupported: says so, and what to do about it.
  std::optional<TextProblem> Problem = {};
};

Classification classifyInput(StringRef Text);

/// C and C++ are known by the name, since only their compiler reads them.
bool isSourceFile(StringRef Path);

// The words by which a line of LLVM's is known, whatever precedes them.
constexpr llvm::StringLiteral ComplaintStart = "*** Bad machine code: ";
constexpr llvm::StringLiteral FatalErrorStart = "LLVM ERROR: ";
constexpr llvm::StringLiteral BackEndErrorStart = "error in backend: ";
constexpr llvm::StringLiteral DumpStart = "# Machine code for function ";
constexpr llvm::StringLiteral DumpEnd = "# End machine code for function ";

/// Skips the escape sequences at the front, in the forms of ECMA-48.
StringRef skipEscapes(StringRef Text);

/// Returns \p Line, or its copy in \p Storage without terminal escapes.
StringRef withoutColours(StringRef Line, std::string &Storage);

} // namespace mirfix
