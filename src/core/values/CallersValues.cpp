#include "values/CallersValues.h"

#include "values/Causes.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

namespace mirfix {

static bool isSaved(const Effects &Fx, Register Reg) {
  return any_of(Fx.function().getFrameInfo().getCalleeSavedInfo(),
                [&](const CalleeSavedInfo &Info) {
                  return Fx.units().registerInfo().regsOverlap(Info.getReg(),
                                                               Reg);
                });
}

static bool mayRestore(const Effects &Fx, const Snapshot &Function,
                       Register Reg, const Node &Def) {
  if (Def.Is != Node::Result)
    return Def.Is == Node::Untold || Def.Is == Node::Anything;
  const Operation &Op = Function.Ops[Def.Op];
  return Fx.facts(Def.Instr).InEpilogue || Fx.facts(Def.Instr).Leaves ||
         Op.Reloads ||
         (isSaved(Fx, Reg) && !Fx.units().conventions().isHunted());
}

std::vector<LostForCaller> findLostCallersValues(const Effects &Fx,
                                                 const Snapshot &Function) {
  std::vector<LostForCaller> Result;
  std::map<std::pair<InstrIndex, Register>, size_t> ByCause;
  for (const HandedBack &Each : Function.Returns) {
    ArrayRef<NodeIndex> Leaves = Function.Graph.producers(Each.Value).Leaves;
    const NodeIndex *Wrong = find_if(Leaves, [&](NodeIndex Leaf) {
      return Leaf != Each.Wanted &&
             !mayRestore(Fx, Function, Each.Reg, Function.Graph[Leaf]);
    });
    if (Wrong == Leaves.end())
      continue;
    auto Chain = chainOf(Function, Each.Cell, Each.Value, *Wrong);
    InstrIndex Culprit = Chain.front().Writer;
    auto [Known, IsNew] =
        ByCause.try_emplace({Culprit, Each.Reg}, Result.size());
    if (IsNew)
      Result.push_back(
          {Each.Reg,
           Culprit.isValid() ? std::optional(Culprit) : std::nullopt,
           {},
           Fx.units().of(Each.Reg),
           isSaved(Fx, Each.Reg),
           strayStoreIn(Chain)});
    auto &Returns = Result[Known->second].Returns;
    if (Returns.empty() || Returns.back() != Each.Return)
      Returns.push_back(Each.Return);
  }
  return Result;
}

bool isLeftAlone(const Snapshot &Function, ArrayRef<UnitIndex> Units) {
  return !Function.HasVirtual &&
         none_of(Function.Graph.nodes(), [&](NodeIndex Each) {
           const Node &Own = Function.Graph[Each];
           return (Own.Is == Node::Result || Own.Is == Node::Move) &&
                  is_contained(Units, Function.Cells[Own.Cell].Unit);
         });
}

} // namespace mirfix
