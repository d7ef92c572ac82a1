#include "rules/Veto.h"

#include "rules/Rule.h"
#include "support/Compat.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace mirfix {

extern const Rule MissingSuccessor;

static bool limitsLiveIns(const Effects &Fx, BlockIndex Block) {
  return !Fx.function().getProperties().hasProperty(compat::Property::NoPHIs) &&
         Block != EntryBlock && !Fx.block(Block).EnteredBySideExit;
}

bool forbidsLiveIn(const Effects &Fx, BlockIndex Block, MCRegister Reg) {
  return limitsLiveIns(Fx, Block) && !Fx.units().isReserved(Reg) &&
         Fx.units().registerInfo().isInAllocatableClass(Reg);
}

static bool addsForbiddenLiveIn(const Effects &Fx, const Edit &Change) {
  if (Change.Action != Edit::AddLiveIn)
    return false;
  BlockIndex Block(Change.Where.Block);
  return limitsLiveIns(Fx, Block) &&
         any_of(seq(1U, Fx.units().registerInfo().getNumRegs()),
                [&](unsigned Reg) {
                  return forbidsLiveIn(Fx, Block, Reg) &&
                         Fx.units().name(Reg) == Change.Text;
                });
}

void vetoRepairs(const Effects &Fx, std::vector<Finding> &Findings) {
  bool HidesEdge = any_of(Findings, [](const Finding &Each) {
    return Each.Rule == MissingSuccessor.Name;
  });
  auto IsForbidden = [&](const Edit &Change) {
    return addsForbiddenLiveIn(Fx, Change);
  };
  for (Finding &Each : Findings) {
    if (HidesEdge && Each.Fix.Trust != Grade::None)
      Each.Fix = {Grade::None, "a successor list hides one of the paths", {}};
    else if (any_of(Each.Fix.Edits, IsForbidden))
      Each.Fix = {Grade::None,
                  "no block may list an allocatable register until PHIs are "
                  "eliminated; the value needs a virtual register",
                  {}};
  }
}

} // namespace mirfix
