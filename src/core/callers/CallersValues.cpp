#include "callers/CallersValues.h"

#include "callers/Stepper.h"
#include "dataflow/Worklist.h"
#include "effects/Operands.h"
#include "effects/Returns.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

#include <map>

using namespace llvm;

namespace mirfix {
namespace {

/// No core issues more at once. A longer bundle is taken in order, since each
/// member of a packet looks at all the others.
constexpr unsigned LongestPacket = 16;

/// By return and register: what is there instead of the caller's value.
using Losses = std::map<std::pair<InstrIndex, unsigned>, Held>;

bool neverReturns(const MachineInstr &Call) {
  const Function *Callee = calledFunction(Call);
  return Callee && Callee->doesNotReturn();
}

bool isIndirect(const MachineInstr &Call) {
  return !calledFunction(Call) &&
         none_of(Call.operands(), std::mem_fn(&MachineOperand::isSymbol));
}

class ReturnChecker {
public:
  ReturnChecker(const Effects &Fx, bool FollowsStack)
      : Fx(Fx), Target(Fx.units().conventions()), Steps(Fx),
        AtTop(Fx.blocks().size()),
        Queue(Fx, BlockQueue::Forward, ArrayRef(EntryBlock)) {
    AtTop[EntryBlock] = Steps.atEntry(FollowsStack);
    while (std::optional<BlockIndex> Block = Queue.pop())
      walk(*Block);
  }

  Losses Found;
  /// An exit finds the stack pointer moved, so some instruction was misread.
  bool IsUnbalanced = false;

private:
  /// The paths through the block at hand on which a condition holds.
  struct Arm {
    Condition When;
    Holdings Now;
    bool HasEnded = false;
  };

  /// Only such a block has to keep its facts between visits.
  bool isJoin(BlockIndex Block) const {
    return Block == EntryBlock || Fx.block(Block).Preds.size() > 1;
  }

  void walk(BlockIndex Block) {
    const BlockFacts &Facts = Fx.block(Block);
    Arms.clear();
    Arms.push_back({{},
                    isJoin(Block)
                        ? *AtTop[Block]
                        : *std::exchange(AtTop[Block], std::nullopt)});
    for (InstrIndex Head = Facts.Instrs.Begin;
         Head != Facts.Instrs.End && !Arms.empty();) {
      bool IsPacket =
          Target.hasParallelBundles() && Fx.step(Head).size() <= LongestPacket;
      IndexRange<InstrIndex> Members{Head,
                                     IsPacket ? Fx.step(Head).End : Head + 1};
      splitFor(Members);
      for (Arm &Each : Arms)
        step(Members, Each);
      erase_if(Arms, std::mem_fn(&Arm::HasEnded));
      Head = Members.End;
    }
    for (BlockIndex Succ : Facts.Succs)
      if (!Facts.Thrower || !Fx.block(Succ).EnteredBySideExit)
        for (const Arm &Each : Arms)
          if (Fx.hasPhysicalEdge(Block, Succ) && reaches(Each, Block, Succ))
            flow(Each.Now, Succ);
  }

  void flow(const Holdings &Now, BlockIndex Succ) {
    if (!AtTop[Succ])
      AtTop[Succ] = Now;
    else if (!AtTop[Succ]->join(Now))
      return;
    Queue.push(Succ);
  }

  /// A conditional branch tells which predicated instructions have run.
  bool reaches(const Arm &From, BlockIndex Block, BlockIndex Succ) const {
    if (!From.When)
      return true;
    const MachineBasicBlock &Source = Fx.basicBlock(Block);
    const MachineBasicBlock *Goal = &Fx.basicBlock(Succ);
    InstrIndex First = Fx.block(Block).Instrs.End;
    while (First != Fx.block(Block).Instrs.Begin &&
           Fx.instr(Fx.headOf(First - 1)).isTerminator())
      First = Fx.headOf(First - 1);
    bool IsPassedBy = false;
    for (InstrIndex Instr : IndexRange{First, Fx.block(Block).Instrs.End}) {
      Condition Taken = Fx.facts(Instr).RunsIf;
      for (const MachineOperand &MO : Fx.instr(Instr).operands()) {
        if (!MO.isMBB() || !Fx.instr(Instr).isBranch(Alone))
          continue;
        if (Taken.excludes(From.When))
          IsPassedBy |= MO.getMBB() == Goal;
        else if (MO.getMBB() == Goal || Taken == From.When)
          return MO.getMBB() == Goal;
      }
    }
    return !IsPassedBy || Source.getNextNode() == Goal;
  }

  void splitFor(IndexRange<InstrIndex> Members) {
    for (InstrIndex Member : Members) {
      Condition RunsIf = Fx.facts(Member).RunsIf;
      if (!RunsIf)
        continue;
      if (RunsIf == Arms[0].When || RunsIf.excludes(Arms[0].When))
        return;
      if (!Steps.matters(Member, Arms[0].Now))
        continue;
      if (Arms.size() == 2)
        Arms[0].Now.join(Arms.pop_back_val().Now);
      Arms[0].When = RunsIf;
      Arms.push_back({RunsIf.opposite(), Arms[0].Now});
      return;
    }
  }

