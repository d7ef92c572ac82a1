#include "repair/TargetQueries.h"

#include "dataflow/Analyses.h"
#include "system/Workers.h"

#include "llvm/IR/IRBuilder.h"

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
      expectedToOptional(
          addCodeGen(Passes,
                     const_cast<TargetMachine &>(
                         static_cast<const TargetMachine &>(MF.getTarget())),
                     CodeGenStage::Selection))
          .value_or(nullptr);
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
    UnitList RegUnits = Fx.units().of(Reg);
    return !RegUnits.empty() && Unwritten.contains(RegUnits.front());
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

std::vector<std::string> expandCopy(MachineFunction &MF,
                                    const PhysicalCopy &Copy) {
  // A target that has no such move aborts.
  auto Expand = [&] {
    const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
    MachineBasicBlock *Scratch = MF.CreateMachineBasicBlock();
    MF.push_back(Scratch);
    // Some targets look at what is live after the copy.
    for (unsigned Reg = 1;
         Reg != MF.getSubtarget().getRegisterInfo()->getNumRegs(); ++Reg)
      Scratch->addLiveIn(Reg);
    MachineBasicBlock *After = MF.CreateMachineBasicBlock();
    MF.push_back(After);
    Scratch->addSuccessor(After);
    for (const auto &LiveIn : Scratch->liveins())
      After->addLiveIn(LiveIn);
    MachineInstr *Pseudo = BuildMI(*Scratch, Scratch->end(), DebugLoc(),
                                   TII.get(TargetOpcode::COPY), Copy.To)
                               .addReg(Copy.From);
    compat::copyPhysReg(TII, *Pseudo, Copy.To, Copy.From, Copy.KillsSource,
                        Copy.RenamableTo, Copy.RenamableFrom);
    Pseudo->eraseFromParent();

    std::vector<std::string> Lines;
    for (const MachineInstr &MI : *Scratch) {
      raw_string_ostream Line(Lines.emplace_back());
      MI.print(Line, /*IsStandalone=*/false, /*SkipOpers=*/false,
               /*SkipDebugLoc=*/true, /*AddNewLine=*/false, &TII);
    }
    return Lines;
  };
  return runWorker(Expand).Value;
}

} // namespace mirfix
