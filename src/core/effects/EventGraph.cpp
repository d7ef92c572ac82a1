#include "effects/EventGraph.h"

using namespace llvm;

namespace mirfix {

StringRef Event::verb() const {
  if (Dead)
    return "dead def";
  switch (Does) {
  case Read:
    return "read";
  case Bookkeeping:
    return "bookkeeping";
  case Kill:
    return "kill";
  case Clobber:
    return "clobber";
  case Write:
    return "def";
  case Placeholder:
    return "placeholder";
  case PassThrough:
    return "carry";
  }
  llvm_unreachable("unknown kind of event");
}

void Event::print(raw_ostream &Out) const {
  Out << "instr " << Instr.number() << ": " << verb();
  if (Unit.isValid())
    Out << " of unit " << Unit.number();
  Out << (From == Outside ? "\n" : ", written in its bundle\n");
}

IndexRange<EventIndex> EventGraph::usesOfOperand(EventIndex Use) const {
  assert(Events[Use].isUse());
  auto Belongs = [&](EventIndex Other) {
    return Events[Other].isUse() && Events[Other].hasSameOperand(Events[Use]);
  };
  IndexRange<EventIndex> Result{Use, Use + 1};
  while (Result.Begin != EventIndex(0) && Belongs(Result.Begin - 1))
    --Result.Begin;
  while (Result.End != Events.next() && Belongs(Result.End))
    ++Result.End;
  return Result;
}

Point EventGraph::before(EventIndex Index) const {
  if (Events[Index].Role != Event::PhiInput)
    return {facts(Events[Index]).Block, Index};
  auto Holder = partition_point(
      Blocks, [&](const BlockFacts &Each) { return Each.Events.End <= Index; });
  return {BlockIndex(Holder - Blocks.begin()), Index};
}

Point EventGraph::afterStep(InstrIndex Instr) const {
  BlockIndex Block = Instrs[Instr].Block;
  InstrIndex Next = step(Instr).End;
  return Next == Blocks[Block].Instrs.End ? bottom(Block)
                                          : Point{Block, Instrs[Next].Position};
}

void EventGraph::print(raw_ostream &Out) const {
  for (const BlockFacts &Block : Blocks) {
    Out << "bb." << Block.Number << ":\n";
    for (EventIndex Index : Block.Events)
      Events[Index].print(Out << "  ");
  }
}

} // namespace mirfix
