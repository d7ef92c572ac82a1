#include "values/Omissions.h"

using namespace llvm;

namespace mirfix::values {

bool isDropped(ByteRange Bytes, const Program &After, const Instruction &User) {
  auto Overlaps = [&](const Operand &Each) {
    return Each.Bytes.overlaps(Bytes);
  };
  return none_of(After.operandsOf(User),
                 [&](const Operand &Each) {
                   return !Each.IsDef && !Each.IsDestroyed && !Each.IsOwed &&
                          Overlaps(Each);
                 }) &&
         any_of(concat<const Operand>(After.Operands, After.Arguments),
                Overlaps);
}

static auto transfersOf(const Program &Side, BlockIndex Block) {
  return make_filter_range(Side.Blocks[Block].Instrs, [&](InstrIndex Each) {
    return Side.Instrs[Each].Calls || Side.Instrs[Each].Leaves;
  });
}

/// They name a direct call's callee.
static SmallVector<uint64_t> constantsOf(const Program &Side,
                                         const Instruction &Instr) {
  SmallVector<uint64_t> Found;
  for (const Operand &Each : Side.operandsOf(Instr))
    if (Each.Is == Operand::Immediate)
      Found.push_back(Each.Number);
  return Found;
}

static bool isHandedOver(const Operand &Each) {
  return Each.IsRead && Each.IsImplicit && !Each.IsReserved && !Each.IsOwed &&
         !Each.IsUndef && !Each.Broken && Each.Reg.isPhysical();
}

std::set<Omission> findOmissions(const Program &Before, const Program &After,
                                 const Changes &Changed) {
  // Two blocks may have changed places, with calls of one variadic function.
  DenseMap<uint64_t, int> Vanished;
  for (const Program *Side : {&Before, &After})
    for (BlockIndex Block : Changed.blocksOf(*Side))
      for (InstrIndex Each : transfersOf(*Side, Block))
        Vanished[Side->Instrs[Each].Text >> 1] += Side == &Before ? 1 : -1;

  std::set<Omission> Found;
  for (BlockIndex Block : Changed.blocksOf(After)) {
    if (!Changed.counterpart(Block).isValid())
      continue;
    for (auto [From, To] : zip(transfersOf(Before, Changed.counterpart(Block)),
                               transfersOf(After, Block))) {
      const Instruction &Old = Before.Instrs[From], &New = After.Instrs[To];
      if (constantsOf(Before, Old) != constantsOf(After, New) ||
          Old.Calls != New.Calls || Old.Leaves != New.Leaves ||
          Vanished.lookup(Old.Text >> 1) <= 0)
        continue;
      if (Old.Mask != ~0U && New.Mask == ~0U && !New.Leaves)
        Found.insert({From, To, {}});
      if (Old.Opcode != New.Opcode || !Changed.keepsGraph() ||
          Vanished.lookup(New.Text >> 1) >= 0)
        continue;
      for (const Operand &Use : Before.operandsOf(Old))
        if (isHandedOver(Use) && isDropped(Use.Bytes, After, New))
          Found.insert({From, To, Use.Reg});
    }
  }
  return Found;
}

} // namespace mirfix::values
