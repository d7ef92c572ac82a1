#include "diagnose/Parts.h"

#include "effects/Operands.h"
#include "effects/Transfers.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace mirfix {

bool mayMoveUndefinedPart(const Effects &Fx, const Event &Use) {
  const MachineInstr &MI = Fx.instr(Use);
  // A vector may go to a callee or a caller with only some lanes set.
  if (passesControl(MI))
    return Fx.units().of(Use.Reg).size() > 2;
  if (!MI.mayStore(Alone)) {
    std::vector<Transfer> Moves;
    TransferReader(Fx.function()).read(MI, Moves);
    return MI.isMoveReg(Alone) || any_of(Moves, [](const Transfer &Each) {
             return Each.Does == Transfer::Move;
           });
  }
  MCRegister SP = Fx.units().conventions().stackPointer(Fx.function());
  return Fx.facts(Use).InPrologue || !spillSlotsOf(MI).empty() ||
         (MI.memoperands_empty() && SP && MI.readsRegister(SP, nullptr));
}

} // namespace mirfix
