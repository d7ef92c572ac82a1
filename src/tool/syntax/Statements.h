// Splits a function's body into labels, lists and instructions. It knows the
// punctuation of MIR and nothing of any target.

#pragma once

#include "syntax/FunctionText.h"

namespace mirfix {

struct Statement {
  enum StatementKind {
    Label,
    Successors,
    LiveIns,
    Instruction,
    Annotation, ///< A debug or CFI instruction, which liveness ignores.
    BundleEnd,
    Invalid,
  };

  StatementKind Kind = Invalid;
  /// Up to its last item: without debug location, memory operands or comment.
  StringRef Text;
  /// Operands, the entries of a list, or the attributes of a label.
  SmallVector<StringRef, 16> Items;

  unsigned BlockId = 0;
  unsigned NumDefs = 0;  ///< The items before '='.
  StringRef Flags;       ///< Such as "frame-setup".
  uint32_t FlagBits = 0; ///< The same, as MachineInstr::MIFlag.
  StringRef Opcode;
  StringRef DebugLocation, PreSymbol, PostSymbol;
  StringRef Memory; ///< From "::" to the end of the line.
  bool OpensBundle = false;

  TextProblem Problem; ///< If invalid.
};

StringRef skipComments(StringRef Text);

/// Skips blanks and `/* */` comments.
inline StringRef skipTrivia(StringRef Text) {
  Text = skipBlanks(Text);
  return Text.starts_with("/*") ? skipComments(Text) : Text;
}

class StatementScanner {
public:
  explicit StatementScanner(const FunctionText &Function)
      : StatementScanner(Function, Function.Body) {}
  /// Scans \p Part, which is of the function's body or meant for it.
  StatementScanner(const FunctionText &Function, StringRef Part)
      : Function(Function), At(Part.begin()), End(Part.end()) {}

  /// Returns false at the end. After an invalid statement it goes on with the
  /// next line.
  bool next(Statement &Result);

private:
  StringRef rest() const { return between(At, End); }
  bool atStatementEnd() const;
  void skipSpace() { At = skipTrivia(rest()).begin(); }
  bool skipToStatement();
  void skipTail(Statement &Result);
  bool takeItem(StringRef &Item);
  bool takeItems(Statement &Result, bool MayEndInComma);
  bool scanLabel(Statement &Result);
  bool scanInstruction(Statement &Result);
  bool scanStatement(Statement &Result);
  bool fail(StringRef Where, const char *Message);

  const FunctionText &Function;
  const char *At;
  const char *End;
  TextProblem Problem;
};

/// Removes the name at the front of \p Text, and returns it.
StringRef takeName(StringRef &Text);

/// A register operand's flags.
enum class OperandFlag {
  Implicit,
  ImplicitDef,
  Def,
  Internal,
  Dead,
  Killed,
  Undef,
  EarlyClobber,
  Renamable,
  DebugUse,
  NoFlag,
};

OperandFlag operandFlag(StringRef Word);

/// Removes the flag at the front of \p Operand, and the space after it.
OperandFlag takeOperandFlag(StringRef &Operand);

} // namespace mirfix
