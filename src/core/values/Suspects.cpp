#include "values/Suspects.h"

using namespace llvm;

namespace mirfix::values {

constexpr size_t MaxSuspects = 64;

void Suspects::add(std::vector<Place> &To, Place More) {
  if (To.size() < MaxSuspects && !is_contained(To, More))
    To.push_back(More);
}

SmallVector<InstrIndex> Suspects::lookAtRuns(size_t NumObservations) {
  auto ForEachComputed = [&](auto Visit) {
    for (const Machine *Side : {&Old, &New})
      for (const Executed &Step :
           ArrayRef(Side->Run.Steps)
               .take_front(
                   NumObservations ? Side->Run.stepOf(NumObservations - 1) : 0))
        if (Step.Instr.isValid() && !Step.IsSkipped &&
            Side->Code.Instrs[Step.Instr].computes())
          Visit(*Side, Step, Side->Code.Instrs[Step.Instr]);
  };
  uint64_t Balance = 0;
  ForEachComputed(
      [&](const Machine &Side, const Executed &Step, const Instruction &) {
        Balance += Side.IsReference ? Step.Signature : -Step.Signature;
      });
  if (!Balance)
    return {};

  std::array<DenseSet<uint64_t>, 2> Signatures;
  ForEachComputed(
      [&](const Machine &Side, const Executed &Step, const Instruction &) {
        Signatures[Side.IsReference].insert(Step.Signature >> 1);
      });
  // A pass that moves, adds or drops a computation leaves odd steps on one
  // side.
  DenseSet<uint64_t> OddBefore;
  SmallVector<InstrIndex> Found;
  ForEachComputed(
      [&](const Machine &Side, const Executed &Step, const Instruction &Instr) {
        if (Signatures[!Side.IsReference].contains(Step.Signature >> 1))
          return;
        if (WantsAll && Changed.hasChanged(Instr.Kind) &&
            Changed.blocksOf(Side.Code).contains(Instr.Block))
          add(Likely, {&Side, Instr.Block});
        if (Side.IsReference) {
          // What was undefined may be anything now.
          if (none_of(Old.Run.sourcesOf(&Step - Old.Run.Steps.data()),
                      [](const Source &Each) { return Each.Value.Undefined; }))
            OddBefore.insert(Instr.Kind >> 1);
        } else if (OddBefore.contains(Instr.Kind >> 1)) {
          addSign(Instr.Block);
          Found.push_back(Step.Instr);
        }
      });
  return Found;
}

Suspects::Place
Suspects::pick(Dice &Chance,
               const IndexedVector<InstrIndex, Verdict> &Verdicts) {
  // The first signs are the causes of the later ones.
  if (hasSign() && (!WantsAll || Chance.below(4)))
    return Signs[Chance.below(Chance.below(Signs.size()) + 1)];
  if (Others.empty())
    for (const Machine *Side : {&New, &Old})
      for (BlockIndex Block : Changed.blocksOf(Side->Code)) {
        Others.emplace_back(Side, Block);
        if (Side == &New &&
            any_of(New.Code.Blocks[Block].Instrs, [&](InstrIndex Each) {
              return Verdicts[Each] != Verdict::Same;
            }))
          add(Likely, Others.back());
      }
  const std::vector<Place> &List =
      !Likely.empty() && Chance.below(3) ? Likely : Others;
  return List[Chance.below(List.size())];
}

} // namespace mirfix::values
