#include "values/Changes.h"

#include "support/Hash.h"

using namespace llvm;

namespace mirfix::values {

static std::array<uint64_t, 2> keysOf(const BasicBlock &From,
                                      const BasicBlock &To) {
  return {mix(From.Number + 1, To.Number) >> 1, mix(From.Body, To.Body) >> 1};
}

Changes::Changes(const Program &Before, const Program &After)
    : Before(Before), After(After), OldOf(After.Blocks.size()),
      OldBlocks(Before.Blocks.size()), NewBlocks(After.Blocks.size()) {
  pairBlocks();
  countKinds(Before, -1);
  countKinds(After, 1);
  for (const Program *Side : {&Before, &After})
    for (const BasicBlock &From : Side->Blocks)
      for (BlockIndex To : KeepsGraph ? ArrayRef<BlockIndex>() : From.Succs)
        for (uint64_t Key : keysOf(From, Side->Blocks[To]))
          Edges[Side == &After].insert(Key);
}

bool Changes::keepsEdge(const Program &Side, BlockIndex From,
                        BlockIndex To) const {
  return KeepsGraph ||
         any_of(keysOf(Side.Blocks[From], Side.Blocks[To]), [&](uint64_t Key) {
           return Edges[&Side != &After].contains(Key);
         });
}

void Changes::pairBlocks() {
  KeepsGraph = std::ranges::equal(
      Before.Blocks, After.Blocks,
      [](const BasicBlock &Old, const BasicBlock &New) {
        return std::ranges::is_permutation(Old.Succs, New.Succs);
      });
  DenseMap<uint64_t, SmallVector<BlockIndex, 1>> ByText;
  for (BlockIndex Old : reverse(Before.Blocks.indices()))
    if (Before.Blocks[Old].IsReachable) {
      OldBlocks.insert(Old);
      if (!KeepsGraph && Old != EntryBlock)
        ByText[Before.Blocks[Old].Text >> 1].push_back(Old);
    }
  for (BlockIndex New : After.Blocks.indices())
    if (KeepsGraph || (New == EntryBlock && !Before.Blocks.empty()))
      OldOf[New] = New;
    else if (auto &Same = ByText[After.Blocks[New].Text >> 1];
             !Same.empty() && After.Blocks[New].IsReachable)
      OldOf[New] = Same.pop_back_val();

  // The same branches lead to the same blocks, whatever has become of those.
  IndexSet<BlockIndex> IsPaired(Before.Blocks.size());
  for (BlockIndex Old : OldOf)
    if (Old.isValid())
      IsPaired.insert(Old);
  for (BlockIndex New : After.Blocks.indices())
    if (OldOf[New].isValid() &&
        Before.Blocks[OldOf[New]].Text == After.Blocks[New].Text)
      for (auto [From, To] :
           zip(Before.Blocks[OldOf[New]].Targets, After.Blocks[New].Targets))
        if (!OldOf[To].isValid() && !IsPaired.contains(From) &&
            Before.Blocks[From].Succs.size() == After.Blocks[To].Succs.size())
          IsPaired.insert(OldOf[To] = From);

  for (BlockIndex New : After.Blocks.indices()) {
    const BasicBlock &Block = After.Blocks[New];
    if (OldOf[New].isValid() && Before.Blocks[OldOf[New]].Text == Block.Text &&
        std::ranges::equal(
            Before.Blocks[OldOf[New]].Targets, Block.Targets,
            [&](BlockIndex From, BlockIndex To) { return OldOf[To] == From; }))
      OldBlocks.erase(OldOf[New]);
    else if (Block.IsReachable)
      NewBlocks.insert(New);
  }
}

void Changes::countKinds(const Program &Side, int Weight) {
  for (BlockIndex Block : blocksOf(Side))
    for (InstrIndex Each : Side.Blocks[Block].Instrs) {
      const Instruction &Instr = Side.Instrs[Each];
      if (!Instr.OnlyMoves && Instr.Is != Instruction::Jump)
        Surplus[Instr.Kind >> 1] += Weight;
      if (Instr.Is != Instruction::Nothing && !Instr.Calls && !Instr.Touches &&
          Side.numDefs(Instr) &&
          none_of(Side.operandsOf(Instr),
                  [](const Operand &Own) { return Own.IsRead; }))
        ConstantSurplus[Instr.Kind >> 1] += Weight;
      if (Instr.Tested != Operand::None || (Instr.Branches && !Instr.OnlyMoves))
        DecisionSurplus += Weight;
    }
}

BlockIndex Changes::counterpart(BlockIndex New) const { return OldOf[New]; }

InstrIndex Changes::counterpart(InstrIndex New) const {
  if (!OldInstrOf.empty())
    return OldInstrOf[New];
  OldInstrOf.resize(After.Instrs.size());
  IndexSet<InstrIndex> IsPaired(Before.Instrs.size());
  // First within a block, where that has a counterpart.
  for (bool InBlock : {true, false})
    for (auto Trait :
         {&Instruction::Text, &Instruction::Kind, &Instruction::Family}) {
      DenseMap<uint64_t, std::array<SmallVector<InstrIndex, 1>, 2>> Groups;
      auto GroupOf = [&](const Instruction &Instr, BlockIndex Old) -> auto & {
        return Groups[mix(Instr.*Trait,
                          InBlock && Old.isValid() ? Old.number() + 1 : 0) >>
                      1];
      };
      for (InstrIndex Each : Before.Instrs.indices())
        if (!IsPaired.contains(Each))
          GroupOf(Before.Instrs[Each], Before.Instrs[Each].Block)[0].push_back(
              Each);
      for (InstrIndex Each : After.Instrs.indices())
        if (!OldInstrOf[Each].isValid())
          GroupOf(After.Instrs[Each], OldOf[After.Instrs[Each].Block])[1]
              .push_back(Each);
      for (const auto &[Olds, News] : make_second_range(Groups))
        if (Olds.size() == News.size())
          for (auto [From, To] : zip(Olds, News))
            IsPaired.insert(OldInstrOf[To] = From);
    }
  return OldInstrOf[New];
}

} // namespace mirfix::values
