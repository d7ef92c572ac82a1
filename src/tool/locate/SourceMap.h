// From a Site to its bytes. Made only for functions that have findings.

#pragma once

#include "mirfix/model/Finding.h"
#include "source/Patch.h"
#include "syntax/Statements.h"

namespace mirfix {

class SourceMap {
public:
  struct LiveInList {
    StringRef Text;
    SmallVector<StringRef, 0> Entries;
  };

  struct Block {
    unsigned Id = 0;
    StringRef Label;
    SmallVector<LiveInList, 1> LiveIns;
    StringRef LastOfHead; ///< The label, or the last list after it.
    StringRef FirstInside;
    StringRef Last;
  };

  SourceMap(StringRef Document, bool IsLog);

  StringRef document() const { return Document; }
  const FunctionText &function() const { return Function; }
  const Block &block(unsigned Index) const { return Blocks[Index]; }

  bool hasSitesOf(const SourceMap &Other) const {
    return Blocks.size() == Other.Blocks.size() &&
           Instructions.size() == Other.Instructions.size();
  }

  /// Its items are in the order of the MachineInstr's operands.
  const Statement &instruction(unsigned Index) const;
  StringRef range(Site Where) const;

private:
  StringRef Document;
  FunctionText Function;
  std::vector<Block> Blocks;
  std::vector<const char *> Instructions;
  /// Kept, since each operand of a wide instruction may have a finding.
  mutable std::map<unsigned, Statement> Scanned;
};

/// Offsets are into the map's document, in order. Of two edits that collide,
/// one is left out: checking the result again brings it back if still needed.
std::vector<Patch> patchesFor(const SourceMap &Map, std::vector<Edit> Edits);

} // namespace mirfix
