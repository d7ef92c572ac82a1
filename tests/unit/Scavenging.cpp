#include "Referee.h"

#include "mirfix/analysis/Liveness.h"
#include "mirfix/support/Format.h"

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
        RealReads(Fx, nullptr, Need::PhysicalOnly) {}

  ScavengerVerdict compare() {
    for (MachineBasicBlock &MBB : MF) {
      if (!Fx.block(Fx.indexOf(MBB)).Reachable)
        continue;
      RegScavenger Scavenger;
      Scavenger.enterBasicBlockEnd(MBB);
      BitVector Excused = excusedAtEnd(MBB);
      unsigned Block = Fx.indexOf(MBB), Position = Fx.block(Block).End;
      UnitSet AtTop =
          Facts.need().walk(Block, [&](unsigned Step, const UnitSet &Needed) {
            auto &MI = const_cast<MachineInstr &>(Fx.instr(Step));
            Scavenger.backward(std::next(
                MachineBasicBlock::iterator(getBundleStart(MI.getIterator()))));
            compareAt(Scavenger, Needed, Excused, {Block, Position});
            excuse(MI, Excused);
            Position = Fx.positionOf(Step);
          });
      Scavenger.backward(MBB.begin());
      compareAt(Scavenger, AtTop, Excused, {Block, Position});
    }
    return Verdict;
  }

private:
  void add(BitVector &Set, Register Reg) const {
    Facts.units().forEach(Reg, [&](unsigned Unit) { Set.set(Unit); });
  }

  /// The scavenger believes lists, and holds the caller's registers.
  BitVector excusedAtEnd(const MachineBasicBlock &MBB) {
    BitVector Excused(Facts.units().numPhysical());
    for (const MachineBasicBlock *Succ : MBB.successors())
      for (unsigned Unit : Fx.block(Fx.indexOf(*Succ)).Listed.set_bits())
        if (Succ->isEHPad() ||
            !Facts.need().liveIn(Fx.indexOf(*Succ)).test(Unit))
          Excused.set(Unit);
    for (const MCPhysReg *Saved = MF.getRegInfo().getCalleeSavedRegs(); *Saved;
         ++Saved)
      for (unsigned Unit : Facts.units().of(*Saved))
        if (MBB.isReturnBlock() || Fx.isPristine(Unit))
          Excused.set(Unit);
    return Excused;
  }

  /// It takes every operand of a header, and all of a bookkeeping one, as read.
  void excuse(const MachineInstr &MI, BitVector &Excused) const {
    for (const MachineOperand &MO : MI.all_uses())
      if (MO.isImplicit() || MI.isKill() ||
          Facts.units().isReserved(MO.getReg()))
        add(Excused, MO.getReg());
  }

  void compareAt(const RegScavenger &Scavenger, const UnitSet &Needed,
                 const BitVector &Excused, Point At) {
    ++Verdict.Positions;
    for (unsigned Reg : Allocatable.set_bits()) {
      UnitList Own = Facts.units().of(Reg);
      auto IsNeeded = [&](unsigned Unit) { return Needed.test(Unit); };
      // What only bookkeeping names is free, and so is a part that holds
      // nothing.
      auto HoldsNeededValue = [&](unsigned Unit) {
        return IsNeeded(Unit) &&
               RealReads.isNeeded(Unit, At, Facts.histories()) &&
               (!Facts.units().tracksSubRegisters() ||
                Facts.values().at(Unit, At).existsOnEveryPath());
      };
      auto Describe = [&] {
        return formatted("{} in {} bb.{} at event {}", Facts.units().name(Reg),
                         MF.getName(), Fx.blockId(At.Block), At.Position);
      };
      if (!Scavenger.isRegUsed(Reg)) {
        if (any_of(Own, HoldsNeededValue))
          Verdict.Offered.push_back(Describe());
      } else if (Own.size() == range_size(TRI.regunits(Reg)) &&
                 none_of(Own, IsNeeded) && none_of(Own, [&](unsigned Unit) {
                   return Excused.test(Unit);
                 })) {
        Verdict.Unexplained.push_back(Describe());
      }
    }
  }

  MachineFunction &MF;
  Provenance InMemory;
  Liveness Facts;
  const Effects &Fx;
  const TargetRegisterInfo &TRI;
  BitVector Allocatable;
  Need RealReads;
  ScavengerVerdict Verdict;
};

} // namespace

ScavengerVerdict askScavenger(MachineFunction &MF) {
  return Comparer(MF).compare();
}

} // namespace mirfix::test
