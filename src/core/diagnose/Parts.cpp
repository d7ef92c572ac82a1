#include "diagnose/Parts.h"

#include "dataflow/Worklist.h"
#include "effects/Operands.h"
#include "effects/Transfers.h"

using namespace llvm;

namespace mirfix {

static bool isMove(const MachineInstr &MI) {
  std::vector<Transfer> Moves;
  TransferReader(*MI.getMF()).read(MI, Moves);
  return !MI.mayStore(Alone) && MI.getNumExplicitDefs() == 1 &&
         (MI.isMoveReg(Alone) || any_of(Moves, [](const Transfer &Each) {
            return Each.Does == Transfer::Move;
          }));
}

static bool holdsVectorPairs(const TargetRegisterInfo &TRI,
                             const TargetRegisterClass &Class) {
  return TRI.getSpillSize(Class) > 16;
}

static bool isVector(const Units &Regs, Register Reg) {
  const TargetRegisterInfo &TRI = Regs.registerInfo();
  size_t Parts = Regs.of(Reg).size();
  return Parts > 2 ||
         (Parts == 2 &&
          any_of(TRI.regclasses(), [&](const TargetRegisterClass *Class) {
            return holdsVectorPairs(TRI, *Class) && Class->contains(Reg);
          }));
}

static bool putsAway(const Effects &Fx, const Event &Use) {
  const MachineInstr &MI = Fx.instr(Use);
  if (passesControl(MI))
    return isVector(Fx.units(), Use.Reg);
  MCRegister SP = Fx.units().conventions().stackPointer(Fx.function());
  return MI.mayStore(Alone) &&
         (Fx.facts(Use).InPrologue || !spillSlotsOf(MI).empty() ||
          (MI.memoperands_empty() && SP && MI.readsRegister(SP, nullptr)));
}

/// To sum a vector, LLVM adds pairs whose upper halves are undefined, and uses
/// only the lower half of the result.
static bool isOnVectorPairs(const Effects &Fx, const Event &Use) {
  const MachineInstr &MI = Fx.instr(Use);
  const TargetRegisterInfo &TRI = Fx.units().registerInfo();
  return MI.getNumExplicitDefs() == 1 && !MI.mayStore(Alone) &&
         any_of(TRI.regclasses(), [&](const TargetRegisterClass *Class) {
           return holdsVectorPairs(TRI, *Class) && Class->contains(Use.Reg) &&
                  Class->contains(MI.getOperand(0).getReg());
         });
}

bool isPartNeeded(Analyses &Facts, EventIndex Start, const WideReads *Known) {
  const Effects &Fx = Facts.effects();
  const Conventions &Target = Fx.units().conventions();
  Worklist Work(Start);
  while (std::optional<EventIndex> Next = Work.pop()) {
    const Event &Use = Fx[*Next];
    UnitIndex Holder = Use.Unit;
    if (Use.Role != Event::OldValue) {
      if (Use.Does != Event::Read || Use.Role == Event::InPart ||
          Use.Role == Event::CalleeSaved || putsAway(Fx, Use) ||
          (Known && Known->readersOfUndefinedLanes().contains(Use.Instr)))
        continue;
      const MachineInstr &MI = Fx.instr(Use);
      UnitList From = Fx.units().of(Use.Reg);
      unsigned Part = find(From, Use.Unit) - From.begin();
      if (From.size() > 1 && Target.ignoresPart(MI, Part))
        continue;
      UnitList To;
      if (MI.getNumExplicitDefs() == 1)
        To = Fx.units().of(MI.getOperand(0).getReg());
      bool Aligns = From.size() == To.size();
      bool ByLane = Aligns && From.size() > 1 && Target.worksByLane(MI);
      if (!ByLane && !isMove(MI) && !isOnVectorPairs(Fx, Use))
        return true;
      if (!Aligns)
        continue;
      Holder = To[Part];
    }
    for (EventIndex Later :
         Facts.histories().usesReached(Holder, Fx.afterStep(Use.Instr)))
      Work.push(Later);
  }
  return false;
}

} // namespace mirfix
