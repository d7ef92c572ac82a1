#include "effects/Operands.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace mirfix {
namespace {

const TargetInstrInfo &instrInfo(const MachineInstr &MI) {
  return *MI.getMF()->getSubtarget().getInstrInfo();
}

bool isInDescriptor(const MachineOperand &MO) {
  const MCInstrDesc &Desc = MO.getParent()->getDesc();
  return !MO.isImplicit() ||
         is_contained(MO.isDef() ? Desc.implicit_defs() : Desc.implicit_uses(),
                      MO.getReg().id());
}

Register lowestPart(const TargetRegisterInfo &TRI, Register Reg) {
  Register Best = Reg;
  for (MCSubRegIndexIterator Part(Reg, &TRI); Part.isValid(); ++Part)
    if (TRI.getSubRegIdxOffset(Part.getSubRegIndex()) == 0 &&
        TRI.isSubRegister(Best, Part.getSubReg()))
      Best = Part.getSubReg();
  return Best;
}

const TargetRegisterInfo &registersOf(const MachineOperand &MO) {
  return *MO.getParent()->getMF()->getSubtarget().getRegisterInfo();
}

bool overlaps(const MachineOperand &A, const MachineOperand &B) {
  return A.isReg() && A.getReg() &&
         registersOf(A).regsOverlap(A.getReg(), B.getReg());
}

/// Flags are the exception: a flag output is read from their clobber.
bool isAsmClobber(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  if (!MI.isInlineAsm() || !MO.isImplicit() || !MO.isEarlyClobber())
    return false;
  int Word = MI.findInlineAsmFlagIdx(MO.getOperandNo());
  return MO.isDead() ||
         (Word >= 0 &&
          InlineAsm::Flag(MI.getOperand(Word).getImm()).isClobberKind() &&
          MO.getReg().isPhysical() &&
          registersOf(MO).isInAllocatableClass(MO.getReg()));
}

class EventBuilder {
public:
  EventBuilder(const Effects &Fx, InstrIndex Instr,
               SmallVectorImpl<Event> &Into)
      : Fx(Fx), All(Fx.units()), TRI(All.registerInfo()), Instr(Instr),
        MI(Fx.instr(Instr)), Leaves(Fx.facts(Instr).Leaves),
        Predicated(Fx.facts(Instr).RunsIf), Into(Into) {}

  void read() {
    if (Leaves)
      readCalleeSaved();
    for (auto [Operand, MO] : enumerate(MI.operands()))
      if (MO.isReg() && MO.getReg() && !MO.isUndef() &&
          (MO.isUse() || MO.readsReg()))
        readUse(MO, Operand);
    for (auto [Operand, MO] : enumerate(MI.operands())) {
      // What a return does happens on the way out, not on the way to a
      // successor.
      if (MO.isRegMask() && !Leaves)
        add(Event::Clobber, {}, {}, Operand).Conditional = Predicated;
      else if (MO.isReg() && MO.isDef())
        readDef(MO, Operand);
    }
  }

private:
  Event &add(Event::Kind Does, UnitIndex Unit, Register Reg, unsigned Operand) {
    return Into.emplace_back(Event{Unit, Instr, Operand, Reg, Does});
  }

  /// The part that a sub-register pseudo inserts into or extracts from.
  MCRegister selectedPart() const {
    Register Whole = MI.getOperand(1).getReg();
    int64_t Index = MI.getOperand(MI.isInsertSubreg() ? 3 : 2).getImm();
    return Whole.isPhysical() && Index > 0 && Index < TRI.getNumSubRegIndices()
               ? TRI.getSubReg(Whole, Index)
               : MCRegister();
  }

  // Uses

  void readCalleeSaved() {
    const MachineFrameInfo &Frame = Fx.function().getFrameInfo();
    // A funclet returns to the runtime, and a tail call may go to the rest of
    // the epilogue.
    if (!Frame.isCalleeSavedInfoValid() || MI.isEHScopeReturn(Alone) ||
        leavesEpilogueToCallee(MI))
      return;
    for (const CalleeSavedInfo &Info : Frame.getCalleeSavedInfo()) {
      MCRegister Reg = Info.getReg();
      if (All.isReserved(Reg) ||
          !All.conventions().returnNeeds(MI, Reg, Info.isRestored()))
        continue;
      All.forEach(Reg, [&](UnitIndex Unit) {
        HandedBack.push_back(Unit);
        add(Event::Read, Unit, Reg, Site::None).Role = Event::CalleeSaved;
      });
    }
  }

  /// The whole register of a sub-register pseudo may be defined in part, and a
  /// return's callee-saved registers are read once already.
  bool isOnlyPassedOn(const MachineOperand &MO, UnitIndex Unit) const {
    if (MO.isImplicit())
      return is_contained(HandedBack, Unit);
    if (!(MI.isInsertSubreg() || MI.isExtractSubreg()) ||
        MO.getOperandNo() != 1 || Fx.isVirtual(Unit))
      return false;
    return MI.isInsertSubreg() || !All.contains(selectedPart(), Unit);
  }

