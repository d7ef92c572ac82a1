// The functions of the installed header.

#include "check/Monitor.h"

namespace mirfix {

std::vector<Finding> checkFunction(const MachineFunction &MF,
                                   const CheckOptions &Options) {
  Provenance InMemory;
  Analyses Facts(MF, InMemory);
  return Checker({Options}).run(Facts).Findings;
}

PassChecker::PassChecker(const CheckOptions &Options)
    : Own(std::make_unique<Monitor>(Options)) {}
PassChecker::PassChecker(PassChecker &&) noexcept = default;
PassChecker &PassChecker::operator=(PassChecker &&) noexcept = default;
PassChecker::~PassChecker() = default;

PassResult PassChecker::passHasRun(const MachineFunction &MF) {
  return Own->passHasRun(MF);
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
