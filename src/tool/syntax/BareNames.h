// llc prints the names of blocks, stack objects and symbols without quotes,
// whatever they hold, and then cannot read them back. This finds their ends.

#pragma once

#include "source/Lines.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace mirfix {

/// What tells where the bare names of one function end.
struct NameSyntax {
  bool IsLog = false;
  /// By id, the names of stack objects that are no identifiers.
  std::map<unsigned, std::string> OddStackNames;
};

/// As in MIR's lexer.
inline bool isIdentifierChar(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '-' || C == '.' || C == '$';
}

/// Removes "- { id: 0, name: a,b" from a stack object as llc writes it, and
/// returns the name as written. That is empty for a fixed object, and null for
/// any other form.
StringRef takeObjectHead(StringRef &Object, unsigned &Id);

/// From the text of the key `stack`.
std::map<unsigned, std::string> oddStackNames(StringRef Stack);

size_t measureOpaque(StringRef Text, const NameSyntax &Function);

/// The length of the string, comment, stack object or symbol at the front of
/// \p Text, in which punctuation means nothing. Zero if there is none, or it is
/// never closed.
inline size_t opaqueLength(StringRef Text, const NameSyntax &Function) {
  char C = Text.empty() ? 0 : Text[0];
  return C == '"' || C == '/' || C == '%' || C == '<'
             ? measureOpaque(Text, Function)
             : 0;
}

/// The colon that ends a label whose name may be anything, or npos.
size_t findLabelEnd(StringRef Line);

/// Other names and strings have escapes. \p Quoted is without its quotes.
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
