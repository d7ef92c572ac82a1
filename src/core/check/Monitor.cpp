#include "check/Monitor.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

namespace mirfix {

/// Covers all that liveness depends on. Most passes change none of it.
static uint64_t fingerprint(const MachineFunction &MF) {
  uint64_t Hash = MF.getFrameInfo().isCalleeSavedInfoValid();
  auto Mix = [&](uint64_t Value) { Hash = mix(Hash, Value); };
  for (const MachineBasicBlock &MBB : MF) {
    for (const auto &LiveIn : MBB.liveins_dbg())
      Mix(MCRegister(LiveIn.PhysReg).id() ^ LiveIn.LaneMask.getAsInteger()
                                                << 16);
    for (const MachineBasicBlock *Succ : MBB.successors())
      Mix(Succ->getNumber());
    for (const MachineInstr &MI : MBB.instrs()) {
      Mix(uint64_t(MI.getFlags()) << 32 | MI.getOpcode());
      for (const MachineOperand &MO : MI.operands()) {
        if (MO.isReg())
          Mix(uint64_t(MO.getReg().id()) << 32 | MO.getSubReg() << 8 |
              MO.isDef() | MO.isKill() << 1 | MO.isDead() << 2 |
              MO.isUndef() << 3 | MO.isInternalRead() << 4);
        else if (MO.isRegMask())
          Mix(reinterpret_cast<uintptr_t>(MO.getRegMask()));
        else if (MO.isImm())
          Mix(MO.getImm());
        else if (MO.isFI() || MO.isCPI())
          Mix(MO.getIndex());
      }
    }
    Mix(MBB.getNumber());
  }
  return Hash;
}

PassResult Monitor::passHasRun(const MachineFunction &MF,
                               const Provenance &Origin) {
  if (!MF.getRegInfo().tracksLiveness())
    return {};
  uint64_t Now = fingerprint(MF);
  if (std::exchange(Fingerprint, Now) == Now)
    return {};
  Analyses Facts(MF, Origin);
  const Effects &Fx = Facts.effects();
  CheckResult All = Check.run(Facts, Before ? &*Before : nullptr);
  Before = All.Now ? std::move(*All.Now) : Snapshot(Fx, Facts.declared());
  bool HasBundles = any_of(
      Fx.instrs(), [&](InstrIndex Instr) { return Fx.step(Instr).size() > 1; });
  erase_if(All.Unchecked, [&](const std::string &Each) {
    return !Unchecked.insert(Each).second;
  });
  return {keepNew(std::move(All.Findings), HasBundles), All.Reads,
          std::move(All.Unchecked)};
}

std::vector<Finding> Monitor::keepNew(std::vector<Finding> Findings,
                                      bool HasBundles) {
  std::map<std::string, Tally> Now;
  for (const Finding &Each : Findings)
    ++Now[Identity::of(Each).Register].Count;

  std::vector<Finding> New;
  std::map<Identity, unsigned> Seen;
  for (Finding &Each : Findings) {
    Identity Own = Identity::of(Each);
    Tally &Old = ByRegister[Own.Register];
    bool IsError = Each.Level == Severity::Error;
    Now[Own.Register].HasError |= IsError || Old.HasError;
    bool IsMore =
        Old.Count < Now[Own.Register].Count || (IsError && !Old.HasError);
    if (Each.Rule == ChangedProducer.Name ||
        (++Seen[Own] > Known[Own] && IsMore)) {
      ++Old.Count;
      New.push_back(std::move(Each));
    }
  }
  // A bundle can hide a fault, which is not new when it is unpacked.
  for (const auto &[Own, Count] : Known)
    if (HasBundles)
      Seen[Own] = std::max(Seen[Own], Count);
  Known = std::move(Seen);
  ByRegister = std::move(Now);
  return New;
}

} // namespace mirfix