  Event::Purpose purposeOfRead(const MachineOperand &MO, UnitIndex Unit) const {
    if (!MO.isImplicit() && All.conventions().readsOnlyInPart(MO))
      return Event::InPart;
    if (!Leaves || !MI.isReturn(Alone) || MI.isCall(Alone) ||
        isInDescriptor(MO) || Fx.isVirtual(Unit) || Fx.isOnlySaved(Unit) ||
        Fx.isPristine(Unit))
      return Event::Plain;
    const Function &F = Fx.function().getFunction();
    if (!F.hasRetAttribute(Attribute::ZExt) &&
        !F.hasRetAttribute(Attribute::SExt))
      return Event::Plain;
    return All.contains(lowestPart(TRI, MO.getReg()), Unit) ? Event::LowBits
                                                            : Event::UpperBits;
  }

  Event::Purpose purposeOfBookkeeping(const MachineOperand &MO,
                                      UnitIndex Unit) const {
    if (MO.isDef())
      return Event::KeptLanes;
    if (MI.isBundle())
      return Event::Decoration;
    if (Predicated && !Fx.isVirtual(Unit) &&
        MI.definesRegister(MO.getReg(), nullptr))
      return Event::OldValue;
    auto Redefines = [&](const MachineOperand &Def) {
      return All.contains(Def.getReg(), Unit);
    };
    auto Overlaps = [&](const MachineOperand &Other) {
      return overlaps(Other, MO);
    };
    return MO.isImplicit() && any_of(MI.explicit_operands(), Overlaps) &&
                   none_of(MI.all_defs(), Redefines)
               ? Event::Decoration
               : Event::Plain;
  }

  void readUse(const MachineOperand &MO, unsigned Operand) {
    Register Reg = MO.getReg();
    bool Real = isRealRead(MO);
    bool Kills = MO.isKill() && !(Leaves && MI.isBarrier(Alone) && !Predicated);
    All.forEach(Reg, [&](UnitIndex Unit) {
      // A PHI reads in its predecessors, but its kills count where it stands.
      if (!All.isReserved(Reg) && !MI.isPHI()) {
        bool Reads = Real && !isOnlyPassedOn(MO, Unit);
        Event &Use =
            add(Reads ? Event::Read : Event::Bookkeeping, Unit, Reg, Operand);
        Use.Role =
            Reads ? purposeOfRead(MO, Unit) : purposeOfBookkeeping(MO, Unit);
        Use.Internal = MO.isInternalRead();
      }
      if (Kills)
        add(Event::Kill, Unit, Reg, Operand).Internal = MO.isInternalRead();
    });
  }

  // Defs

  Event::Kind keptOrPlaceholder(UnitIndex Unit) const {
    auto Reads = [&](const MachineOperand &MO) {
      return !MO.isUndef() && All.contains(MO.getReg(), Unit);
    };
    return !Fx.isVirtual(Unit) && any_of(MI.all_uses(), Reads)
               ? Event::PassThrough
               : Event::Placeholder;
  }

  Event::Kind kindOfInsert(UnitIndex Unit) const {
    MCRegister Part = selectedPart();
    if (!Part)
      return Event::Write;
    if (All.contains(Part, Unit))
      return MI.getOperand(2).isUndef() ? Event::Placeholder : Event::Write;
    return MI.getOperand(1).isUndef() ? Event::Placeholder
                                      : keptOrPlaceholder(Unit);
  }

  Event::Kind kindOfDef(const MachineOperand &MO, UnitIndex Unit) const {
    if (Leaves || MI.isBundle())
      return Event::PassThrough;
    if (writesNothing(MO))
      return keptOrPlaceholder(Unit);
    if (MI.isImplicitDef() ||
        ((MI.isCopy() || MI.isExtractSubreg()) && MI.getOperand(1).isUndef()))
      return MO.readsReg() ? Event::Write : Event::Placeholder;
    if (MI.isInsertSubreg() && !Fx.isVirtual(Unit))
      return kindOfInsert(Unit);
    return Event::Write;
  }

  Event::Purpose purposeOfDef(const MachineOperand &MO) const {
    if (MO.getSubReg() && MO.isUndef())
      return Event::FirstLanes;
    if (isScratch(MO))
      return Event::Scratch;
    auto IsOtherResult = [&](const MachineOperand &Other) {
      return Other.getReg() && !Other.isDead() && !overlaps(Other, MO);
    };
    if (!MO.isDead() ||
        !(MI.mayStore(Alone) || MI.isInlineAsm() || MI.isBranch(Alone) ||
          any_of(MI.all_defs(), IsOtherResult)))
      return Event::Plain;
    ArrayRef<MCOperandInfo> Described = MI.getDesc().operands();
    unsigned Operand = MO.getOperandNo();
    return MO.isImplicit() || (Operand < Described.size() &&
                               Described[Operand].isOptionalDef())
               ? Event::SideEffect
               : Event::SecondResult;
  }

