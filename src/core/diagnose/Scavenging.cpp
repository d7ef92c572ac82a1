#include "diagnose/Scavenging.h"

#include "dataflow/Analyses.h"
#include "support/Compat.h"
#include "support/Format.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

namespace mirfix {
namespace {

constexpr size_t MaxOtherCandidates = 8;

/// An instruction that may need a scratch register, and those that are taken.
struct ScratchNeed {
  InstrIndex Instr;
  Register Virtual; ///< None: for a frame index.
  const TargetRegisterClass *Class;
  std::vector<MCRegister> Live = {};     ///< As the scavenger sees it.
  std::vector<MCRegister> Unkilled = {}; ///< Only as the flags have it.
  std::vector<std::pair<MCRegister, InstrIndex>> Named = {};
  std::vector<MCRegister> Free = {};
};

class ScavengerPostMortem {
public:
  ScavengerPostMortem(const MachineFunction &MF, const Provenance &Origin,
                      StringRef Reason)
      : MF(MF), MRI(MF.getRegInfo()), TRI(*MRI.getTargetRegisterInfo()),
        Facts(MF, Origin), Fx(Facts.effects()) {
    StringRef Name = Reason.split(" from class ").second.split(':').first;
    for (const TargetRegisterClass *Each : TRI.regclasses())
      if (Name == TRI.getRegClassName(Each))
        NamedClass = Each;
  }

  /// The scavenger gives out virtual registers block by block, from the last
  /// use up. So the first that it has left is the one that it failed on.
  std::optional<ScratchNeed> nextVirtual() const {
    for (BlockIndex Block : Fx.blocks())
      for (const ScratchNeed &Need : needsIn(Block))
        if (Need.Virtual)
          return Need;
    return std::nullopt;
  }

  /// Those with the fewest free registers.
  std::vector<ScratchNeed> candidates() const {
    std::vector<ScratchNeed> Best;
    auto Rank = [](const ScratchNeed &Need) {
      return std::pair(Need.Free.size(), Need.Unkilled.size());
    };
    for (BlockIndex Block : Fx.blocks())
      for (std::vector<ScratchNeed> Needs = needsIn(Block);
           const ScratchNeed &Need : reverse(Needs)) {
        if (!Best.empty() && Rank(Need) < Rank(Best[0]))
          Best.clear();
        if (Best.empty() || Rank(Need) == Rank(Best[0]))
          Best.push_back(Need);
      }
    return Best;
  }

  Finding explain(const ScratchNeed &Need) {
    Finding Result;
    Result.Where = Fx.siteOf(Need.Instr);
    Result.Message =
        formatted("register of class {}", TRI.getRegClassName(Need.Class));
    // Registers with one story are told together.
    MapVector<std::string, std::pair<std::vector<Note>, RegisterList>,
              StringMap<unsigned>>
        Stories;
    auto Tell = [&](MCRegister Reg, std::vector<Note> Story) {
      std::string Key;
      for (const Note &Each : Story)
        Key += formatted("{} {} {}", Each.Where.Block, Each.Where.Instr,
                         Each.Message);
      Stories[Key].first = std::move(Story);
      Stories[Key].second.push_back(Reg);
    };
    for (MCRegister Reg : Need.Live)
      Tell(Reg, storyOf(Reg, Need.Instr));
    for (auto [Reg, Instr] : Need.Named)
      Tell(Reg, {{Fx.siteOf(Instr),
                  "named here, while the scratch register is in use"}});
    for (MCRegister Reg : Need.Unkilled)
      Tell(Reg,
           {{lastMention(Reg, Need.Instr), "held only by a missing kill here, "
                                           "for a pass that steps forward"}});
    for (MCRegister Reg : Need.Free)
      Tell(Reg, {{Result.Where, "free here"}});
    for (const auto &[Key, Story] : Stories)
      for (const Note &Each : Story.first)
        Result.Notes.push_back(
            {Each.Where,
             formatted("{}: {}", names(Story.second), Each.Message)});
    return Result;
  }

  std::string names(ArrayRef<Register> Regs) const {
    return join(
        map_range(Regs, [&](Register Reg) { return Fx.units().name(Reg); }),
        ", ");
  }

  Site siteOf(const ScratchNeed &Need) const { return Fx.siteOf(Need.Instr); }

  RegisterList Wasted; ///< Held by a live-in list alone.

private:
  Register virtualOf(InstrIndex Instr) const {
    for (const MachineOperand &MO : Fx.instr(Instr).operands())
      if (MO.isReg() && MO.getReg().isVirtual() &&
          (MO.readsReg() || MRI.use_nodbg_empty(MO.getReg())) &&
          MRI.getRegClassOrNull(MO.getReg()) &&
          (!NamedClass || MRI.getRegClass(MO.getReg()) == NamedClass))
        return MO.getReg();
    return {};
  }

