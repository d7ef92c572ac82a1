#include "diagnose/OmittedDefs.h"

#include "dataflow/Worklist.h"
#include "effects/Operands.h"

using namespace llvm;

namespace mirfix {

/// The uses that get what the unit holds at \p From, and find it not live.
static void addBrokenUses(Analyses &Facts, UnitIndex Unit, Point From,
                          EventList &Found) {
  const EventGraph &G = Facts.effects();
  Worklist Work(From);
  while (std::optional<Point> Here = Work.pop()) {
    ArrayRef<EventIndex> Later = Facts.histories().after(Unit, *Here);
    ArrayRef<EventIndex> Reached = Later.take_until(
        [&](EventIndex Index) { return G[Index].changesValue(); });
    copy_if(Reached, std::back_inserter(Found), [&](EventIndex Index) {
      return G[Index].Does == Event::Read && Facts.declared().isBroken(Index);
    });
    if (Reached.size() == Later.size())
      for (BlockIndex Succ : G.block(Here->Block).Succs)
        Work.push(G.top(Succ));
  }
}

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
        addBrokenUses(Facts, Unit, Fx.afterStep(Instr), Reads);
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
