// Runs a Program in a World, and keeps the Trace.
//
// Registers and memory are bytes, each with its undefined bits and the step
// that wrote it. Kill and dead flags do nothing: a register holds what it
// holds. But the function from before a pass is read as weakly as a pass may
// read it. There a value that the flags have given up is undefined, and the run
// ends where the program's behaviour is.

#pragma once

#include "values/Trace.h"

namespace mirfix::values {

/// A sign that an input was given a value that does not suit its use.
struct Misfit {
  enum Kind : uint8_t { None, NullPointer, OddFloat, Overrun } Is = None;
  StepIndex Step = 0;
  uint32_t NumSources = 0; ///< Of that step, by then.
  uint64_t Value = 0;
};

class Machine {
public:
  /// Gives an input that nothing has filed, by who asks and how many bytes.
  using Chooser = std::function<uint64_t(uint64_t, unsigned, Extension)>;

  Machine(const Program &Code, const Program &Before, const Program &After);

  void start(World &In, size_t MaxSteps, Chooser Choose = nullptr);
  /// Runs an instruction or a packet, and enters at most one block.
  void step();
  /// After it has run out of steps.
  void resume(size_t NewMaxSteps);
  void finish();
  void run(World &In, size_t MaxSteps);
  /// To just before the instruction or packet that has this step.
  void rewind(StepIndex To);

  /// Null for what came in at the entry.
  const Instruction *instrAt(StepIndex Step) const {
    InstrIndex Index = Run.Steps[Step].Instr;
    return Index.isValid() ? &Code.Instrs[Index] : nullptr;
  }

  const Program &Code;
  const bool IsReference;
  Trace Run;
  Misfit Unfit;       ///< The first of the last step.
  uint64_t Spent = 0; ///< Steps, over all runs.

private:
  // Machine.cpp
  void enter(BlockIndex To);
  void begin(InstrIndex Index);
  void execute(InstrIndex Index);
  void skip(bool IsUndefined);
  void copy(const Operand &To, const Operand &From);
  void observe(InstrIndex Index, Bits Target, StepIndex From);
  void finishCall();
  void jumpTo(Bits Address);
  uint32_t choose(uint64_t Key, uint32_t Natural);
  void stop(Stop Why);

  // Evaluate.cpp
  Bits evaluate(const Node &Tree, unsigned Lane = 0) {
    if (Tree.Does == Op::Number || Tree.Does == Op::Local)
      return Lane                      ? Bits()
             : Tree.Does == Op::Number ? Bits{Tree.Number}
                                       : Locals[Tree.Number];
    if (Tree.Does == Op::Operand && Tree.Number < Instr->NumNamed)
      return read(Operands[Tree.Number], Tree.Number, Lane);
    return isPure(Tree.Does) ? compute(Tree, Lane) : evaluateInner(Tree, Lane);
  }
  Bits evaluateInner(const Node &Tree, unsigned Lane);
  Bits compute(const Node &Tree, unsigned Lane);
  void runOpaque();
  Bits address(const Node &Tree);
  Bits compare(const Node &Tree);
  Bits field(const Node &Tree, unsigned Lane);
  void assign(const Node &To, const Node &From);
  Operand operandAt(const Node &Tree) const;
  uint16_t placeOf(const Node &Tree) const;

  // Storage.cpp
  void undoTo(size_t Size);
  Bits read(const Operand &From, uint16_t Place, unsigned Lane);
  void write(const Operand &To, unsigned Lane, Bits Value);
  void loseStackPointer();
  void destroy(const Operand &To);
  void receive(const Operand &To, Input::Kind Is, Extension Promise);
  uint64_t take(const Input &Asked, uint64_t Asker, Register Reg,
                Extension Promise);
  Bits load(Bits Address, unsigned Size);
  void store(Bits Address, unsigned Size, Bits Value);
  Zone zoneOf(uint64_t Address);
  uint32_t epochOf(Zone Is) const;
  void addSource(StepIndex Writer, uint16_t Place, Register Reg, Bits Value);
  void noteMisfit(Misfit::Kind Is, uint64_t Value);
  void put(uint32_t Where, Byte New);
  void commit();

  Executed &current() { return Run.Steps.back(); }
  void markUnsure(bool IsUnsure) {
    current().IsUnsure |= IsUnsure;
    current().IsInexact |= IsUnsure;
  }
  StepIndex now() const { return Run.Steps.size() - 1; }

  FrameLayout Frame;
  World *Outside = nullptr;
  Chooser Choose;
  size_t MaxSteps = 0;
  /// The registers, and then each word of memory that was ever stored to.
  std::vector<Byte> Bytes;
  llvm::DenseMap<uint64_t, uint32_t> Words;
  struct Write {
    ByteRange To;
    Bits Value; ///< Of the first eight bytes. A longer one repeats them.
    StepIndex Writer;

    Byte byte(unsigned At) const {
      return {uint8_t(Value.Value >> 8 * At % 64),
              uint8_t(Value.Undefined >> 8 * At % 64), Writer};
    }
  };
  std::vector<Write> Pending;
  InstrIndex Next;

  // Of the instruction at hand.
  const Instruction *Instr = nullptr;
  const Operand *Operands = nullptr;
  std::array<Bits, Meaning::MaxLocals> Locals;
  uint64_t AlreadyRead = 0;
  bool InDoubt = false; ///< An undefined value decides whether this happens.
  bool HasAddress = false;
  std::optional<Bits> Callee;
  BlockIndex Taken;
};

} // namespace mirfix::values