  void readDef(const MachineOperand &MO, unsigned Operand) {
    All.forEach(MO.getReg(), [&](UnitIndex Unit) {
      Event &Def = add(kindOfDef(MO, Unit), Unit, MO.getReg(), Operand);
      Def.Dead = (MO.isDead() || isAsmClobber(MO)) && !Leaves;
      Def.Conditional = Predicated;
      Def.Role = purposeOfDef(MO);
    });
  }

  const Effects &Fx;
  const Units &All;
  const TargetRegisterInfo &TRI;
  InstrIndex Instr;
  const MachineInstr &MI;
  bool Leaves, Predicated;
  UnitList HandedBack;
  SmallVectorImpl<Event> &Into;
};

} // namespace

bool leavesFunction(const MachineInstr &MI) {
  // Hexagon's tail call is a plain jump.
  return MI.isReturn(Alone) ||
         (MI.isBranch(Alone) && instrInfo(MI).isTailCall(MI));
}

bool isPredicated(const MachineInstr &MI) {
  return !MI.isBundle() && instrInfo(MI).isPredicated(MI);
}

bool isRealRead(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  if (MO.isDef() || MI.isKill() || MI.isImplicitDef() || MI.isBundle())
    return false;
  if (isInDescriptor(MO) || MI.isInlineAsm())
    return true;
  // On a predicated call or return, this only carries the old value past it.
  return passesControl(MI) &&
         !(isPredicated(MI) && any_of(MI.all_defs(), [&](const auto &Def) {
             return overlaps(Def, MO);
           }));
}

/// An implicit def that no descriptor asks for, around a register that the
/// instruction does write, only says that the rest is live too.
bool writesNothing(const MachineOperand &Def) {
  const MachineInstr &MI = *Def.getParent();
  return MI.isKill() ||
         (!isInDescriptor(Def) && !MI.isCall(Alone) && !MI.isInlineAsm() &&
          any_of(MI.all_defs(), [&](const MachineOperand &Other) {
            return isInDescriptor(Other) && overlaps(Other, Def);
          }));
}

bool isScratch(const MachineOperand &Def) {
  const MachineInstr &MI = *Def.getParent();
  return isAsmClobber(Def) ||
         (MI.isCall(Alone) && Def.getReg().isPhysical() &&
          MI.getDesc().hasImplicitDefOfPhysReg(Def.getReg()));
}

bool callsOutlinedCode(const MachineInstr &MI) {
  return passesControl(MI) &&
         any_of(MI.explicit_operands(), [](const MachineOperand &MO) {
           return MO.isGlobal() &&
                  MO.getGlobal()->getName().starts_with("OUTLINED_FUNCTION");
         });
}

bool leavesEpilogueToCallee(const MachineInstr &Return) {
  return (Return.isCall(Alone) && Return.getFlag(MachineInstr::FrameDestroy)) ||
         callsOutlinedCode(Return);
}

void readOperands(const Effects &Fx, InstrIndex Instr,
                  SmallVectorImpl<Event> &Into) {
  EventBuilder(Fx, Instr, Into).read();
}

void readPhiInputs(const Effects &Fx, InstrIndex Phi,
                   function_ref<void(BlockIndex, const Event &)> Take) {
  const MachineInstr &MI = Fx.instr(Phi);
  for (unsigned Operand = 1; Operand < MI.getNumOperands(); Operand += 2) {
    const MachineOperand &MO = MI.getOperand(Operand);
    if (MO.readsReg())
      Fx.units().forEach(MO.getReg(), [&](UnitIndex Unit) {
        Take(Fx.indexOf(*MI.getOperand(Operand + 1).getMBB()),
             {Unit, Phi, Operand, MO.getReg(), Event::Read, Event::PhiInput});
      });
  }
}

LaneBitmask lanesOf(const Effects &Fx, const Event &E) {
  assert(E.Reg.isVirtual());
  const MachineOperand &MO = Fx.instr(E).getOperand(E.Operand);
  const MachineRegisterInfo &MRI = Fx.function().getRegInfo();
  LaneBitmask Whole = MRI.getRegClassOrNull(E.Reg)
                          ? MRI.getMaxLaneMaskForVReg(E.Reg)
                          : LaneBitmask::getAll();
  if (!MO.getSubReg())
    return Whole;
  LaneBitmask Part =
      Fx.units().registerInfo().getSubRegIndexLaneMask(MO.getSubReg());
  return E.Role == Event::KeptLanes ? Whole & ~Part : Part;
}

LaneBitmask lanesWritten(const Effects &Fx, const Event &Def) {
  LaneBitmask Lanes;
  for (InstrIndex Member : Fx.step(Def.Instr))
    for (const MachineOperand &MO : Fx.instr(Member).all_defs())
      if (MO.getReg() == Def.Reg && !Fx.instr(Member).isBundle())
        Lanes |= lanesOf(
            Fx, {Def.Unit, Member, MO.getOperandNo(), Def.Reg, Event::Write});
  return Lanes;
}

} // namespace mirfix
