#include "repair/Moves.h"

#include "support/Compat.h"
#include "system/Workers.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace mirfix {

std::vector<std::string> expandCopy(MachineFunction &MF,
                                    const PhysicalCopy &Copy) {
  // A target that has no such move aborts.
  auto Answer = runWorker([&] {
    const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
    MachineBasicBlock *Scratch = MF.CreateMachineBasicBlock();
    MF.push_back(Scratch);
    // Some targets look at what is live after the copy.
    for (unsigned Reg = 1;
         Reg != MF.getSubtarget().getRegisterInfo()->getNumRegs(); ++Reg)
      Scratch->addLiveIn(Reg);
    MachineBasicBlock *After = MF.CreateMachineBasicBlock();
    MF.push_back(After);
    Scratch->addSuccessor(After);
    for (const auto &LiveIn : Scratch->liveins())
      After->addLiveIn(LiveIn);
    MachineInstr *Pseudo = BuildMI(*Scratch, Scratch->end(), DebugLoc(),
                                   TII.get(TargetOpcode::COPY), Copy.To)
                               .addReg(Copy.From);
    compat::copyPhysReg(TII, *Pseudo, Copy.To, Copy.From, Copy.KillsSource,
                        Copy.RenamableTo, Copy.RenamableFrom);
    Pseudo->eraseFromParent();

    std::vector<std::string> Lines;
    for (const MachineInstr &MI : *Scratch) {
      raw_string_ostream Line(Lines.emplace_back());
      MI.print(Line, /*IsStandalone=*/false, /*SkipOpers=*/false,
               /*SkipDebugLoc=*/true, /*AddNewLine=*/false, &TII);
    }
    return Lines;
  });
  return Answer.Value;
}

} // namespace mirfix
