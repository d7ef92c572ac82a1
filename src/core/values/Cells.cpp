#include "values/Cells.h"

using namespace llvm;

namespace mirfix {

CellTable::CellTable(const Effects &Fx, Flow &State,
                     IndexedVector<CellIndex, CellFacts> &Facts)
    : Fx(Fx), Layout(Fx.units()), State(State), Facts(Facts),
      ByWord(size_t(Fx.numPhysicalUnits()) * WordLayout::WordsPerUnit),
      FirstOfVirtual(Fx.function().getRegInfo().getNumVirtRegs()) {
  // A mask must find them all, also those that are first named after it.
  const MachineRegisterInfo &MRI = Fx.function().getRegInfo();
  for (unsigned Reg : seq(1U, Fx.units().registerInfo().getNumRegs()))
    if (!MRI.reg_nodbg_empty(Reg))
      of(Place{Reg});
  for (const MCPhysReg *Saved = MRI.getCalleeSavedRegs(); Saved && *Saved;
       ++Saved)
    of(Place{*Saved});
  of(Place{Fx.units().conventions().returnAddress(Fx.function())});
}

CellList CellTable::of(const Place &Where) {
  Register Reg = Where.Reg;
  if (Reg.isVirtual() && !FirstOfVirtual[Reg.virtRegIndex()].isValid()) {
    FirstOfVirtual[Reg.virtRegIndex()] = Facts.next();
    for (Word Each : Layout.of(Reg)) {
      State.addCell(Node::Undefined);
      Facts.push_back({mix(mix(4, Fx.units().identityOf(Reg)), Each.Offset),
                       Fx.units().of(Reg).front(), /*IsVirtual=*/true});
    }
  }
  CellList Result;
  for (Word Each : Layout.of(Reg, Where.SubReg)) {
    if (Reg.isPhysical() && !ByWord[Each.Number].isValid()) {
      UnitIndex Unit = WordLayout::unitOf(Each);
      InUse.push_back(ByWord[Each.Number] = State.addCell(Node::Entry, Unit));
      Facts.push_back({Each.Number, Unit});
    }
    if (Each.Offset >= Where.Offset && Each.Offset - Where.Offset < Where.Bytes)
      Result.push_back({Reg.isPhysical()
                            ? ByWord[Each.Number]
                            : FirstOfVirtual[Reg.virtRegIndex()] + Each.Number,
                        Each.Offset - Where.Offset});
  }
  return Result;
}

CellIndex CellTable::of(Address Slot, Node::Kind AtEntry) {
  auto [Known, IsNew] = Slots.try_emplace(Slot);
  if (IsNew) {
    Known->second = State.addCell(AtEntry);
    Facts.push_back({mix(mix(mix(5, Slot.Is), Slot.Base), Slot.Offset), {}});
  }
  return Known->second;
}

} // namespace mirfix
