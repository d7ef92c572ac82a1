#include "mir/Verifier.h"

#include "support/Compat.h"
#include "system/Archive.h"
#include "system/Workers.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace mirfix {

constexpr size_t MostBlocksTimesRegisters = 1'000'000;

/// A worker is too dear for one function, and repeats its answers after each.
constexpr size_t MostPerWorker = 256;

bool canVerify(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  if (size_t(MF.size()) * MRI.getNumVirtRegs() > MostBlocksTimesRegisters)
    return false;
  for (unsigned Index = 0; Index != MRI.getNumVirtRegs(); ++Index) {
    Register Reg = Register::index2VirtReg(Index);
    if (!MRI.reg_empty(Reg) && !MRI.getRegClassOrNull(Reg))
      return false;
  }
  return true;
}

static StringMap<unsigned> countComplaints(Loader &Functions, StringRef Text) {
  StringMap<unsigned> Counts;
  LoadedFunction Loaded = Functions.load({Text, /*Closed=*/true, {}, {}});
  std::string Output = Loaded.MF ? compat::verifierOutput(*Loaded.MF) : "";
  for (StringRef Rest = Output;
       !(Rest = Rest.split("*** Bad machine code: ").second).empty();)
    ++Counts[Rest.split(" ***").first];
  return Counts;
}

/// LLVM rejects some of llc's own output, so only what is new counts.
static std::string newComplaint(Loader &Functions, const Rewrite &Change) {
  StringMap<unsigned> After = countComplaints(Functions, Change.After);
  if (After.empty())
    return {};
  StringMap<unsigned> Before = countComplaints(Functions, Change.Before);
  for (const auto &Each : After)
    if (Each.second > Before.lookup(Each.first()))
      return Each.first().str();
  return {};
}

std::vector<std::string> newComplaints(Loader &Functions,
                                       ArrayRef<const Rewrite *> Rewrites) {
  std::vector<std::string> All;
  while (All.size() != Rewrites.size()) {
    setActivity("running LLVM's verifier on the repairs");
    // It crashes on some malformed code that is no concern of liveness.
    WorkerResult Ended = runWorker([&] {
      std::string Answers;
      for (const Rewrite *Each :
           Rewrites.drop_front(All.size()).take_front(MostPerWorker)) {
        checkpoint(Answers);
        Answers += packed(newComplaint(Functions, *Each));
      }
      return Answers;
    });
    for (StringRef Answers = Ended.Value; !Answers.empty();)
      unpack(Answers, All.emplace_back());
    // The next worker starts after the function that ended this one.
    if (!Ended.Failure.empty() && All.size() != Rewrites.size())
      All.emplace_back();
  }
  return All;
}

} // namespace mirfix
