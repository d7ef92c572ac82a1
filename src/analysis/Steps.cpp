// Turns operands into events. docs/semantics.md says the same in prose.

#include "mirfix/analysis/Conventions.h"
#include "mirfix/analysis/Effects.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace mirfix {
namespace {

constexpr auto Alone = MachineInstr::IgnoreBundle;

const TargetInstrInfo &instrInfo(const MachineInstr &MI) {
  return *MI.getMF()->getSubtarget().getInstrInfo();
}

bool passesControl(const MachineInstr &MI) {
  return MI.isCall(Alone) || leavesFunction(MI);
}

bool isInDescriptor(const MachineOperand &MO) {
  const MCInstrDesc &Desc = MO.getParent()->getDesc();
  return !MO.isImplicit() ||
         is_contained(MO.isDef() ? Desc.implicit_defs() : Desc.implicit_uses(),
                      MO.getReg().id());
}

/// The part that a sub-register pseudo inserts into or extracts from operand 1.
MCRegister selectedPart(const MachineInstr &MI, const Units &All) {
  Register Whole = MI.getOperand(1).getReg();
  int64_t Index = MI.getOperand(MI.isInsertSubreg() ? 3 : 2).getImm();
  const TargetRegisterInfo &TRI = All.registerInfo();
  return Whole.isPhysical() && Index > 0 && Index < TRI.getNumSubRegIndices()
             ? TRI.getSubReg(Whole, Index)
             : MCRegister();
}

bool readsUnit(const MachineInstr &MI, unsigned Unit, const Units &All) {
  return any_of(MI.all_uses(), [&](const MachineOperand &MO) {
    return !MO.isUndef() && All.contains(MO.getReg(), Unit);
  });
}

} // namespace

bool leavesFunction(const MachineInstr &MI) {
  // Hexagon's tail call is a plain jump.
  return MI.isReturn(Alone) ||
         (MI.isBranch(Alone) && instrInfo(MI).isTailCall(MI));
}

bool isPredicated(const MachineInstr &MI) {
  return !MI.isBundle() && instrInfo(MI).isPredicated(MI);
}

class StepReader {
public:
  explicit StepReader(Effects &Out)
      : Out(Out), All(Out.units()), Slots(All.size(), NoSlot),
        Parallel(hasParallelBundles(Out.function())) {}

  void read(unsigned First, unsigned End) {
    bool HasHeader = Out.instr(First).isBundle();
    for (unsigned Instr = First + HasHeader; Instr != End; ++Instr)
      readDefs(Instr);
    unsigned FirstUse = Out.Events.size();
    for (unsigned Instr = First + HasHeader; Instr != End; ++Instr)
      readUses(Instr);
    if (HasHeader)
      readHeader(First, FirstUse);
    flush();
  }

private:
  static constexpr unsigned NoSlot = ~0U;

  /// All that the step does to define one unit.
  struct Def {
    Event Last;
    unsigned FirstWriter;
  };

  Def *defOf(unsigned Unit) {
    return Slots[Unit] == NoSlot ? nullptr : &Defs[Slots[Unit]];
  }

  /// An implicit def that no descriptor asks for, around a register that the
  /// instruction does write, only says that the rest is live too.
  bool isAddedSuperDef(const MachineOperand &MO) const {
    const MachineInstr &MI = *MO.getParent();
    if (isInDescriptor(MO) || MI.isCall(Alone) || MI.isInlineAsm())
      return false;
    return any_of(MI.all_defs(), [&](const MachineOperand &Other) {
      return isInDescriptor(Other) && Other.getReg() &&
             All.registerInfo().regsOverlap(Other.getReg(), MO.getReg());
    });
  }

  Event::Kind keptOrPlaceholder(const MachineInstr &MI, unsigned Unit) const {
    return !All.isVirtual(Unit) && readsUnit(MI, Unit, All)
               ? Event::Carry
               : Event::Placeholder;
  }

  Event::Kind insertKind(const MachineInstr &MI, unsigned Unit) const {
    MCRegister Part = selectedPart(MI, All);
    const MachineOperand &Inserted = MI.getOperand(2);
    if (!Part)
      return Event::Write;
    if (!All.contains(Part, Unit))
      return MI.getOperand(1).isUndef() ? Event::Placeholder
                                        : keptOrPlaceholder(MI, Unit);
    return Inserted.isUndef() ? Event::Placeholder : Event::Write;
  }

  Event::Kind defKind(const MachineOperand &MO, unsigned Unit) const {
    const MachineInstr &MI = *MO.getParent();
    if (MI.isKill() || (MO.isImplicit() && isAddedSuperDef(MO)))
      return keptOrPlaceholder(MI, Unit);
    if (MI.isImplicitDef() ||
        ((MI.isCopy() || MI.isExtractSubreg()) && MI.getOperand(1).isUndef()))
      return MO.readsReg() ? Event::Write : Event::Placeholder;
    if (MI.isInsertSubreg() && !All.isVirtual(Unit))
      return insertKind(MI, Unit);
    return Event::Write;
  }

