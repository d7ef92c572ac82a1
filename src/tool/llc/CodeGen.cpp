#include "llc/CodeGen.h"

#include "support/Compat.h"

#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/InitializePasses.h"
#include "llvm/Target/TargetLoweringObjectFile.h"

using namespace llvm;

namespace mirfix {

MachineModuleInfo *addCodeGen(legacy::PassManager &Passes, TargetMachine &TM,
                              CodeGenStage Last) {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializeCore(Registry);
  initializeCodeGen(Registry);
  initializeScalarOpts(Registry);
  initializeTransformUtils(Registry);
  initializeVectorization(Registry);

  compat::addLibraryInfo(Passes, TM);
  auto *Machine = new MachineModuleInfoWrapperPass(&compat::codeGen(TM));
  TargetPassConfig *Config = compat::codeGen(TM).createPassConfig(Passes);
  Config->setDisableVerify(true);
  Passes.add(Config);
  Passes.add(Machine);
  if (Config->addISelPasses())
    return nullptr;
  if (Last != CodeGenStage::Selection)
    Config->addMachinePasses();
  Config->setInitialized();
  TM.getObjFileLowering()->Initialize(Machine->getMMI().getContext(), TM);
  return &Machine->getMMI();
}

} // namespace mirfix
