#include "mir/Verifier.h"

#include "support/Compat.h"
#include "system/Workers.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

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
    std::string Output = compat::verifierOutput(MF);
    return Output.substr(std::min(Output.find("*** Bad"), Output.size()));
  });
  if (!Answer.Failure.empty())
    return std::nullopt;
  return countComplaints(Answer.Value);
}

} // namespace mirfix
