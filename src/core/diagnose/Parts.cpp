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

static bool putsAway(const Effects &Fx, const Event &Use) {
  const MachineInstr &MI = Fx.instr(Use);
  if (passesControl(MI))
    return Fx.units().of(Use.Reg).size() > 2;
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
           return TRI.getSpillSize(*Class) > 16 && Class->contains(Use.Reg) &&
                  Class->contains(MI.getOperand(0).getReg());
         });
}

bool isPartNeeded(Analyses &Facts, EventIndex Start) {
  const Effects &Fx = Facts.effects();
  Worklist Work(Start);
  while (std::optional<EventIndex> Next = Work.pop()) {
    const Event &Use = Fx[*Next];
    UnitIndex Holder = Use.Unit;
    if (Use.Role != Event::OldValue) {
      if (Use.Does != Event::Read || Use.Role == Event::InPart ||
          Use.Role == Event::CalleeSaved || putsAway(Fx, Use))
        continue;
      if (!isMove(Fx.instr(Use)) && !isOnVectorPairs(Fx, Use))
        return true;
      UnitList From = Fx.units().of(Use.Reg);
      UnitList To = Fx.units().of(Fx.instr(Use).getOperand(0).getReg());
      if (From.size() != To.size())
        continue;
      Holder = To[find(From, Use.Unit) - From.begin()];
    }
    for (EventIndex Later :
         Facts.histories().usesReached(Holder, Fx.afterStep(Use.Instr)))
      Work.push(Later);
  }
  return false;
}

} // namespace mirfix
