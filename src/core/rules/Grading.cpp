#include "rules/Grading.h"

#include "support/Compat.h"

using namespace llvm;

namespace mirfix {

static bool limitsLiveIns(const Effects &Fx, BlockIndex Block) {
  return !Fx.function().getProperties().hasProperty(compat::Property::NoPHIs) &&
         Block != EntryBlock && !Fx.block(Block).EnteredBySideExit;
}

bool forbidsLiveIn(const Effects &Fx, BlockIndex Block, MCRegister Reg) {
  return limitsLiveIns(Fx, Block) && !Fx.units().isReserved(Reg) &&
         Fx.units().registerInfo().isInAllocatableClass(Reg);
}

static bool addsForbiddenLiveIn(const Effects &Fx, const Edit &Change) {
  return Change.Action == Edit::AddLiveIn &&
         forbidsLiveIn(Fx, BlockIndex(Change.Where.Block), Change.Reg);
}

/// The other edits only keep a value alive, which is right on any more paths.
static bool needsEveryPathKnown(const Edit &Change) {
  return Change.Action == Edit::InsertInstr || Change.Action == Edit::AddFlag ||
         Change.Action == Edit::RemoveOperand ||
         (Change.Action == Edit::ReplaceLiveIn && !Change.Reg);
}

void grade(const Effects &Fx, bool HidesEdge, Finding &Found,
           std::string Summary, std::vector<Edit> Edits,
           const std::optional<Doubt> &Other) {
  if (HidesEdge && any_of(Edits, needsEveryPathKnown)) {
    Found.Fix = {Grade::None, "a successor list hides one of the paths", {}};
    return;
  }
  if (any_of(Edits,
             [&](const Edit &Each) { return addsForbiddenLiveIn(Fx, Each); })) {
    Found.Fix = {Grade::None,
                 "no block may list an allocatable register until PHIs are "
                 "eliminated; the value needs a virtual register",
                 {}};
    return;
  }
  bool AddsPlaceholder = any_of(
      Edits, [](const Edit &Each) { return Each.Action == Edit::InsertInstr; });
  if (AddsPlaceholder)
    Summary += "; right only if the value does not matter there";
  else if (Other)
    Summary += "; right only if the other reading is wrong";
  if (Other) {
    Found.Notes.push_back(Other->Evidence);
    Found.Notes.back().Message.insert(0, "another reading: ");
  }
  Found.Fix = {Other || AddsPlaceholder ? Grade::Assumed : Grade::Safe,
               std::move(Summary), std::move(Edits),
               Other && Other->Kind == Doubt::SecondReading};
}

} // namespace mirfix
