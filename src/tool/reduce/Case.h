// What is being reduced: llc's options, one comment line for each, and then MIR
// or IR. As one text, all of it can be cut in the same way.

#pragma once

#include "ir/Scanner.h"
#include "syntax/Statements.h"

namespace mirfix {

/// Leaves out the comments and the empty lines of \p Code.
std::string makeCase(ArrayRef<std::string> Options, StringRef Code);
std::string optionLines(StringRef Option);

std::vector<std::string> optionsOf(StringRef Case);
StringRef codeOf(StringRef Case);

struct StatementText : Statement {
  /// Whole lines. A `/* */` comment may spread it over more than one.
  StringRef Lines;
};

struct BlockText {
  StatementText Label;
  std::vector<StatementText> Statements;
  StringRef Text; ///< Whole lines.

  const StatementText *find(Statement::StatementKind Kind) const;
};

struct FunctionOutline : FunctionText {
  StringRef Document;
  std::vector<BlockText> Blocks;
};

/// The parts of a case, or of any MIR, as pieces of its text.
struct Outline {
  explicit Outline(StringRef Text);

  StringRef Text, IR;
  std::vector<IREntity> Entities;
  std::vector<FunctionOutline> Functions;
  std::vector<StatementText> Statements; ///< Of all blocks.
};

/// Puts Text in the place of Range, which is a piece of the text to shrink.
struct Splice {
  StringRef Range;
  std::string Text = {};
};

/// One step towards a smaller text. No series of cuts may go on for ever.
using Cut = std::vector<Splice>;
using CutList = std::vector<Cut>;
using CutFinder = void (*)(const Outline &Case, CutList &Cuts);

/// A splice for each match of \p Pattern in \p Range, which puts \p New in the
/// place of its first group.
Cut substituting(StringRef Range, StringRef Pattern, StringRef New = "");

/// Adds each such splice as a cut of its own.
void cutEach(CutList &Cuts, StringRef Range, StringRef Pattern,
             StringRef New = "");

} // namespace mirfix