  void step(IndexRange<InstrIndex> Members, Arm &On) {
    // A call or a return sees the writes of its whole packet.
    SmallVector<InstrIndex, 2> Late;
    for (InstrIndex Member : Members) {
      const InstrFacts &Facts = Fx.facts(Member);
      if (Facts.RunsIf.excludes(On.When) || Fx.instr(Member).isBundle())
        continue;
      if (Facts.IsCall || Facts.Leaves ||
          Fx.block(Facts.Block).Thrower == Member)
        Late.push_back(Member);
      else
        Steps.execute(Member, On.Now, On.When.implies(Facts.RunsIf));
    }
    Steps.commit(On.Now);
    for (InstrIndex Member : Late)
      if (!On.HasEnded)
        passControl(Member, On);
  }

  void passControl(InstrIndex Instr, Arm &On) {
    const InstrFacts &Facts = Fx.facts(Instr);
    bool IsSure = On.When.implies(Facts.RunsIf);
    bool IsLast = Facts.IsCall && neverReturns(Fx.instr(Instr));
    CallsUnknownConvention |=
        Facts.IsCall && !Facts.Leaves && isIndirect(Fx.instr(Instr));
    std::optional<Holdings> IfSkipped;
    if (!IsSure)
      IfSkipped = On.Now;
    Steps.execute(Instr, On.Now, /*SurelyRuns=*/true);
    Steps.commit(On.Now);
    if (Fx.block(Facts.Block).Thrower == Instr)
      for (BlockIndex Succ : Fx.block(Facts.Block).Succs)
        if (Fx.block(Succ).EnteredBySideExit)
          flow(On.Now, Succ);
    if (Facts.Leaves && !IsLast)
      handBack(Instr, On.Now);

    if (IfSkipped && (IsLast || Facts.Leaves))
      On.Now = std::move(*IfSkipped);
    else if (IfSkipped)
      On.Now.join(*IfSkipped);
    else // A return that is no barrier may have a condition of its own.
      On.HasEnded = IsLast || (Facts.Leaves && Facts.RunsIf);
  }

  void handBack(InstrIndex Return, const Holdings &Now) {
    const MachineInstr &MI = Fx.instr(Return);
    ArrayRef<Transfer> Transfers = Steps.transfersOf(Return);
    if (Transfers.empty() && leavesEpilogueToCallee(MI))
      return;
    // A tail call may move it on purpose, so that needs a suspect.
    IsUnbalanced |=
        Steps.isStackMoved(Now) &&
        (MI.isCall(Alone) ? CallsUnknownConvention : MI.isReturn(Alone));
    auto Owe = [&](Register Reg, const Place &Where) {
      if (std::optional<Held> Wrong = Steps.findInstead(Reg, Where, Now))
        Found.try_emplace({Return, Reg.id()}, *Wrong);
    };
    for (Register Reg : registersOwed(Fx, MI))
      Owe(Reg, {Reg});
    Register ReturnAddress = Target.returnAddress(Fx.function());
    Place JumpsTo{ReturnAddress};
    for (const Transfer &Each : Transfers)
      if (Each.Does == Transfer::Return)
        JumpsTo = Each.Data;
    if (!is_contained(Fx.provenance().Untracked, ReturnAddress.id()))
      Owe(ReturnAddress, JumpsTo);
  }

  const Effects &Fx;
  const Conventions &Target;
  Stepper Steps;
  IndexedVector<BlockIndex, std::optional<Holdings>> AtTop;
  BlockQueue Queue;
  SmallVector<Arm, 2> Arms;
  /// An indirect call does not say whether its callee pops the arguments.
  bool CallsUnknownConvention = false;
};

bool isSaved(const Effects &Fx, Register Reg) {
  return any_of(Fx.function().getFrameInfo().getCalleeSavedInfo(),
                [&](const CalleeSavedInfo &Info) {
                  return Fx.units().registerInfo().regsOverlap(Info.getReg(),
                                                               Reg);
                });
}

std::optional<InstrIndex> ifValid(InstrIndex Instr) {
  return Instr.isValid() ? std::optional(Instr) : std::nullopt;
}

Losses findLosses(const Effects &Fx) {
  ReturnChecker First(Fx, /*FollowsStack=*/true);
  return First.IsUnbalanced && !First.Found.empty()
             ? ReturnChecker(Fx, /*FollowsStack=*/false).Found
             : std::move(First.Found);
}

} // namespace

std::vector<LostForCaller> findLostCallersValues(const Effects &Fx) {
  std::vector<LostForCaller> Result;
  if (!owesCallersRegisters(Fx.function()))
    return Result;
  std::map<std::pair<InstrIndex, unsigned>, size_t> ByCause;
  for (const auto &[Where, Wrong] : findLosses(Fx)) {
    auto [Return, Reg] = Where;
    bool IsSaved = isSaved(Fx, Reg);
    // Without the target's moves, any def may be the restore.
    if (IsSaved && !Fx.units().conventions().isHunted())
      continue;
    auto [Known, IsNew] =
        ByCause.try_emplace({Wrong.Writer, Reg}, Result.size());
    if (IsNew)
      Result.push_back({Reg,
                        ifValid(Wrong.Writer),
                        {},
                        Fx.units().of(Reg),
                        IsSaved,
                        ifValid(Wrong.StrayStore)});
    Result[Known->second].Returns.push_back(Return);
  }
  return Result;
}

} // namespace mirfix