  /// Before the prologue is made, LLVM knows of no pristine register yet.
  bool willBePristine(MCRegister Reg) const {
    if (MF.getFrameInfo().isCalleeSavedInfoValid() ||
        MRI.isPhysRegModified(Reg))
      return false;
    for (const MCPhysReg *Saved = MRI.getCalleeSavedRegs(); *Saved; ++Saved)
      if (TRI.regsOverlap(*Saved, Reg))
        return true;
    return false;
  }

  bool mayNeedScratch(InstrIndex Instr) const {
    return virtualOf(Instr) || any_of(Fx.instr(Instr).operands(),
                                      std::mem_fn(&MachineOperand::isFI));
  }

  /// The last first. LLVM's own sets are used, to see what its scavenger sees.
  std::vector<ScratchNeed> needsIn(BlockIndex Block) const {
    auto Instrs = to_vector(Fx.block(Block).Instrs);
    std::map<InstrIndex, std::vector<MCPhysReg>> Flagged;
    LivePhysRegs Forward(TRI);
    Forward.addLiveInsNoPristines(Fx.basicBlock(Block));
    for (InstrIndex Instr : Instrs) {
      SmallVector<std::pair<MCPhysReg, const MachineOperand *>> Clobbers;
      if (mayNeedScratch(Instr))
        Flagged[Instr].assign(Forward.begin(), Forward.end());
      Forward.stepForward(Fx.instr(Instr), Clobbers);
    }
    std::vector<ScratchNeed> Needs;
    LiveRegUnits Backward(TRI);
    Backward.addLiveOuts(Fx.basicBlock(Block));
    for (InstrIndex Instr : reverse(Instrs)) {
      Backward.stepBackward(Fx.instr(Instr));
      if (mayNeedScratch(Instr))
        Needs.push_back(needAt(Instr, Backward, Flagged[Instr]));
    }
    return Needs;
  }

  ScratchNeed needAt(InstrIndex Instr, const LiveRegUnits &Live,
                     ArrayRef<MCPhysReg> Flagged) const {
    Register Virtual = virtualOf(Instr);
    ScratchNeed Need{Instr, Virtual,
                     Virtual      ? MRI.getRegClass(Virtual)
                     : NamedClass ? NamedClass
                                  : compat::pointerClass(MF)};
    auto Order = to_vector(Need.Class->getRawAllocationOrder(MF));
    sort(Order);
    for (MCPhysReg Reg : Order) {
      if (Fx.units().isReserved(Reg))
        continue;
      if (!Live.available(Reg) || willBePristine(Reg))
        Need.Live.emplace_back(Reg);
      else if (std::optional<InstrIndex> Other = namedMeanwhile(Reg, Need))
        Need.Named.emplace_back(Reg, *Other);
      else
        (is_contained(Flagged, Reg) ? Need.Unkilled : Need.Free)
            .emplace_back(Reg);
    }
    return Need;
  }

  /// From the def of the scratch register up to its use.
  std::optional<InstrIndex> namedMeanwhile(MCRegister Reg,
                                           const ScratchNeed &Need) const {
    InstrIndex First = Fx.block(Fx.facts(Need.Instr).Block).Instrs.Begin;
    for (InstrIndex Instr = Need.Instr; Need.Virtual;
         Instr = InstrIndex(Instr.number() - 1)) {
      const MachineInstr &MI = Fx.instr(Instr);
      bool Reads = MI.readsVirtualRegister(Need.Virtual);
      if ((Instr != Need.Instr || !Reads) &&
          (MI.modifiesRegister(Reg, &TRI) || MI.readsRegister(Reg, &TRI)))
        return Instr;
      if (Instr == First || (!Reads && MI.definesRegister(Need.Virtual, &TRI)))
        break;
    }
    return std::nullopt;
  }

  Point before(InstrIndex Instr) const {
    return {Fx.facts(Instr).Block, Fx.facts(Instr).Position};
  }

  Site lastMention(MCRegister Reg, InstrIndex Instr) {
    for (UnitIndex Unit : Fx.units().of(Reg))
      if (ArrayRef<EventIndex> Earlier =
              Facts.histories().before(Unit, before(Instr));
          !Earlier.empty())
        return Fx.siteOf(Fx[Earlier.back()].Instr);
    return Effects::siteOf(Fx.facts(Instr).Block);
  }

