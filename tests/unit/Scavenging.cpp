#include "Referee.h"

#include "dataflow/Analyses.h"
#include "support/Format.h"

#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/RegisterScavenging.h"

using namespace llvm;

namespace mirfix::test {
namespace {

class Comparer {
public:
  explicit Comparer(MachineFunction &MF)
      : MF(MF), Facts(MF, InMemory), Fx(Facts.effects()),
        TRI(Facts.units().registerInfo()),
        Allocatable(TRI.getAllocatableSet(MF)),
        RealReads(Fx, nullptr, Liveness::PhysicalOnly) {}

  ScavengerVerdict compare() {
    for (MachineBasicBlock &MBB : MF) {
      if (!Fx.block(Fx.indexOf(MBB)).Reachable)
        continue;
      RegScavenger Scavenger;
      Scavenger.enterBasicBlockEnd(MBB);
      UnitSet Excused = excusedAtEnd(MBB);
      BlockIndex Block = Fx.indexOf(MBB);
      EventIndex Position = Fx.bottom(Block).Position;
      LiveUnits AtTop = Facts.liveness().walk(
          Block, [&](InstrIndex Step, const LiveUnits &Needed) {
            auto &MI = const_cast<MachineInstr &>(Fx.instr(Step));
            Scavenger.backward(std::next(
                MachineBasicBlock::iterator(getBundleStart(MI.getIterator()))));
            compareAt(Scavenger, Needed, Excused, {Block, Position});
            excuse(MI, Excused);
            Position = Fx.facts(Step).Position;
          });
      Scavenger.backward(MBB.begin());
      compareAt(Scavenger, AtTop, Excused, {Block, Position});
    }
    return Verdict;
  }

private:
  /// The scavenger believes lists, and holds the caller's registers.
  UnitSet excusedAtEnd(const MachineBasicBlock &MBB) {
    UnitSet Excused(Facts.units().numPhysical());
    for (const MachineBasicBlock *Succ : MBB.successors())
      for (UnitIndex Unit : Fx.block(Fx.indexOf(*Succ)).Listed)
        if (Succ->isEHPad() ||
            !Facts.liveness().liveIn(Fx.indexOf(*Succ)).contains(Unit))
          Excused.insert(Unit);
    for (const MCPhysReg *Saved = MF.getRegInfo().getCalleeSavedRegs(); *Saved;
         ++Saved)
      for (UnitIndex Unit : Facts.units().of(*Saved))
        if (MBB.isReturnBlock() || Fx.isPristine(Unit))
          Excused.insert(Unit);
    return Excused;
  }

  /// It takes every operand of a header, and all of a bookkeeping one, as read.
  void excuse(const MachineInstr &MI, UnitSet &Excused) const {
    for (const MachineOperand &MO : MI.all_uses())
      if (MO.isImplicit() || MI.isKill() ||
          Facts.units().isReserved(MO.getReg()))
        Facts.units().addTo(Excused, MO.getReg());
  }

  void compareAt(const RegScavenger &Scavenger, const LiveUnits &Needed,
                 const UnitSet &Excused, Point At) {
    ++Verdict.Positions;
    for (unsigned Reg : Allocatable.set_bits()) {
      UnitList Own = Facts.units().of(Reg);
      auto IsNeeded = [&](UnitIndex Unit) { return Needed.contains(Unit); };
      // What only bookkeeping names is free, and so is a part that holds
      // nothing.
      auto HoldsNeededValue = [&](UnitIndex Unit) {
        if (!IsNeeded(Unit) || !RealReads.isNeeded(Unit, At, Facts.histories()))
          return false;
        Contents Held = Facts.definedness().at(Unit, At);
        return Facts.units().tracksSubRegisters() ? Held.existsOnEveryPath()
                                                  : Held.exists();
      };
      auto Describe = [&] {
        return formatted("{} in {} bb.{} at event {}", Facts.units().name(Reg),
                         MF.getName(), Fx.block(At.Block).Number,
                         At.Position.number());
      };
      if (!Scavenger.isRegUsed(Reg)) {
        if (any_of(Own, HoldsNeededValue))
          Verdict.Offered.push_back(Describe());
      } else if (Own.size() == range_size(TRI.regunits(Reg)) &&
                 none_of(Own, IsNeeded) && none_of(Own, [&](UnitIndex Unit) {
                   return Excused.contains(Unit);
                 })) {
        Verdict.Unexplained.push_back(Describe());
      }
    }
  }

  MachineFunction &MF;
  Provenance InMemory;
  Analyses Facts;
  const Effects &Fx;
  const TargetRegisterInfo &TRI;
  BitVector Allocatable;
  Liveness RealReads;
  ScavengerVerdict Verdict;
};

} // namespace

ScavengerVerdict askScavenger(MachineFunction &MF) {
  return Comparer(MF).compare();
}

} // namespace mirfix::test
