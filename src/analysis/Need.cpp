#include "mirfix/analysis/Need.h"

using namespace llvm;

namespace mirfix {

Need::Need(const Effects &Fx, const Declared *Claims, Scope Covers)
    : Fx(Fx), Claims(Claims), Covers(Covers), In(Fx.blocks().size()) {
  BitVector Pending(In.size(), true);
  while (Pending.any()) {
    for (int Next = Pending.find_last(); Next >= 0;
         Next = Pending.find_prev(Next)) {
      Pending.reset(Next);
      unsigned Block = Fx.reversePostOrder()[Next];
      bool Grew = In[Block] |= walk(Block, [](unsigned, const UnitSet &) {});
      if (Grew)
        for (unsigned Pred : Fx.block(Block).Preds)
          Pending.set(Fx.block(Pred).Order);
    }
  }
}

bool Need::needs(unsigned Index) const {
  const Event &E = Fx[Index];
  if (Fx.units().isVirtual(E.Unit))
    return Covers == WithVirtual;
  return E.Does == Event::Read ||
         (Claims && !E.Fed && !Claims->isUndeclared(Index));
}

void Need::stepBack(unsigned Index, UnitSet &Live) const {
  const Event &E = Fx[Index];
  if (E.Does == Event::Clobber) {
    for (unsigned Unit : Fx.clobbered(E).set_bits())
      Live.reset(Unit);
  } else if (E.Does == Event::Write || E.Does == Event::Placeholder) {
    Live.reset(E.Unit);
  } else if (E.isUse() && needs(Index)) {
    Live.set(E.Unit);
  }
}

/// Adds what the successors need that are entered from \p Position.
void Need::addSuccessors(unsigned Block, unsigned Position,
                         UnitSet &Live) const {
  for (unsigned Succ : Fx.block(Block).Succs) {
    if (Succ == 0 || !(Fx.block(Succ).MBB->isEHPad() ||
                       Fx.exit(Block, Succ) != Fx.block(Block).End)) {
      if (Position == Fx.block(Block).End && !Fx.block(Block).AlwaysLeaves)
        Live |= In[Succ];
      continue;
    }
    for (unsigned Unit : In[Succ])
      if (Fx.exit(Block, Succ, Fx.units().isVirtual(Unit)) == Position &&
          !Fx.isSupplied(Succ, Unit))
        Live.set(Unit);
  }
}

UnitSet Need::walk(unsigned Index,
                   function_ref<void(unsigned, const UnitSet &)> Visit) const {
  const BlockEffects &Block = Fx.block(Index);
  UnitSet Live = liveOut(Index);
  unsigned Position = Block.End;
  while (Position != Block.Begin && Fx[Position - 1].isUse() &&
         Fx.instr(Fx[Position - 1]).isPHI())
    --Position;
  for (unsigned End = Block.EndInstr; End != Block.FirstInstr;) {
    End = Fx.stepOf(End - 1);
    if (Position == Block.SideExit && Fx.positionOf(End) != Position)
      addSuccessors(Index, Position, Live);
    Visit(End, Live);
    while (Position != Fx.positionOf(End))
      stepBack(--Position, Live);
  }
  if (Block.SideExit == Block.Begin)
    addSuccessors(Index, Position, Live);
  return Live;
}

UnitSet Need::liveOut(unsigned Index) const {
  const BlockEffects &Block = Fx.block(Index);
  UnitSet Live;
  addSuccessors(Index, Block.End, Live);
  for (unsigned Position = Block.End; Position != Block.Begin &&
                                      Fx[Position - 1].isUse() &&
                                      Fx.instr(Fx[Position - 1]).isPHI();)
    stepBack(--Position, Live);
  return Live;
}

bool Need::isNeeded(unsigned Unit, Point At, Histories &History) const {
  unsigned Until = Fx.block(At.Block).End;
  for (unsigned Index : History.after(Unit, At)) {
    if (Fx[Index].isUse() && needs(Index))
      return true;
    if (Fx[Index].Does >= Event::Clobber && Fx[Index].Does != Event::Carry) {
      Until = Index;
      break;
    }
  }
  return any_of(Fx.block(At.Block).Succs, [&](unsigned Succ) {
    unsigned Exit = Fx.exit(At.Block, Succ, Fx.units().isVirtual(Unit));
    return At.Position <= Exit && Exit <= Until && In[Succ].test(Unit) &&
           (Succ == 0 || !Fx.isSupplied(Succ, Unit));
  });
}

} // namespace mirfix