  void addDef(Event New) {
    Def *Old = defOf(New.Unit);
    if (!Old) {
      Slots[New.Unit] = Defs.size();
      Defs.push_back({New, New.Instr});
      return;
    }
    // The unit is live if any def says so. An instruction's first operand
    // outranks its added ones; a later member outranks an earlier one.
    bool Dead = Old->Last.Dead && New.Dead;
    if (Old->Last.Instr == New.Instr
            ? New.Does == Event::Write && Old->Last.Does != Event::Write
            : New.Does != Event::Carry)
      Old->Last = New;
    Old->Last.Dead = Dead;
  }

  void readDefs(unsigned Instr) {
    const MachineInstr &MI = Out.instr(Instr);
    // What a return does happens on the way out, not on the way to a successor.
    bool Leaves = leavesFunction(MI);
    for (auto [Index, MO] : enumerate(MI.operands())) {
      unsigned Operand = Index;
      if (MO.isRegMask() && !Leaves)
        Clobbers.push_back(
            {maskIndex(MO.getRegMask()), Instr, Operand, Event::Clobber});
      if (!MO.isReg() || !MO.isDef())
        continue;
      const MachineOperand &Defined = MO;
      All.forEach(MO.getReg(), [&](unsigned Unit) {
        addDef({Unit, Instr, Operand,
                Leaves ? Event::Carry : defKind(Defined, Unit),
                !Leaves && Defined.isDead()});
      });
    }
  }

  bool isRealRead(const MachineOperand &MO) const {
    const MachineInstr &MI = *MO.getParent();
    if (MO.isDef() || MI.isKill() || MI.isImplicitDef())
      return false;
    if (isInDescriptor(MO))
      return !MO.isTied() || !readsOnlyToMerge(MO);
    if (MI.isInlineAsm())
      return true;
    // On a predicated call or return, this only carries the old value past it.
    return passesControl(MI) &&
           !(isPredicated(MI) &&
             any_of(MI.all_defs(), [&](const MachineOperand &Defined) {
               return Defined.getReg() && All.registerInfo().regsOverlap(
                                              Defined.getReg(), MO.getReg());
             }));
  }

  /// The whole register of a sub-register pseudo may be defined in part.
  bool isOnlyPassedOn(const MachineInstr &MI, unsigned Operand,
                      unsigned Unit) const {
    if (Operand != 1 || All.isVirtual(Unit))
      return false;
    return MI.isInsertSubreg() ||
           (MI.isExtractSubreg() && !All.contains(selectedPart(MI, All), Unit));
  }

  void readUse(unsigned Instr, unsigned Operand, bool Leaves) {
    const MachineInstr &MI = Out.instr(Instr);
    const MachineOperand &MO = MI.getOperand(Operand);
    bool Real = isRealRead(MO);
    bool Kills = MO.isKill() && !MO.isInternalRead() &&
                 !(Leaves && MI.isBarrier(Alone) && !isPredicated(MI));
    All.forEach(MO.getReg(), [&](unsigned Unit) {
      const Def *Inside = defOf(Unit);
      // A call or a return sees the writes of its own packet.
      bool SeesLater = Inside && Parallel && Inside->Last.Instr != Instr &&
                       (MO.isInternalRead() || passesControl(MI));
      bool Fed = SeesLater || (Inside && Inside->FirstWriter < Instr);
      if (Fed && MO.isInternalRead())
        return;
      bool FromOutside = !Fed || (Parallel && !passesControl(MI));
      bool IsRead = Real && FromOutside && !isOnlyPassedOn(MI, Operand, Unit) &&
                    !(Leaves && MO.isImplicit() && is_contained(Owed, Unit));
      if (!All.isReserved(MO.getReg()))
        Out.Events.push_back({Unit, Instr, Operand,
                              IsRead ? Event::Read : Event::Mention, false,
                              Fed});
      if (Kills && !Inside)
        KillEvents.push_back({Unit, Instr, Operand, Event::Kill});
    });
  }

  void readUses(unsigned Instr) {
    const MachineInstr &MI = Out.instr(Instr);
    if (MI.isPHI())
      return;
    bool Leaves = leavesFunction(MI);
    if (Leaves)
      readOwed(Instr);
    for (auto [Operand, MO] : enumerate(MI.operands()))
      if (MO.isReg() && MO.getReg() && !MO.isUndef() &&
          (MO.isUse() || MO.readsReg()))
        readUse(Instr, Operand, Leaves);
  }

