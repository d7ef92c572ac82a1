#include "mirfix/mir/Oracles.h"

#include "mirfix/mir/Reading.h"
#include "mirfix/support/Archive.h"
#include "mirfix/support/Workers.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;

namespace mirfix {

constexpr size_t MostBlocksTimesRegisters = 1'000'000;

/// Keeps the complaints, and not the dump of the function that comes first.
static StringMap<unsigned> countComplaints(StringRef Output) {
  StringMap<unsigned> Counts;
  while (!(Output = Output.split("*** Bad machine code: ").second).empty())
    ++Counts[Output.split(" ***").first];
  return Counts;
}

std::optional<StringMap<unsigned>>
verifierComplaints(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  if (size_t(MF.size()) * MRI.getNumVirtRegs() > MostBlocksTimesRegisters)
    return std::nullopt;
  for (unsigned Index = 0; Index != MRI.getNumVirtRegs(); ++Index) {
    Register Reg = Register::index2VirtReg(Index);
    if (!MRI.reg_empty(Reg) && !MRI.getRegClassOrNull(Reg))
      return std::nullopt;
  }
  // It crashes on some malformed code that is no concern of liveness.
  WorkerResult Answer = runWorker([&] {
    std::string Output;
    raw_string_ostream Stream(Output);
    MF.verify(static_cast<Pass *>(nullptr), nullptr, &Stream,
              /*AbortOnError=*/false);
    return Output.substr(std::min(Output.find("*** Bad"), Output.size()));
  });
  if (!Answer.Failure.empty())
    return std::nullopt;
  return countComplaints(Answer.Value);
}

std::vector<std::string> expandCopy(MachineFunction &MF,
                                    const PhysicalCopy &Copy) {
  // A target that has no such move aborts.
  WorkerResult Answer = runWorker([&] {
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
    TII.copyPhysReg(*Scratch, Pseudo->getIterator(), DebugLoc(), Copy.To,
                    Copy.From, Copy.KillsSource, Copy.RenamableTo,
                    Copy.RenamableFrom);
    Pseudo->eraseFromParent();

    std::vector<std::string> Lines;
    for (const MachineInstr &MI : *Scratch) {
      raw_string_ostream Line(Lines.emplace_back());
      MI.print(Line, /*IsStandalone=*/false, /*SkipOpers=*/false,
               /*SkipDebugLoc=*/true, /*AddNewLine=*/false, &TII);
    }
    return packed(Lines);
  });
  return Answer.Failure.empty()
             ? unpacked<std::vector<std::string>>(Answer.Value)
             : std::vector<std::string>();
}

} // namespace mirfix
