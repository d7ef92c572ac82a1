#include "mirfix/analysis/Declared.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

#include <set>

using namespace llvm;

namespace mirfix {

Declared::Declared(const Effects &Fx)
    : Fx(Fx), Broken(Fx.events().size()), Undeclared(Fx.events().size()) {
  solve();
  if (Fx.units().size() != Fx.units().numPhysical())
    findBrokenVirtualUses(Fx, Broken, BrokenEntries);
}

void Declared::step(unsigned Index, BitVector &Intact, BitVector &Live) {
  const Event &E = Fx[Index];
  if (E.Does == Event::Clobber) {
    Intact.reset(Fx.clobbered(E));
    Live.reset(Fx.clobbered(E));
  } else if (Fx.units().isVirtual(E.Unit)) {
    return;
  } else if (E.isUse()) {
    if (Intact.test(E.Unit))
      return;
    Broken.set(Index);
    Undeclared[Index] = !Live.test(E.Unit);
  } else if (endsLife(E)) {
    Intact.reset(E.Unit);
    Live.reset(E.Unit);
  } else {
    Live.set(E.Unit);
    if (startsLife(E))
      Intact.set(E.Unit);
  }
}

/// The sets only shrink, so a use that is found broken stays broken, and
/// solving and reporting are one walk.
void Declared::solve() {
  Arriving.reserve(Fx.blocks().size());
  for (const BlockEffects &Block : Fx.blocks())
    Arriving.push_back(Block.Listed);

  BitVector Pending(Fx.blocks().size(), true), Intact, Live, Lost;
  int Next = 0;
  auto Leave = [&](unsigned From, unsigned Position) {
    for (unsigned To : Fx.block(From).Succs) {
      if (Fx.exit(From, To) != Position || !Arriving[To].test(Intact) ||
          !Fx.hasPhysicalEdge(From, To))
        continue;
      Lost = Arriving[To];
      Lost.reset(Intact);
      for (unsigned Unit : Lost.set_bits()) {
        if (To != 0 && Fx.isSupplied(To, Unit))
          continue;
        Arriving[To].reset(Unit);
        Pending.set(Fx.block(To).Order);
      }
    }
  };

  while ((Next = Pending.find_first()) >= 0) {
    for (; Next >= 0; Next = Pending.find_next(Next)) {
      Pending.reset(Next);
      unsigned Index = Fx.reversePostOrder()[Next];
      const BlockEffects &Block = Fx.block(Index);
      Intact = Arriving[Index];
      Live = Block.Listed;
      for (unsigned Position = Block.Begin; Position != Block.End; ++Position) {
        if (Position == Block.SideExit)
          Leave(Index, Position);
        step(Position, Intact, Live);
      }
      Leave(Index, Block.End);
    }
  }
}

static bool verifierHoldsLive(const Effects &Fx, unsigned Instr,
                              MCRegister Reg) {
  const TargetRegisterInfo &TRI = Fx.units().registerInfo();
  const BlockEffects &Block = Fx.block(Fx.siteOf(Instr).Block);
  for (unsigned End = Fx.stepOf(Instr); End != Block.FirstInstr;) {
    unsigned First = Fx.stepOf(End - 1);
    bool Ends = false;
    for (unsigned Member = First; Member != End; ++Member) {
      for (const MachineOperand &MO : Fx.instr(Member).operands()) {
        Ends |= MO.isRegMask() && MO.clobbersPhysReg(Reg);
        if (!MO.isReg() || !MO.getReg().isPhysical() ||
            !TRI.isSubRegisterEq(MO.getReg(), Reg))
          continue;
        if (MO.isDef() && !MO.isDead())
          return true;
        Ends |= MO.isDead() || (MO.isKill() && MO.readsReg());
      }
    }
    if (Ends)
      return false;
    End = First;
  }
  return any_of(Block.MBB->liveins_dbg(), [&](const auto &LiveIn) {
    return TRI.isSubRegisterEq(LiveIn.PhysReg, Reg);
  });
}

bool Declared::verifierAccepts(unsigned Use) const {
  const Event &E = Fx[Use];
  const TargetRegisterInfo &TRI = Fx.units().registerInfo();
  Register Reg = Fx.registerOf(E);
  auto IsSuperUse = [&](const MachineOperand &MO) {
    return MO.isImplicit() && MO.getReg().isPhysical() &&
           TRI.isSubRegister(MO.getReg(), Reg);
  };
  return any_of(Fx.instr(E).all_uses(), IsSuperUse) ||
         any_of(TRI.subregs_inclusive(Reg), [&](MCRegister Part) {
           return verifierHoldsLive(Fx, E.Instr, Part);
         });
}

bool noneArrivesOnSomePath(const Effects &Fx, Histories &History, Point At,
                           ArrayRef<unsigned> Wanted, const BitVector &Known) {
  // Each state holds the units whose fate on this path is still open.
  using State = std::pair<Point, UnitList>;
  std::set<State> Seen;
  SmallVector<State> Work{{At, UnitList(Wanted)}};
  while (!Work.empty()) {
    auto [Here, Open] = Work.pop_back_val();
    UnitList StillOpen;
    bool Arrives = false;
    for (unsigned Unit : Open) {
      auto Earlier = reverse(History.before(Unit, Here));
      auto Last = find_if(Earlier, [&](unsigned Index) {
        return Known.test(Index) || endsLife(Fx[Index]) ||
               startsLife(Fx[Index]);
      });
      if (Last != Earlier.end())
        Arrives |= startsLife(Fx[*Last]);
      else if (Fx.isListed(Here.Block, Unit) && Fx.isSupplied(Here.Block, Unit))
        Arrives = true;
      else if (Fx.isListed(Here.Block, Unit))
        StillOpen.push_back(Unit);
    }
    if (Arrives)
      continue;
    if (StillOpen.empty())
      return true;
    Fx.forEachEntry(Here.Block, StillOpen.front(), [&](Point Exit) {
      if (Seen.emplace(Exit, StillOpen).second)
        Work.emplace_back(Exit, StillOpen);
    });
  }
  return false;
}

} // namespace mirfix
