#include "watch/Watcher.h"

#include "effects/Shapes.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"

using namespace llvm;

namespace mirfix {

/// Covers all that the checks depend on. Most passes change none of it.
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
        else if (MO.isImm())
          Mix(MO.getImm());
        else
          Mix(MO.isMBB() ? MO.getMBB()->getNumber() : size_t(hash_value(MO)));
      }
    }
    Mix(MBB.getNumber());
  }
  if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo())
    for (const MachineJumpTableEntry &Table : Tables->getJumpTables())
      for (const MachineBasicBlock *Target : Table.MBBs)
        Mix(Target->getNumber());
  return Hash;
}

PassResult Watcher::passHasRun(const MachineFunction &MF,
                               const Provenance &Origin) {
  if (!MF.getRegInfo().tracksLiveness())
    return {};
  uint64_t Now = fingerprint(MF);
  SawChange = std::exchange(Fingerprint, Now) != Now;
  if (!SawChange)
    return {};
  Analyses Facts(MF, Origin);
  const Effects &Fx = Facts.effects();
  CheckResult All = Check.run(Facts, Before ? &*Before : nullptr);
  Before = All.Now ? std::move(*All.Now) : Check.programOf(Facts);
  erase_if(All.Unchecked, [&](const std::string &Each) {
    return !Unchecked.insert(Each).second;
  });
  return {keepNew(Fx, All.Findings), All.Reads, std::move(All.Unchecked)};
}

/// DenseSet keeps the two largest numbers for itself.
static uint64_t shapeAt(const Effects &Fx, unsigned Instr) {
  return shapeOf(Fx, Fx.instr(InstrIndex(Instr))) >> 1;
}

bool Watcher::hurtsOtherReads(const Effects &Fx, const Finding &Found) const {
  return !Found.Reads.empty() && all_of(Found.Reads, [&](Site Read) {
    uint64_t Shape = shapeAt(Fx, Read.Instr);
    return Present.contains(Shape) && !Suffered.contains(Shape);
  });
}

void Watcher::noteReads(const Effects &Fx, ArrayRef<Finding> Findings) {
  Present.clear();
  if (!Findings.empty())
    for (InstrIndex Instr : Fx.instrs())
      Present.insert(shapeAt(Fx, Instr.number()));
  for (const Finding &Each : Findings)
    for (Site Read : Each.Reads)
      Suffered.insert(shapeAt(Fx, Read.Instr));
}

static bool isAboutOnePass(const Finding &Found) {
  return is_contained(
      {ChangedProducer.Name, DroppedOperand.Name, UnknownValue.Name},
      Found.Rule);
}

std::vector<Finding> Watcher::keepNew(const Effects &Fx,
                                      ArrayRef<Finding> Findings) {
  std::map<std::string, Tally> Now;
  for (const Finding &Each : Findings)
    ++Now[Identity::of(Each).Register].Count;
  std::vector<Finding> New;
  std::map<Identity, unsigned> Seen;
  for (const Finding &Each : Findings) {
    Identity Key = Identity::of(Each);
    Tally &Old = ByRegister[Key.Register];
    bool IsError = Each.Level == Severity::Error;
    Now[Key.Register].HasError |= IsError || Old.HasError;
    bool IsMore =
        Old.Count < Now[Key.Register].Count || (IsError && !Old.HasError);
    if ((++Seen[Key] > Known[Key] && IsMore) || hurtsOtherReads(Fx, Each) ||
        isAboutOnePass(Each)) {
      ++Old.Count;
      New.push_back(Each);
    }
  }
  // A bundle can hide a fault, which is not new when it is unpacked.
  if (any_of(Fx.instrs(),
             [&](InstrIndex Instr) { return Fx.step(Instr).size() > 1; }))
    for (const auto &[Key, Count] : Known)
      Seen[Key] = std::max(Seen[Key], Count);
  Known = std::move(Seen);
  ByRegister = std::move(Now);
  noteReads(Fx, Findings);
  return New;
}

} // namespace mirfix
