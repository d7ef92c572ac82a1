#include "diagnose/OmittedDefs.h"

#include "effects/Operands.h"

using namespace llvm;

namespace mirfix {

std::vector<OmittedDef> takeOmittedDefs(Analyses &Facts,
                                        std::vector<Fault> &Faults) {
  const Effects &Fx = Facts.effects();
  std::vector<OmittedDef> Found;
  if (Faults.empty())
    return Found;
  DenseSet<EventIndex> Explained;
  for (InstrIndex Instr : Fx.instrs()) {
    const MachineInstr &MI = Fx.instr(Instr);
    // A call's mask and an optional def each stand in for the descriptor's.
    if (passesControl(MI) || MI.getDesc().hasOptionalDef())
      continue;
    for (Register Reg : MI.getDesc().implicit_defs()) {
      if (MI.modifiesRegister(Reg, &Fx.units().registerInfo()))
        continue;
      EventList Reads;
      for (UnitIndex Unit : Fx.units().of(Reg))
        for (EventIndex Use :
             Facts.histories().usesReached(Unit, Fx.afterStep(Instr)))
          if (Fx[Use].Does == Event::Read && Facts.declared().isBroken(Use))
            Reads.push_back(Use);
      Explained.insert(Reads.begin(), Reads.end());
      if (!Reads.empty())
        Found.push_back({Instr, Reg, std::move(Reads)});
    }
  }
  erase_if(Faults, [&](const Fault &Each) {
    return all_of(Each.Reads,
                  [&](EventIndex Read) { return Explained.contains(Read); });
  });
  return Found;
}

} // namespace mirfix
