#include "values/Undefined.h"

using namespace llvm;

namespace mirfix::values {
namespace {

/// The bytes of registers that some instruction may leave without a value.
class Doubtful {
public:
  explicit Doubtful(const Program &Code)
      : Code(Code), Bytes(Code.RegisterBytes), Written(Code.RegisterBytes) {
    for (const Operand &Each : Code.Operands)
      for (unsigned At = 0; Each.IsDef && At != Each.Bytes.Size; ++At)
        Written.set(Each.Bytes[At]);
    // A chain of moves against the layout takes a round for each.
    for (unsigned Round = 0; std::exchange(HasGrown, false); ++Round) {
      for (const Instruction &Instr : Code.Instrs)
        follow(Instr);
      if (Round == MaxRounds)
        Bytes.set();
    }
  }

  bool mayLack(const Operand &Read) const {
    return Read.IsUndef || Read.Broken ||
           any_of(seq(Read.Bytes.Size), [&](unsigned At) {
             return Bytes.test(Read.Bytes[At]) ||
                    (Read.Reg.isVirtual() && !Written.test(Read.Bytes[At]));
           });
  }

private:
  static constexpr unsigned MaxRounds = 8;

  void follow(const Instruction &Instr) {
    ArrayRef<Operand> All = Code.operandsOf(Instr);
    bool Passes = Instr.OnlyMoves && any_of(All, [&](const Operand &Each) {
                    return !Each.IsDef && (Each.Is == Operand::Absent
                                               ? Instr.Is == Instruction::Copies
                                               : Each.IsRead && mayLack(Each));
                  });
    if (Instr.Touches == Instruction::Spill) {
      HasGrown |= Passes && !std::exchange(SpillsNothing, true);
      Passes |= SpillsNothing;
    }
    for (const Operand &Each : All)
      if (!Instr.Calls && (Each.IsDestroyed || (Each.IsDef && Passes)))
        for (unsigned At = 0; At != Each.Bytes.Size; ++At) {
          HasGrown |= !Bytes.test(Each.Bytes[At]);
          Bytes.set(Each.Bytes[At]);
        }
  }

  const Program &Code;
  BitVector Bytes, Written;
  bool HasGrown = true, SpillsNothing = false;
};

} // namespace

static bool isUndefRead(const Operand &Each) {
  return Each.IsRead && Each.IsUndef;
}

std::optional<Cause> findLostValue(const Program &Before, const Program &After,
                                   const Changes &Changed) {
  // Instructions are paired by their order, which a pass may change.
  auto Count = [](const Program &Side) {
    return count_if(Side.Instrs, [&](const Instruction &Each) {
      return !Each.OnlyMoves && any_of(Side.operandsOf(Each), isUndefRead);
    });
  };
  if (Count(After) <= Count(Before))
    return std::nullopt;
  std::optional<Doubtful> Old;
  for (BlockIndex Block : Changed.blocksOf(After))
    for (InstrIndex Each : After.Blocks[Block].Instrs) {
      const Instruction &Instr = After.Instrs[Each];
      const auto *Read = find_if(After.operandsOf(Instr), isUndefRead);
      if (Read == After.operandsOf(Instr).end() || Instr.OnlyMoves ||
          Changed.hasChanged(Instr.Kind))
        continue;
      InstrIndex Was = Changed.counterpart(Each);
      if (!Was.isValid() || Before.Instrs[Was].Kind != Instr.Kind ||
          Before.Instrs[Was].NumOperands != Instr.NumOperands)
        continue;
      if (const Operand &Own = Before.operandsOf(
              Before.Instrs[Was])[Read - After.operandsOf(Instr).begin()];
          !Own.IsRead || Own.IsImplicit != Read->IsImplicit)
        continue;
      if (!Old)
        Old.emplace(Before);
      if (any_of(Before.operandsOf(Before.Instrs[Was]),
                 [&](const Operand &Own) {
                   return Own.IsRead && Old->mayLack(Own);
                 }))
        continue;
      Cause Lost;
      Lost.Is = Cause::NoInput;
      Lost.Reader = Each;
      Lost.OldReader = Was;
      Lost.Operand = Read->site();
      Lost.Reg = Read->Reg;
      return Lost;
    }
  return std::nullopt;
}

} // namespace mirfix::values
