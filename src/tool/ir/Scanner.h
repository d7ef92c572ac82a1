// Cuts IR into tokens and top-level entities, without parsing it.
//
// LLLexer would serve, but it is too slow for megabytes of bodies and metadata,
// and it stops at the keywords of other releases.

#pragma once

#include "source/Lines.h"

namespace mirfix {

inline bool hasSigil(StringRef Token) {
  return !Token.empty() &&
         (Token[0] == '%' || Token[0] == '@' || Token[0] == '!' ||
          Token[0] == '$' || Token[0] == '^');
}

/// Removes a word, a label, a name, a string or one other character, and the
/// blanks and comments before it.
StringRef takeToken(StringRef &Text);

/// Whether the next token starts with \p C.
bool isNext(StringRef Text, char C);

/// Removes a token, or all of a group in brackets.
StringRef takeGroup(StringRef &Text);

/// Removes a top-level entity, however it is spread over lines. A function's
/// body falls into pieces, each of which starts with an instruction's result.
StringRef takeEntity(StringRef &Text);

/// Removes all up to the end of the next name, such as "%t", "!3" or "#0", and
/// returns that. It reads MIR too, where ';' may stand in a bare name.
StringRef takeReference(StringRef &Line);

/// The same for the next name with an '@'.
StringRef takeGlobalName(StringRef &Text);

/// A function, or any other line at the top level.
struct IREntity {
  StringRef Name;   ///< As others refer to it: "@f", "!3", "#0". May be empty.
  StringRef Text;   ///< Whole lines.
  StringRef Header; ///< Of a function with a body: up to its brace.
};

/// \p IR is laid out as LLVM prints it.
std::vector<IREntity> entitiesOf(StringRef IR);

} // namespace mirfix
