#include "dataflow/Liveness.h"

#include "dataflow/Worklist.h"

using namespace llvm;

namespace mirfix {

Liveness::Liveness(const EventGraph &G, const Declared *Claims, Scope Covers)
    : G(G), Claims(Claims), Covers(Covers), In(G.blocks().size()) {
  BlockQueue Queue(G, BlockQueue::Backward, G.blocks());
  while (std::optional<BlockIndex> Block = Queue.pop())
    if (In[*Block].insert(walk(*Block, [](InstrIndex, const LiveUnits &) {})))
      for (BlockIndex Pred : G.block(*Block).Preds)
        Queue.push(Pred);
}

bool Liveness::needs(EventIndex Index) const {
  const Event &E = G[Index];
  if (!E.isUse())
    return false;
  if (G.isVirtual(E.Unit))
    return Covers == WithVirtual;
  return E.Does == Event::Read ||
         (Claims && E.From == Event::Outside && !Claims->isUndeclared(Index));
}

void Liveness::stepBack(EventIndex Index, LiveUnits &Live) const {
  const Event &E = G[Index];
  if (E.Does == Event::Clobber)
    for (UnitIndex Unit : G.clobbered(E))
      Live.erase(Unit);
  else if (E.replacesValue())
    Live.erase(E.Unit);
  else if (needs(Index))
    Live.insert(E.Unit);
}

/// Adds what the successors need that are entered from \p Exit.
void Liveness::addSuccessors(Point Exit, LiveUnits &Live) const {
  const BlockFacts &Block = G.block(Exit.Block);
  for (BlockIndex Succ : Block.Succs) {
    if (Succ != EntryBlock && G.block(Succ).EnteredBySideExit) {
      for (UnitIndex Unit : In[Succ].list())
        if (G.exit(Exit.Block, Succ, Unit) == Exit && !G.isSupplied(Succ, Unit))
          Live.insert(Unit);
    } else if (Exit == G.bottom(Exit.Block) && !Block.AlwaysLeaves) {
      Live.insert(In[Succ]);
    }
  }
}

EventIndex Liveness::firstPhiInput(BlockIndex Block) const {
  auto [Begin, Position] = G.block(Block).Events;
  while (Position != Begin && G[Position - 1].Role == Event::PhiInput)
    --Position;
  return Position;
}

LiveUnits
Liveness::walk(BlockIndex Index,
               function_ref<void(InstrIndex, const LiveUnits &)> Visit) const {
  const BlockFacts &Block = G.block(Index);
  LiveUnits Live = liveOut(Index);
  EventIndex Position = firstPhiInput(Index);
  for (InstrIndex Head = Block.Instrs.End; Head != Block.Instrs.Begin;) {
    Head = G.headOf(Head - 1);
    EventIndex First = G.facts(Head).Position;
    if (First < Block.SideExit && Block.SideExit <= Position)
      addSuccessors({Index, Block.SideExit}, Live);
    Visit(Head, Live);
    while (Position != First) {
      // Again, because a call's result hides nothing from its landing pad.
      if (Position == Block.SideExit && Position != Block.Events.End)
        addSuccessors({Index, Position}, Live);
      stepBack(--Position, Live);
    }
  }
  if (Block.SideExit == Block.Events.Begin)
    addSuccessors(G.top(Index), Live);
  return Live;
}

LiveUnits Liveness::liveOut(BlockIndex Block) const {
  LiveUnits Live;
  addSuccessors(G.bottom(Block), Live);
  for (EventIndex Input :
       IndexRange<EventIndex>{firstPhiInput(Block), G.bottom(Block).Position})
    stepBack(Input, Live);
  return Live;
}

bool Liveness::isNeeded(UnitIndex Unit, Point At, Histories &History) const {
  EventIndex Until = G.bottom(At.Block).Position;
  for (EventIndex Index : History.after(Unit, At)) {
    if (needs(Index))
      return true;
    if (G[Index].changesValue()) {
      Until = Index;
      break;
    }
  }
  return any_of(G.block(At.Block).Succs, [&](BlockIndex Succ) {
    EventIndex Exit = G.exit(At.Block, Succ, Unit).Position;
    return At.Position <= Exit && Exit <= Until && In[Succ].contains(Unit) &&
           (Succ == EntryBlock || !G.isSupplied(Succ, Unit));
  });
}

} // namespace mirfix