  /// Where the value of a live register comes from, and what needs it next.
  std::vector<Note> storyOf(MCRegister Reg, InstrIndex Instr) {
    for (UnitIndex Unit : Fx.units().of(Reg)) {
      EventList Uses = Facts.histories().usesReached(Unit, before(Instr));
      if (Uses.empty())
        continue;
      const Event &Use = Fx[Uses[0]];
      Note Def{Effects::siteOf(EntryBlock), "live-in of the function"};
      for (const Producer &Each : Facts.producers(Unit, before(Instr)))
        if (Each.Def)
          Def = {Fx.siteOf(Fx[*Each.Def].Instr), "defined here"};
      return {Def,
              {Fx.siteOf(Use.Instr), Use.Role == Event::CalleeSaved
                                         ? "handed back to the caller here"
                                         : "next read here"}};
    }
    if (willBePristine(Reg) || any_of(Fx.units().of(Reg), [&](UnitIndex Unit) {
          return Fx.isPristine(Unit);
        }))
      return {{Effects::siteOf(EntryBlock),
               "holding the caller's value, which the prologue does not save"}};
    for (BlockIndex Succ : Fx.block(Fx.facts(Instr).Block).Succs)
      if (any_of(Fx.units().of(Reg),
                 [&](UnitIndex Unit) { return Fx.isListed(Succ, Unit); })) {
        Wasted.push_back(Reg);
        return {{Effects::siteOf(Succ),
                 "held only by this stale live-in, since nothing reads it"},
                {lastMention(Reg, Instr), "last named here"}};
      }
    return {
        {Fx.siteOf(Instr), "live here, though no instruction needs its value"}};
  }

  const MachineFunction &MF;
  const MachineRegisterInfo &MRI;
  const TargetRegisterInfo &TRI;
  Analyses Facts;
  const Effects &Fx;
  const TargetRegisterClass *NamedClass = nullptr;
};

/// The objects that the pass has added, but for the slots of saved registers.
std::vector<std::string> emergencySlots(const MachineFrameInfo &Frame,
                                        int Old) {
  std::vector<std::string> Slots;
  for (int Index = Old; Index < Frame.getObjectIndexEnd(); ++Index)
    if (none_of(Frame.getCalleeSavedInfo(), [&](const CalleeSavedInfo &Saved) {
          return !Saved.isSpilledToReg() && Saved.getFrameIdx() == Index;
        }))
      Slots.push_back(formatted("%stack.{}", Index));
  return Slots;
}

/// Then the spills have asked for registers of their own.
bool isSlotOutOfReach(StringRef Reason) {
  return Reason.contains("Incomplete scavenging") ||
         Reason.contains("Emergency spill slot is out of reach");
}

std::string describeSlots(const MachineFunction &MF, StringRef Reason,
                          std::optional<int> OldStackObjects) {
  if (isSlotOutOfReach(Reason))
    return "there is an emergency spill slot, but to reach it takes another "
           "register: put it closer to the stack or frame pointer";
  if (Reason.contains("No register left"))
    return "each register is named while the scratch register is in use, so "
           "no emergency spill slot can help";
  if (!OldStackObjects)
    return "no emergency spill slot was left: the target's frame lowering must "
           "add one";
  std::vector<std::string> Slots =
      emergencySlots(MF.getFrameInfo(), *OldStackObjects);
  return Slots.empty()
             ? "there is no emergency spill slot: the target's frame lowering "
               "must add one"
             : formatted(
                   "each emergency spill slot ({}) is taken or too small: "
                   "the target's frame lowering must add another",
                   join(Slots, ", "));
}

} // namespace

bool isScavengerFailure(StringRef Reason) {
  return isSlotOutOfReach(Reason) || Reason.contains("Cannot scavenge") ||
         Reason.contains("No register left to scavenge");
}

std::optional<Finding> explainScavenging(const MachineFunction &MF,
                                         const Provenance &Origin,
                                         StringRef Reason,
                                         std::optional<int> OldStackObjects) {
  if (OldStackObjects && isSlotOutOfReach(Reason))
    return std::nullopt;
  ScavengerPostMortem Search(MF, Origin, Reason);
  std::optional<ScratchNeed> Known =
      OldStackObjects ? Search.nextVirtual() : std::nullopt;
  std::vector<ScratchNeed> Needs =
      Known ? std::vector{*Known} : Search.candidates();
  if (Needs.empty())
    return std::nullopt;
  Finding Result = Search.explain(Needs[0]);
  Result.Message =
      Known ? formatted("the scavenger finds no {} for this instruction",
                        Result.Message)
            : formatted("the scavenger finds no {}; the instruction is not "
                        "known, and this is {}",
                        Result.Message,
                        Needs.size() == 1
                            ? "the likeliest"
                            : formatted("one of {} candidates", Needs.size()));
  for (const ScratchNeed &Other :
       ArrayRef(Needs).drop_front().take_front(MaxOtherCandidates))
    Result.Notes.push_back({Search.siteOf(Other), "another candidate"});
  Result.Fix.Summary = describeSlots(MF, Reason, OldStackObjects);
  if (!Search.Wasted.empty())
    Result.Fix.Summary +=
        formatted("; or remove the stale live-in, which frees {}",
                  Search.names(Search.Wasted));
  return Result;
}

} // namespace mirfix
