#include "values/Promises.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace mirfix::values {

/// Those that TargetPassConfig gives to every pass.
struct Promises::Analyses {
  explicit Analyses(Function &IR)
      : Known(Triple(IR.getParent()->getTargetTriple())), Library(Known, &IR),
        Assumptions(IR), Dominators(IR),
        Basic(IR.getDataLayout(), IR, Library, Assumptions, &Dominators),
        All(Library) {
    All.addAAResult(ByType);
    All.addAAResult(ByScope);
    All.addAAResult(Basic);
  }

  TargetLibraryInfoImpl Known;
  TargetLibraryInfo Library;
  AssumptionCache Assumptions;
  DominatorTree Dominators;
  BasicAAResult Basic;
#if LLVM_VERSION_MAJOR >= 20
  TypeBasedAAResult ByType{/*UsingTypeSanitizer=*/false};
#else
  TypeBasedAAResult ByType;
#endif
  ScopedNoAliasAAResult ByScope;
  AAResults All;
};

Promises::Promises(const Program &Code) : Code(Code) {}
Promises::~Promises() = default;

bool Promises::mayAlias(const MachineMemOperand &First,
                        const MachineMemOperand &Second) {
  if (First.getPseudoValue() || Second.getPseudoValue() ||
      First.getAddrSpace() != Second.getAddrSpace())
    return false;
  if (!First.getValue() || !Second.getValue())
    return !First.getAAInfo() || !Second.getAAInfo();
  // The schedulers see through integers to the objects, as no analysis does.
  if (SmallVector<Value *> Own, Other;
      getUnderlyingObjectsForCodeGen(First.getValue(), Own) &&
      getUnderlyingObjectsForCodeGen(Second.getValue(), Other) && Own != Other)
    return false;
  // As MachineInstr::mayAlias asks.
  auto LocationOf = [&](const MachineMemOperand &Own) {
    LocationSize Size = Own.getSize();
    if (Size.hasValue() && !Size.isScalable())
      Size = LocationSize::precise(
          Size.getValue().getFixedValue() + Own.getOffset() -
          std::min(First.getOffset(), Second.getOffset()));
    return MemoryLocation(Own.getValue(), Size, Own.getAAInfo());
  };
  if (!OfIR)
    OfIR = std::make_unique<Analyses>(const_cast<Function &>(*Code.IR));
  return !OfIR->All.isNoAlias(LocationOf(First), LocationOf(Second)) &&
         !OfIR->All.pointsToConstantMemory(LocationOf(First)) &&
         !OfIR->All.pointsToConstantMemory(LocationOf(Second));
}

bool Promises::mayMeet(InstrIndex First, InstrIndex Second) {
  const Instruction &Own = Code.Instrs[First], &Other = Code.Instrs[Second];
  if (Own.IsInvariant || Other.IsInvariant)
    return false;
  ArrayRef<MachineMemOperand> Owns = Code.memoryOperandsOf(Own),
                              Others = Code.memoryOperandsOf(Other);
  if (Owns.empty() || Others.empty())
    return true;
  auto [Answer, IsNew] =
      Answers.try_emplace({First.number(), Second.number()}, false);
  if (IsNew && Code.IR)
    Answer->second = all_of(Owns, [&](const MachineMemOperand &A) {
      return all_of(Others,
                    [&](const MachineMemOperand &B) { return mayAlias(A, B); });
    });
  return Answer->second;
}

} // namespace mirfix::values
