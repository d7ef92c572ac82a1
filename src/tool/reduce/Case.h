// What is being reduced: llc's options, one comment line for each, and then MIR
// or IR. As one text, all of it can be cut in the same way.

#pragma once

#include "reduce/Search.h"
#include "syntax/Statements.h"

namespace mirfix {

/// Leaves out the comments and the empty lines of \p Code.
std::string makeCase(ArrayRef<std::string> Options, StringRef Code);
std::string optionLines(StringRef Option);

std::vector<std::string> optionsOf(StringRef Case);
StringRef codeOf(StringRef Case);

/// A `/* */` comment may spread a statement over more than one.
StringRef linesOf(StringRef Case, const Statement &Line);

struct BlockText {
  Statement Label;
  std::vector<Statement> Statements;
  StringRef Text; ///< Whole lines.

  const Statement *find(Statement::Kind Kind) const;
};

struct FunctionOutline {
  StringRef Document;
  FunctionText Parts;
  std::vector<BlockText> Blocks;
};

std::vector<FunctionOutline> functionsOf(StringRef MIR);

/// \p Range lies in \p Text.
inline Patch replacing(StringRef Text, StringRef Range, StringRef New = "") {
  return {size_t(Range.begin() - Text.begin()),
          size_t(Range.end() - Text.begin()), New.str()};
}

/// A patch for each match of \p Pattern in \p Range, which puts in place of its
/// first group what \p Replace makes of that.
Cut substituting(StringRef Text, StringRef Range, StringRef Pattern,
                 llvm::function_ref<std::string(StringRef)> Replace = {});

/// Adds each patch as a cut of its own.
void addEach(std::vector<Cut> &Cuts, const Cut &Patches);

} // namespace mirfix
