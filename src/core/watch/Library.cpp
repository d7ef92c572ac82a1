// The functions of the installed header.

#include "watch/Watcher.h"

namespace mirfix {

std::vector<Finding> checkFunction(const MachineFunction &MF,
                                   const CheckOptions &Options) {
  Provenance InMemory;
  Analyses Facts(MF, InMemory);
  return Checker({Options}).run(Facts).Findings;
}

PassChecker::PassChecker(const CheckOptions &Options)
    : Impl(std::make_unique<Watcher>(Options)) {}
PassChecker::PassChecker(PassChecker &&) noexcept = default;
PassChecker &PassChecker::operator=(PassChecker &&) noexcept = default;
PassChecker::~PassChecker() = default;

PassResult PassChecker::passHasRun(const MachineFunction &MF) {
  return Impl->passHasRun(MF);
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
