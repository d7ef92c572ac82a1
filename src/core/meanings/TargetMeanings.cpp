#include "meanings/TargetMeanings.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix::values {

static TargetMeanings readTarget(const MachineFunction &MF,
                                 ArrayRef<MeaningsFile> Extra) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const Triple &Target = MF.getTarget().getTargetTriple();
  TargetMeanings New{RegisterFile(TRI)};
  if (Error Failure =
          Table::read(Target, TII, TRI, Extra).moveInto(New.Entries)) {
    New.Complaint = toString(std::move(Failure));
    New.Entries = cantFail(Table::read(Target, TII, TRI, {}));
  }
  for (unsigned Reg : New.Entries->NamedRegisters)
    New.Registers.physical(TRI, Reg);
  New.WidthOfRegister.assign(TRI.getNumRegs(), 64);
  New.WidthOfClass.assign(TRI.getNumRegClasses(), 64);
  for (const TargetRegisterClass *Class : TRI.regclasses())
    if (unsigned Width =
            New.Entries->BitsOfClass.lookup(TRI.getRegClassName(Class))) {
      New.WidthOfClass[Class->getID()] = std::min(Width, 64U);
      for (MCPhysReg Reg : *Class)
        New.WidthOfRegister[Reg] = std::min(Width, 64U);
    }
  return New;
}

std::shared_ptr<TargetMeanings>
TargetMeanings::of(const MachineFunction &MF, ArrayRef<MeaningsFile> Extra) {
  using Key = std::tuple<std::string, unsigned, size_t>;
  thread_local std::map<Key, std::shared_ptr<TargetMeanings>> Cache;
  hash_code Texts = 0;
  for (const MeaningsFile &Each : Extra)
    Texts = hash_combine(Texts, Each.Text);
  std::shared_ptr<TargetMeanings> &Known =
      Cache[{MF.getTarget().getTargetTriple().getArchName().str(),
             MF.getSubtarget().getHwMode(), Texts}];
  if (!Known)
    Known = std::make_shared<TargetMeanings>(readTarget(MF, Extra));
  return Known;
}

} // namespace mirfix::values
