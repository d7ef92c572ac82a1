// The root of the Blackfin description. Blackfin.cpp introduces the
// architecture.

include "llvm/Target/Target.td"

include "BlackfinRegisters.td"
include "BlackfinInstructions.td"

defm : RemapAllTargetPseudoPointerOperands<P>;

def : ProcessorModel<"generic", NoSchedModel, []>;

def BlackfinInstrInfo : InstrInfo;

def Blackfin : Target {
  let InstructionSet = BlackfinInstrInfo;
  // Without this, LLVM ignores the `renamable` flag.
  let AllowRegisterRenaming = 1;
}