  /// The caller reads the callee-saved registers.
  void readOwed(unsigned Instr) {
    const MachineInstr &MI = Out.instr(Instr);
    const MachineFrameInfo &Frame = Out.function().getFrameInfo();
    Owed.clear();
    // A funclet returns to the runtime, and a tail call that is part of the
    // epilogue goes to a restoring routine.
    if (!Frame.isCalleeSavedInfoValid() || MI.isEHScopeReturn(Alone) ||
        (MI.isCall(Alone) && MI.getFlag(MachineInstr::FrameDestroy)))
      return;
    for (const CalleeSavedInfo &Info : Frame.getCalleeSavedInfo()) {
      if (All.isReserved(Info.getReg()) ||
          !returnNeeds(MI, Info.getReg(), Info.isRestored()))
        continue;
      All.forEach(Info.getReg(), [&](unsigned Unit) {
        Owed.push_back(Unit);
        if (!defOf(Unit))
          Out.Events.push_back(
              {Unit, Instr, Event::Owed + Info.getReg().id(), Event::Read});
      });
    }
  }

  /// The members speak for themselves. The header counts where LLVM's verifier
  /// believes it: its kills, its dead defs, and reads that no member has.
  void readHeader(unsigned Instr, unsigned FirstUse) {
    unsigned EndOfUses = Out.Events.size();
    auto MemberUses = [&](unsigned Unit) {
      return any_of(Out.events().slice(FirstUse, EndOfUses - FirstUse),
                    [&](const Event &E) { return E.Unit == Unit; });
    };
    const MachineInstr &Header = Out.instr(Instr);
    for (auto [Index, MO] : enumerate(Header.operands())) {
      if (!MO.isReg() || (MO.isUse() && !MO.readsReg()))
        continue;
      unsigned Operand = Index;
      UnitList Own = All.of(MO.getReg());
      bool Mentions = MO.isUse() && !All.isReserved(MO.getReg()) &&
                      none_of(Own, MemberUses);
      for (unsigned Unit : Own) {
        if (Mentions)
          Out.Events.push_back({Unit, Instr, Operand, Event::Mention});
        if (MO.isKill() && !defOf(Unit))
          KillEvents.push_back({Unit, Instr, Operand, Event::Kill});
        if (MO.isDead() && !defOf(Unit))
          addDef({Unit, Instr, Operand, Event::Carry, /*Dead=*/true});
      }
    }
  }

  unsigned maskIndex(const uint32_t *Mask) {
    auto [Known, IsNew] = MaskIndices.try_emplace(Mask, Out.Masks.size());
    if (IsNew)
      Out.Masks.push_back(All.clobberedBy(Mask));
    return Known->second;
  }

  void flush() {
    append_range(Out.Events, KillEvents);
    // A call clobbers what earlier members of its bundle wrote for it.
    unsigned Call = Clobbers.empty() ? 0 : Clobbers.back().Instr;
    for (const Def &Each : Defs)
      if (Each.Last.Instr < Call)
        Out.Events.push_back(Each.Last);
    append_range(Out.Events, Clobbers);
    for (const Def &Each : Defs) {
      if (Each.Last.Instr >= Call)
        Out.Events.push_back(Each.Last);
      Slots[Each.Last.Unit] = NoSlot;
    }
    KillEvents.clear();
    Clobbers.clear();
    Defs.clear();
  }

  Effects &Out;
  const Units &All;
  std::vector<unsigned> Slots; ///< By unit: its index in Defs.
  bool Parallel;
  SmallVector<Def, 16> Defs;
  SmallVector<Event, 16> KillEvents, Clobbers;
  UnitList Owed;
  DenseMap<const uint32_t *, unsigned> MaskIndices;
};

void Effects::readSteps() {
  DenseMap<unsigned, SmallVector<Event, 2>> PhiReads;
  for (unsigned Instr = 0; Instr != numInstrs(); ++Instr) {
    const MachineInstr &MI = instr(Instr);
    if (!MI.isPHI())
      continue;
    for (unsigned Operand = 1; Operand < MI.getNumOperands(); Operand += 2)
      if (MI.getOperand(Operand).readsReg())
        AllUnits.forEach(MI.getOperand(Operand).getReg(), [&](unsigned Unit) {
          PhiReads[indexOf(*MI.getOperand(Operand + 1).getMBB())].push_back(
              {Unit, Instr, Operand, Event::Read});
        });
  }

  Events.reserve(size_t(4) * numInstrs());
  StepReader Reader(*this);
  for (auto [Index, Block] : enumerate(Blocks)) {
    Block.Begin = Events.size();
    std::optional<unsigned> SideExit;
    for (unsigned First = Block.FirstInstr; First != Block.EndInstr;) {
      unsigned End = step(First).second;
      const MachineInstr &Head = instr(First);
      for (unsigned Instr = First; Instr != End; ++Instr)
        Instrs[Instr].Position = Events.size();
      Reader.read(First, End);
      if ((Head.isCall() && !Head.isReturn()) ||
          Head.getOpcode() == TargetOpcode::INLINEASM_BR)
        SideExit = Events.size();
      First = End;
    }
    if (auto Reads = PhiReads.find(Index); Reads != PhiReads.end())
      append_range(Events, Reads->second);
    Block.End = Events.size();
    Block.SideExit = SideExit.value_or(Block.End);
  }
}

} // namespace mirfix
