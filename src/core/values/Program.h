// A function as plain data that a Machine can run. It outlives the
// MachineFunction, and a dump, a log and a live pipeline all give the same one,
// but for what its memory operands name.

#pragma once

#include "dataflow/WideReads.h"
#include "meanings/TargetMeanings.h"

#include "llvm/CodeGen/MachineMemOperand.h"

namespace mirfix::values {

struct Operand {
  enum Kind : uint8_t { Absent, Register, Immediate, Object, Block };

  Kind Is = Absent;
  uint8_t Width = 64; ///< A write keeps only these bits of each word.
  bool IsDef : 1 = false;
  bool IsRead : 1 = false; ///< The instruction computes with it.
  bool IsUndef : 1 = false;
  bool IsReserved : 1 = false;
  bool IsImplicit : 1 = false;
  bool TakesNew : 1 = false;    ///< It gets what its own packet writes.
  bool IsInexact : 1 = false;   ///< Number only stands for what is not known.
  bool IsDestroyed : 1 = false; ///< The instruction leaves it undefined.
  bool IsCleared : 1 = false;   ///< The instruction leaves it zero.
  bool IsOwed : 1 = false;      ///< A return hands it back to the caller.
  uint16_t Index = None;        ///< Among the operands in MIR.
  uint16_t TiedTo = None;       ///< Among these.
  /// For each 32nd of it, or each byte: on some path the flags leave it no
  /// value.
  uint32_t Broken = 0;
  llvm::Register Reg = {};
  ByteRange Bytes = {};
  uint64_t Number = 0; ///< A value, an address, a frame index or a block.

  static constexpr uint16_t None = 0xFFFF;
  uint32_t partOf(unsigned Byte) const {
    return 1U << (Bytes.Size <= 32 ? Byte : 32 * Byte / Bytes.Size);
  }
  unsigned site() const { return Index == None ? Site::None : Index; }
};

/// What an argument or a result is promised to fit in, by `zeroext` or
/// `signext`.
struct Extension {
  uint8_t Bits = 64;
  bool AllowsNegative = true;

  bool holdsFor(int64_t Value) const {
    return (AllowsNegative || Value >= 0) &&
           (Bits == 1 ? Value == 0 || Value == 1 : llvm::isIntN(Bits, Value));
  }
};

struct Instruction {
  enum Form : uint8_t {
    Nothing,   ///< It only destroys what its operands say.
    Described, ///< By Entry.
    Copies,    ///< Its first operands are pairs: to, from.
    Phi,       ///< Its def, and then pairs: from, block.
    Jump,      ///< To its block.
    Transfer,  ///< A call or return that needs no entry.
    Opaque,    ///< An unknown function of its inputs.
  };
  /// What its memory operands say.
  enum Memory : uint8_t { Unsaid, Ordinary, Spill, Outgoing, Pushed };

  Form Is = Opaque;
  Memory Touches = Unsaid;
  uint8_t PredicateCode = 0;
  Extension Result;
  bool OnlyMoves : 1 = false; ///< It passes values on, and computes none.
  bool Branches : 1 = false, Calls : 1 = false, Leaves : 1 = false;
  bool IsHelper : 1 = false; ///< A call that the caller's code does not see.
  bool Throws : 1 = false;   ///< It may go on at the block's landing pad.
  bool IsSealed : 1 = false; ///< Opaque, and yet its made-up results are exact.
  bool MayMoveStack : 1 = false; ///< By an amount that is not known.
  bool WithNext : 1 = false;     ///< In one packet.
  bool HasEffect : 1 = false;    ///< If it is opaque: it writes memory, or may.
  bool IsVolatile : 1 = false, IsInvariant : 1 = false;
  bool NoSignedWrap : 1 = false, NoUnsignedWrap : 1 = false;
  bool HasBrokenRead : 1 = false, IsLeftOutSpill : 1 = false;
  bool HasUnsetImplicit : 1 = false; ///< An implicit use is undef.
  /// Opaque, and it stands for code that may also call, store or trap.
  bool IsMacro : 1 = false;
  bool Commutes : 1 = false; ///< In its first two inputs.
  /// A pass may change its result and no count of kinds: it may be
  /// reassociated, or its predicate or the memory that it reads is not known.
  bool IsPliable : 1 = false;
  /// Among its operands, where the entry's come first.
  uint16_t NumNamed = 0, Tested = Operand::None, Optional = Operand::None;
  uint32_t FirstOperand = 0, NumOperands = 0;
  uint32_t FirstMemoryOperand = 0, NumMemoryOperands = 0;
  uint32_t Mask = ~0U; ///< In Program::Clobbers.
  unsigned Opcode = 0;
  Register Unneeded; ///< An implicit def that is dead, and not worked out.
  BlockIndex Block;
  const Meaning *Entry = nullptr;
  const Node *Body = nullptr; ///< The entry's, with its immediates worked in.
  uint64_t Family = 0;        ///< A hash of its entry or opcode.
  uint64_t Kind = 0;          ///< Of that and its constants: what it computes.
  uint64_t Text = 0;          ///< Of that and its registers.

