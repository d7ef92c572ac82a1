#include "repair/Arguments.h"

#include "dataflow/Analyses.h"
#include "llc/CodeGen.h"
#include "system/Workers.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"

using namespace llvm;

namespace mirfix {
namespace {

using RegisterNumbers = std::vector<unsigned>;

/// Selects instructions for a function that only stores its arguments.
RegisterNumbers selectArguments(const MachineFunction &MF, FunctionType *Type) {
  const Function &Like = MF.getFunction();
  Module M("", Like.getContext());
  M.setTargetTriple(Like.getParent()->getTargetTriple());
  M.setDataLayout(MF.getDataLayout());
  Function *F = Function::Create(Type, Function::ExternalLinkage, "f", M);
  F->setCallingConv(Like.getCallingConv());
  F->setAttributes(Like.getAttributes());
  IRBuilder<> Code(BasicBlock::Create(M.getContext(), "", F));
  for (Argument &Each : F->args())
    Code.CreateStore(&Each, Code.CreateAlloca(Each.getType()),
                     /*isVolatile=*/true);
  Code.CreateUnreachable();
  legacy::PassManager Passes;
  MachineModuleInfo *Machine =
      addCodeGen(Passes,
                 const_cast<TargetMachine &>(
                     static_cast<const TargetMachine &>(MF.getTarget())),
                 CodeGenStage::Selection);
  if (!Machine)
    return {};
  Passes.run(M);
  RegisterNumbers Found;
  for (auto [Reg, Copy] :
       Machine->getMachineFunction(*F)->getRegInfo().liveins())
    Found.push_back(Reg.id());
  return Found;
}

RegisterNumbers registersFor(const MachineFunction &MF, FunctionType *Type) {
  RegisterNumbers Found;
  if (auto Words = Conventions::of(MF).argumentRegisters(MF); !Words.empty()) {
    for (llvm::Type *Each : Type->params())
      for (uint64_t Bytes = 0;
           Bytes < MF.getDataLayout().getTypeAllocSize(Each) &&
           Found.size() != Words.size();
           Bytes += 4)
        Found.push_back(Words[Found.size()].id());
    return Found;
  }
  // A back end aborts on a type that its convention lacks.
  return runWorker([&] { return selectArguments(MF, Type); }).Value;
}

/// The units for which a read finds no def, on some path or on all.
UnitSet readWithoutDef(Analyses &Facts, bool OnAllPaths) {
  const Effects &Fx = Facts.effects();
  UnitSet Found(Fx.numPhysicalUnits());
  for (EventIndex Use : Facts.declared().broken()) {
    if (Fx[Use].Does != Event::Read || Fx.isVirtual(Fx[Use].Unit))
      continue;
    if (Contents Held = Facts.definedness().at(Use);
        Held.Unwritten && !(OnAllPaths && (Held.exists() || Held.Clobbered)))
      Found.insert(Fx[Use].Unit);
  }
  return Found;
}

} // namespace

Provenance::Arguments inferArguments(const LoadedFunction &Loaded) {

  const MachineFunction &MF = *Loaded.MF;
  Analyses Facts(MF, Loaded.Origin);
  const Effects &Fx = Facts.effects();
  auto IsSupplied = [&](UnitIndex Unit) {
    return Fx.isSupplied(EntryBlock, Unit);
  };
  FunctionType *Signature = MF.getFunction().getFunctionType();
  UnitSet Unwritten = readWithoutDef(Facts, !Signature->getNumParams());
  // An argument whose lowest part is overwritten may well be unused.
  auto IsMissed = [&](Register Reg) {
    UnitList Own = Fx.units().of(Reg);
    return !Own.empty() && Unwritten.contains(Own.front());
  };
  Provenance::Arguments Result{{}, Loaded.DeclaresArguments};
  if (Unwritten.begin() == Unwritten.end())
    return Result;
  if (Signature->getNumParams())
    copy_if(registersFor(MF, Signature), std::back_inserter(Result.Registers),
            IsMissed);
  if (Signature->getNumParams() || Loaded.DeclaresArguments)
    return Result;
  LLVMContext &Context = Signature->getContext();
  for (Type *Each :
       {static_cast<Type *>(MF.getDataLayout().getIntPtrType(Context)),
        Type::getFloatTy(Context)}) {
    SmallVector<Type *> Many(16, Each);
    for (Register Reg : registersFor(
             MF, FunctionType::get(Type::getVoidTy(Context), Many, false))) {
      if (any_of(Fx.units().of(Reg), IsSupplied))
        continue;
      if (!IsMissed(Reg))
        break;
      Result.Registers.push_back(Reg.id());
    }
  }
  return Result;
}

} // namespace mirfix
