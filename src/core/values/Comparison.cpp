#include "values/Comparison.h"

using namespace llvm;

namespace mirfix {

constexpr size_t MostCandidates = 8;

Comparison::Comparison(const Snapshot &Before, const Snapshot &After)
    : Same(Before, After), Verdicts(Same), Causes(Same) {
  for (OpIndex Op : Before.Ops.indices())
    if (unsigned Hunk = Same.Pairs.Old[Op].Hunk)
      for (const WordRead &Read : Before.readsOf(Op))
        InHunks[{Hunk, Before.Cells[Read.Cell].Name}].emplace_back(Op, &Read);

  for (OpIndex Op : After.Ops.indices()) {
    for (ArrayRef<WordRead> Rest = After.readsOf(Op); !Rest.empty();) {
      ArrayRef<WordRead> Words = Rest.take_while([&](const WordRead &Each) {
        return Each.Operand == Rest[0].Operand;
      });
      Rest = Rest.drop_front(Words.size());
      bool IsCompared = false, IsUnknown = false, IsChanged = false;
      for (const WordRead &Read : Words) {
        std::optional<Verdict> Given = compare(Op, Read);
        IsCompared |= Given.has_value();
        if (!Given || Given->Is == Verdict::Same)
          continue;
        (Given->Is == Verdict::Changed ? IsChanged : IsUnknown) = true;
        remember(Op, Read, *Given);
      }
      (IsChanged   ? Counts.Changed
       : IsUnknown ? Counts.Unknown
                   : Counts.Same) += IsCompared;
    }
  }
  Changes = Causes.take();
}

void Comparison::remember(OpIndex Op, const WordRead &Read,
                          const Verdict &Given) {
  auto Note = [&](InstrIndex Instr, CellIndex Cell) {
    UnitIndex Unit = after().Cells[Cell].Unit;
    if (!Unit.isValid())
      return;
    Verdict &Worst = Doubts.try_emplace({Instr, Unit}, Given).first->second;
    if (Worst.Is != Verdict::Changed &&
        (Given.Is == Verdict::Changed || Given.GainedNewDef))
      Worst = Given;
  };
  Note(after().Ops[Op].Instr, Read.Cell);
  if (Given.Gained.isValid())
    for (const Link &Each :
         chainOf(after(), Read.Cell, Read.Value, Given.Gained))
      if (Each.CopiedFrom.isValid())
        Note(Each.Writer, Each.CopiedFrom);
}

Verdict Comparison::decide(const ReadPair &Reads) {
  Verdict Given = Verdicts.judge(Reads);
  if (Given.Is == Verdict::Changed)
    Causes.add(Reads, Given);
  return Given;
}

/// Copied code reads some of what its original did, and merged code what its
/// originals did together.
bool Comparison::isLikeOthers(OpIndex Op, const WordRead &Read) {
  const Pairing &Own = Same.Pairs.New[Op];
  if (Own.IsExact && before().Edges == after().Edges)
    return false;
  SmallVector<OpIndex> Others = Same.lookAlikes(Op);
  if (Own.IsExact) {
    erase_if(Others, [&](OpIndex Old) { return Same.Pairs.Old[Old].IsExact; });
    Others.push_back(Own.Partner);
  }
  SmallVector<const WordRead *> Reads;
  for (OpIndex Old : Others)
    for (const WordRead &Each : before().readsOf(Old))
      if (Each.Position == Read.Position)
        Reads.push_back(&Each);
  return Verdicts.isCovered(Read, Reads);
}

std::optional<Verdict> Comparison::compareInHunk(OpIndex Op,
                                                 const WordRead &Read) {
  unsigned Hunk = Same.Pairs.New[Op].Hunk;
  auto Found = InHunks.find({Hunk, after().Cells[Read.Cell].Name});
  ArrayRef<std::pair<OpIndex, const WordRead *>> Candidates;
  if (Found != InHunks.end())
    Candidates = ArrayRef(Found->second).take_front(MostCandidates);
  for (const WordRead *Old : make_second_range(Candidates))
    if (Verdicts.areSame(*Old, Read))
      return Verdict{Verdict::Same};
  // What new code hands to new code was no read before.
  auto IsNew = [&](NodeIndex Leaf) {
    const Node &Own = after().Graph[Leaf];
    return Own.Is == Node::Result && !Same.Pairs.New[Own.Op].IsExact &&
           Same.Pairs.New[Own.Op].Hunk == Hunk;
  };
  Producers Are = after().producers(Read);
  if (!Are.Stale && all_of(Are.Leaves, IsNew))
    return std::nullopt;
  if (Candidates.size() == 1 &&
      !Same.Pairs.Old[Candidates[0].first].Partner.isValid())
    return decide({Candidates[0].first, Op, *Candidates[0].second, Read});
  const NodeIndex *NewDef =
      find_if(Are.Leaves, [&](NodeIndex Leaf) { return !Same.existed(Leaf); });
  return NewDef == Are.Leaves.end()
             ? Verdict{Verdict::Unknown}
             : Verdict{Verdict::Unknown, {}, *NewDef, /*GainedNewDef=*/true};
}

std::optional<Verdict> Comparison::compare(OpIndex Op, const WordRead &Read) {
  const Pairing &Own = Same.Pairs.New[Op];
  ArrayRef<WordRead> Were;
  if (Own.Partner.isValid())
    Were = before().readsOf(Own.Partner);
  auto First = [&](auto IsWanted) {
    const WordRead *Found = find_if(Were, IsWanted);
    return Found == Were.end() ? nullptr : Found;
  };
  auto InSamePlace = [&](const WordRead &Each) {
    return Each.Position == Read.Position;
  };
  const WordRead *Old =
      Own.IsExact ? First(InSamePlace) : First([&](const WordRead &Each) {
        return before().Cells[Each.Cell].Name == after().Cells[Read.Cell].Name;
      });
  if (Old && Verdicts.areSame(*Old, Read))
    return Verdict{Verdict::Same};
  if (!Old && !Were.empty() &&
      before().Ops[Own.Partner].Opcode == after().Ops[Op].Opcode)
    Old = First(InSamePlace);

  // Operands may have changed places, if the one that stood here is still read.
  const WordRead *Elsewhere = First([&](const WordRead &Each) {
    return (!Own.IsExact ||
            uint16_t(Each.Position) == uint16_t(Read.Position)) &&
           Verdicts.areSame(Each, Read);
  });
  if (Elsewhere && (!Old || Old == Elsewhere ||
                    any_of(after().readsOf(Op), [&](const WordRead &Each) {
                      return Verdicts.areSame(*Old, Each);
                    }))) {
    if (!Own.IsExact || after().Ops[Op].Commutes)
      return Verdict{Verdict::Same};
    // Not all that commutes is said to.
    if (Old && before().Cells[Old->Cell].Name != after().Cells[Read.Cell].Name)
      return Verdict{Verdict::Unknown};
  }
  if (isLikeOthers(Op, Read))
    return Verdict{Verdict::Same};
  return Old ? decide({Own.Partner, Op, *Old, Read}) : compareInHunk(Op, Read);
}

std::optional<OpIndex> Comparison::operationAt(InstrIndex Instr) const {
  // The members of a packet are out of order, but no further than that.
  const auto &Ops = after().Ops;
  auto Near = partition_point(
      Ops, [&](const Operation &Each) { return Each.Instr < Instr; });
  size_t Middle = Near - Ops.begin();
  for (size_t Index = Middle - std::min(Middle, MostCandidates);
       Index < std::min(Middle + MostCandidates, Ops.size()); ++Index)
    if (Ops[OpIndex(Index)].Instr == Instr)
      return OpIndex(Index);
  return std::nullopt;
}

std::optional<Verdict> Comparison::verdictOn(InstrIndex Instr,
                                             UnitIndex Unit) const {
  if (auto Known = Doubts.find({Instr, Unit}); Known != Doubts.end())
    return Known->second;
  std::optional<OpIndex> Op = operationAt(Instr);
  if (Op && any_of(after().readsOf(*Op), [&](const WordRead &Read) {
        return after().Cells[Read.Cell].Unit == Unit;
      }))
    return Verdict{Verdict::Same};
  return std::nullopt;
}

/// Copies are not paired. One between the same cells will do, if it is alone.
std::optional<Site> Comparison::counterpartOfCopy(InstrIndex Instr) const {
  auto ForEachCopy = [](const Snapshot &In, auto Visit) {
    for (NodeIndex Each : In.Graph.nodes())
      if (const Node &Own = In.Graph[Each]; Own.From.isValid())
        Visit(Own.Instr,
              mix(In.Cells[Own.Cell].Name + 1, In.Cells[Own.From].Name));
  };
  if (!Copies) {
    std::map<uint64_t, SmallVector<InstrIndex, 1>> Old;
    ForEachCopy(before(), [&](InstrIndex Copy, uint64_t Cells) {
      Old[Cells].push_back(Copy);
    });
    Copies.emplace();
    ForEachCopy(after(), [&](InstrIndex Copy, uint64_t Cells) {
      if (Old[Cells].size() == 1)
        Copies->try_emplace(Copy, Old[Cells].front());
    });
  }
  auto Found = Copies->find(Instr);
  return Found == Copies->end() ? std::nullopt
                                : std::optional(before().siteOf(Found->second));
}

std::optional<Site> Comparison::counterpart(Site Where) const {
  if (Where.Block == Site::None)
    return std::nullopt;
  if (Where.Instr == Site::None) {
    const auto &Numbers = before().BlockNumbers;
    BlockIndex Block(Where.Block);
    if (Block < Numbers.next() && Numbers[Block] == after().BlockNumbers[Block])
      return Site{Where.Block};
    auto Found = find(Numbers, after().BlockNumbers[Block]);
    return Found == Numbers.end()
               ? std::nullopt
               : std::optional(Site{unsigned(Found - Numbers.begin())});
  }
  std::optional<OpIndex> Op = operationAt(InstrIndex(Where.Instr));
  if (!Op || !Same.Pairs.New[*Op].Partner.isValid())
    return counterpartOfCopy(InstrIndex(Where.Instr));
  return before().siteOf(before().Ops[Same.Pairs.New[*Op].Partner].Instr);
}

} // namespace mirfix