  bool computes() const { return !OnlyMoves && !Branches && !Calls && !Leaves; }
  bool isGuarded() const {
    return Tested != Operand::None && !Branches && !Leaves;
  }
};

struct BasicBlock {
  IndexRange<InstrIndex> Instrs;
  SmallVector<BlockIndex, 2> Succs, Preds;
  /// Every block that it names, in order, and then the one that it falls into.
  SmallVector<BlockIndex, 2> Targets;
  BlockIndex Next, Pad;
  unsigned Number = 0;
  unsigned Table = ~0U; ///< That its indirect branch goes through.
  bool Leaves = false, IsReachable = false, HasGuards = false, HasPhis = false;
  uint64_t Text = 0; ///< A hash of its instructions.
  uint64_t Body = 0; ///< Of those that are no branches.
  SmallVector<Operand, 0> FromUnwinder;
};

struct StackSlot {
  int64_t Offset = 0;
  uint64_t Size = 0; ///< Zero if it is dead, or allocated at run time.
  bool IsSpill = false, IsAddressTaken = false;
  std::optional<int64_t> LocalOffset;
  unsigned References = 0;
};

struct Program {
  /// The function must have been through instruction selection.
  Program(const Effects &Fx, const Declared &Claims,
          ArrayRef<MeaningsFile> Extra);

  ArrayRef<Operand> operandsOf(const Instruction &Instr) const {
    return {Operands.data() + Instr.FirstOperand, Instr.NumOperands};
  }
  ArrayRef<llvm::MachineMemOperand>
  memoryOperandsOf(const Instruction &Instr) const {
    return {MemoryOperands.data() + Instr.FirstMemoryOperand,
            Instr.NumMemoryOperands};
  }
  unsigned numDefs(const Instruction &Instr) const {
    return llvm::count_if(operandsOf(Instr), [](const Operand &Each) {
      return Each.IsDef && !Each.IsImplicit;
    });
  }
  Site siteOf(InstrIndex Instr, unsigned Operand = Site::None) const {
    return Instr.isValid()
               ? Site{Instrs[Instr].Block.number(), Instr.number(), Operand}
               : Site{0};
  }

  std::shared_ptr<TargetMeanings> Target;
  WideReads Wide;
  IndexedVector<BlockIndex, BasicBlock> Blocks;
  IndexedVector<InstrIndex, Instruction> Instrs;
  std::vector<Operand> Operands;
  /// What they point to may be read only if there is IR.
  std::vector<llvm::MachineMemOperand> MemoryOperands;
  /// Set if they name its values, as they do only in a live pipeline.
  const llvm::Function *IR = nullptr;
  /// For each register mask, the bytes that it destroys and the function uses.
  std::vector<std::vector<uint32_t>> Clobbers;
  uint32_t RegisterBytes = 0;
  unsigned PointerBytes = 4;
  SmallVector<Operand, 4> Arguments;
  Extension OfArguments;
  Operand StackPointer;
  Register FramePointer;

  /// The jump tables, and then the blocks whose address is taken.
  std::vector<std::vector<BlockIndex>> Tables;
  unsigned EntryBytes = 4;
  bool TablesAreRelative = false;
  llvm::DenseMap<uint64_t, BlockIndex> BlockAt;
  llvm::DenseMap<uint64_t, uint8_t> Constants;

  /// By frame index, plus NumFixed.
  std::vector<StackSlot> Slots;
  unsigned NumFixed = 0;
  uint64_t StackSize = 0;
  int64_t FrameOffset = 0; ///< From the entry's stack pointer to offset 0.
  bool FrameIsFinal = false, HasAllocas = false;
  /// Fixed objects may not be at their offsets: on Windows one stands for the
  /// frame pointer, and X86's interrupts push no return address.
  bool HasFloatingArguments = false;
  /// The offsets do not say where the objects are: the prologue realigns the
  /// stack, or makes room for variable arguments.
  bool HasFloatingObjects = false;
  bool IsFromLog = false, CannotRun = false;
};

} // namespace mirfix::values
