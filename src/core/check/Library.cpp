// The functions of the installed header.

#include "check/Checker.h"

namespace mirfix {

std::vector<Finding> checkFunction(const MachineFunction &MF,
                                   const CheckOptions &Options) {
  Provenance InMemory;
  Analyses Facts(MF, InMemory);
  return Checker({Options}).run(Facts);
}

const MachineInstr *instructionAt(const MachineFunction &MF, Site Where) {
  unsigned Index = 0;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (!isAnnotation(MI) && Index++ == Where.Instr)
        return &MI;
  return nullptr;
}

} // namespace mirfix
