// The meanings of one target's opcodes: the built-in table, and then the
// user's.

#pragma once

#include "meanings/BodyParser.h"
#include "mirfix/Check.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class MCInstrInfo;
class MCRegisterInfo;
class Triple;
} // namespace llvm

namespace mirfix::values {

/// The triples on a table's `target` line.
SmallVector<StringRef> targetsOf(StringRef Text);

class Table {
public:
  /// Of \p Extra it reads those that are for the target. An error begins with
  /// the file and the line.
  static Expected<std::unique_ptr<Table>>
  read(const llvm::Triple &Target, const llvm::MCInstrInfo &Opcodes,
       const llvm::MCRegisterInfo &Registers, ArrayRef<MeaningsFile> Extra);

  /// Null if it has none.
  const Meaning *of(unsigned Opcode) const { return ByOpcode[Opcode]; }
  /// Whether a predicate with this code holds. Null if the table does not say.
  const Node *holds(unsigned Code) const {
    return Code < Holds.size() ? Holds[Code] : nullptr;
  }
  /// What a target flag makes of an address, if that is known.
  std::optional<uint64_t> applyFlag(StringRef Name, uint64_t Address) const;

  /// For what LLVM says is a spill or a reload: (value slot bytes).
  Meaning Spill, Reload;
  bool IsForTarget = false; ///< Some table is.
  std::optional<int64_t> FrameBase;
  /// The super-register whose rest a write of the register zeroes.
  llvm::DenseMap<unsigned, unsigned> ClearedWith;
  llvm::StringMap<unsigned> BitsOfClass;
  std::vector<unsigned> NamedRegisters;

private:
  friend class TableReader;

  std::deque<Node> Nodes;
  std::deque<Meaning> Entries;
  std::vector<const Meaning *> ByOpcode;
  SmallVector<const Node *, 16> Holds;
  llvm::StringMap<const Node *> Flags;
};

} // namespace mirfix::values
