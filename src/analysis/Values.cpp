#include "mirfix/analysis/Values.h"

#include "llvm/ADT/DenseSet.h"

#include <set>

using namespace llvm;

namespace mirfix {
namespace {

bool changesValue(const Event &E) {
  return E.Does == Event::Write || E.Does == Event::Placeholder ||
         E.Does == Event::Clobber;
}

bool savesRegisters(const MachineInstr &MI) {
  return MI.getFlag(MachineInstr::FrameSetup) ||
         MI.mayStore(MachineInstr::IgnoreBundle);
}

} // namespace

bool Value::merge(const Value &Other) {
  bool Changed = false;
  auto Take = [&](auto &Own, const auto &Theirs) {
    if (!Own && Theirs) {
      Own = Theirs;
      Changed = true;
    }
  };
  Take(Written, Other.Written);
  Take(Placeholder, Other.Placeholder);
  Take(Clobbered, Other.Clobbered);
  Take(Incoming, Other.Incoming);
  Take(OnlySaved, Other.OnlySaved);
  Take(Unwritten, Other.Unwritten);
  return Changed;
}

Values::Flow &Values::flow(unsigned Unit) {
  auto [Known, IsNew] = Flows.try_emplace(Unit);
  if (!IsNew)
    return Known->second;
  for (unsigned Index : History.of(Unit)) {
    const Event &E = Fx[Index];
    if (changesValue(E))
      Known->second.Changes.push_back(Index);
    else if (E.Does == Event::Kill && Fx.isOnlySaved(Unit) &&
             savesRegisters(Fx.instr(E)))
      Known->second.Saves.push_back(Index);
  }
  return Known->second;
}

std::optional<unsigned> Values::unreadDefBefore(unsigned Unit,
                                                unsigned Clobber) {
  SmallVector<Point> Work{Fx.before(Clobber)};
  SmallDenseSet<unsigned> Seen;
  while (!Work.empty()) {
    Point Here = Work.pop_back_val();
    ArrayRef<unsigned> Earlier = History.before(Unit, Here);
    if (!Earlier.empty()) {
      const Event &Last = Fx[Earlier.back()];
      if (Last.Does == Event::Write && !Last.Dead)
        return Earlier.back();
    } else if (Fx.isListed(Here.Block, Unit) &&
               Seen.insert(Here.Block).second) {
      Fx.forEachEntry(Here.Block, Unit,
                      [&](Point Exit) { Work.push_back(Exit); });
    }
  }
  return std::nullopt;
}

/// Whether a dead def is a side effect, and not a result with a wrong flag.
bool Values::destroys(unsigned Unit, unsigned DeadDef) {
  auto [Known, IsNew] = flow(Unit).Destroys.try_emplace(DeadDef);
  if (!IsNew)
    return Known->second;
  const Event &E = Fx[DeadDef];
  const MachineInstr &MI = Fx.instr(E);
  const MachineOperand &MO = MI.getOperand(E.Operand);
  bool IsLinkRegister = MI.isCall(MachineInstr::IgnoreBundle) &&
                        MO.getReg().isPhysical() &&
                        MI.getDesc().hasImplicitDefOfPhysReg(MO.getReg());
  bool IsAsmClobber =
      MI.isInlineAsm() && MO.isImplicit() && MO.isEarlyClobber();
  return Known->second = IsLinkRegister || IsAsmClobber ||
                         (flow(Unit).Changes.size() > 1 && !isPredicated(MI) &&
                          unreadDefBefore(Unit, DeadDef));
}

bool Values::changesBefore(unsigned Unit, Point At) {
  return !Histories::slice(flow(Unit).Changes, Fx.block(At.Block).Begin,
                           At.Position)
              .empty();
}

Value Values::transfer(unsigned Unit, Point At) {
  Flow &Own = flow(Unit);
  unsigned Begin = Fx.block(At.Block).Begin;
  ArrayRef<unsigned> Changes =
      Histories::slice(Own.Changes, Begin, At.Position);
  Value Result;
  if (Changes.empty()) {
    Result = Own.AtTop.lookup(At.Block);
    // Once it is stored away, the caller's value is none of the function's.
    if (Result.OnlySaved &&
        !Histories::slice(Own.Saves, Begin, At.Position).empty()) {
      Result.OnlySaved = false;
      Result.Unwritten = true;
    }
    return Result;
  }
  unsigned Last = Changes.back();
  if (Fx[Last].Does == Event::Placeholder)
    Result.Placeholder = Last;
  else if (Fx[Last].Does == Event::Clobber ||
           (Fx[Last].Dead && destroys(Unit, Last)))
    Result.Clobbered = Last;
  else
    Result.Written = Last;
  return Result;
}

void Values::solve(unsigned Unit, unsigned Start) {
  DenseMap<unsigned, Value> &AtTop = flow(Unit).AtTop;
  if (!AtTop.try_emplace(Start).second)
    return;

  // Backward to the defs, or to blocks that an earlier question has solved.
  SmallVector<unsigned> Region{Start};
  for (size_t Next = 0; Next != Region.size(); ++Next)
    Fx.forEachEntry(Region[Next], Unit, [&](Point Exit) {
      if (!changesBefore(Unit, Exit) && AtTop.try_emplace(Exit.Block).second)
        Region.push_back(Exit.Block);
    });

  std::set<unsigned> Pending;
  for (unsigned Block : Region) {
    Pending.insert(Fx.block(Block).Order);
    Value &Top = AtTop[Block];
    if (Fx.isSupplied(Block, Unit))
      (Block == 0 && Fx.isOnlySaved(Unit) ? Top.OnlySaved : Top.Incoming) =
          true;
    else
      Top.Unwritten = Block == 0 || !Fx.block(Block).Reachable;
  }
  while (!Pending.empty()) {
    unsigned Block =
        Fx.reversePostOrder()[Pending.extract(Pending.begin()).value()];
    bool Changed = false;
    Fx.forEachEntry(Block, Unit, [&](Point Exit) {
      Value Arriving = transfer(Unit, Exit);
      Changed |= AtTop[Block].merge(Arriving);
    });
    if (Changed)
      for (unsigned Succ : Fx.block(Block).Succs)
        if (AtTop.contains(Succ))
          Pending.insert(Fx.block(Succ).Order);
  }
}

Value Values::at(unsigned Unit, Point At) {
  // Virtual registers are many, and nearly all have one def at most.
  if (Fx.units().isVirtual(Unit)) {
    ArrayRef<unsigned> Defs = flow(Unit).Changes;
    if (Defs.empty())
      return {.Unwritten = true};
    if (unsigned Home = Fx.before(Defs[0]).Block;
        Defs.size() == 1 && Fx.properlyDominates(Home, At.Block))
      return transfer(Unit, {Home, Fx.block(Home).End});
  }
  if (!changesBefore(Unit, At))
    solve(Unit, At.Block);
  return transfer(Unit, At);
}

std::vector<Producer> Values::producers(unsigned Unit, Point At) {
  std::vector<Producer> Result;
  SmallVector<std::pair<Point, Producer>> Work{{At, {}}};
  std::set<std::tuple<Point, bool, bool>> Seen;
  while (!Work.empty()) {
    Point Here = Work.back().first;
    Producer Path = Work.pop_back_val().second;
    bool ReachesTop = true;
    for (unsigned Index : reverse(History.before(Unit, Here))) {
      Path.Killed |= Fx[Index].Does == Event::Kill;
      if (!changesValue(Fx[Index]))
        continue;
      Result.push_back({Index, false, Path.Killed, Path.BehindPredicate});
      ReachesTop = isPredicated(Fx.instr(Fx[Index]));
      if (!ReachesTop)
        break;
      Path.BehindPredicate = true;
    }
    if (!ReachesTop)
      continue;
    if (Here.Block == 0 || Fx.isSupplied(Here.Block, Unit))
      Result.push_back({std::nullopt, Fx.isSupplied(Here.Block, Unit),
                        Path.Killed, Path.BehindPredicate});
    Fx.forEachEntry(Here.Block, Unit, [&](Point Exit) {
      if (Seen.emplace(Exit, Path.Killed, Path.BehindPredicate).second)
        Work.emplace_back(Exit, Path);
    });
  }
  return Result;
}

} // namespace mirfix
