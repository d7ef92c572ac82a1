// Live-in lists that lack a needed register, or name one that they should not.

#include "rules/RuleContext.h"

using namespace llvm;

namespace mirfix {

static void checkMissingLiveIn(RuleContext &C) {
  for (const Fault &Each : C.faults(Fault::Unlisted)) {
    BlockIndex Block = Each.Found.Unlisted.begin()->first;
    size_t Others = Each.Found.Unlisted.size() - 1;
    Finding &New = C.report(C.Fx.siteOf(Block), Each);
    New.Message = formatted("{} is live into {}, which does not list it",
                            New.Register, C.blockName(Block));
    if (Others)
      New.Message += formatted(", nor {} {}", Others == 1 ? "does" : "do",
                               counted(Others, "other block"));
    if (Each.Producer)
      New.Notes.insert(New.Notes.begin(),
                       {C.Fx.siteOf(C.Fx[*Each.Producer]), "defined here"});
    C.offerRepair(New, Each);
  }
}

extern constexpr Rule MissingLiveIn{
    .Name = "missing-live-in",
    .Level = Severity::Error,
    .Repair = Grade::Safe,
    .Summary = "a needed value reaches a block that does not list it",
    .Explanation =
        R"(Every block between a def and its reader must list the register, also a block
that only passes it on. Otherwise the register looks free there. LLVM's
verifier checks only the block that reads. The repair lists the register, or
widens a lane mask, in just the blocks between. The entry block gets a
register only if it is callee-saved or an argument: by the function's 'liveins:'
key, by the IR's signature or, without either, by the calling convention.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  $r1 = A2_tfrsi 4
bb.1:
bb.2:
  liveins: $r1
  $r0 = A2_addi killed $r1, 1)",
                .Right = R"(bb.0:
  $r1 = A2_tfrsi 4
bb.1:
  liveins: $r1
bb.2:
  liveins: $r1
  $r0 = A2_addi killed $r1, 1)"},
    .Check = checkMissingLiveIn};

static void offerRemoval(RuleContext &C, Finding &Found) {
  C.offer(Found, "remove it from the list", {edits::removeLiveIn(Found.Where)});
}

/// To LLVM one live def in a bundle is enough, even the header's.
static bool hasLiveDef(const RuleContext &C, InstrIndex Instr, UnitIndex Unit) {
  return any_of(C.Fx.step(Instr), [&](InstrIndex Member) {
    return any_of(C.Fx.instr(Member).all_defs(), [&](const auto &Def) {
      return !Def.isDead() && C.Regs.contains(Def.getReg(), Unit);
    });
  });
}

/// Whether the block's own list and flags leave the unit live at its end.
static bool endsLive(RuleContext &C, BlockIndex Block, UnitIndex Unit) {
  for (EventIndex Index :
       reverse(C.Facts.histories().before(Unit, C.Fx.bottom(Block))))
    if (!C.Fx[Index].isUse())
      return hasLiveDef(C, C.Fx[Index].Instr, Unit);
  return C.Fx.isListed(Block, Unit);
}

/// LLVM compares a list with the predecessors only for a register that stands
/// alone, as flags do. It does so on every edge, even one that is never taken.
static std::optional<BlockIndex> failingPred(RuleContext &C, BlockIndex Block,
                                             MCRegister Reg) {
  const TargetRegisterInfo &TRI = C.Regs.registerInfo();
  if (TRI.isInAllocatableClass(Reg) || C.Regs.isReserved(Reg) ||
      MCRegAliasIterator(Reg, &TRI, /*IncludeSelf=*/false).isValid())
    return std::nullopt;
  const BlockFacts &Facts = C.Fx.block(Block);
  for (UnitIndex Unit : C.Regs.of(Register(Reg))) {
    bool Arrives = C.Facts.declared().arrives(Block, Unit) &&
                   !Facts.EnteredBySideExit && !C.Fx.isSupplied(Block, Unit);
    for (BlockIndex Pred : Facts.Preds)
      if (!(Arrives && C.Fx.hasPhysicalEdge(Pred, Block)) &&
          !endsLive(C, Pred, Unit))
        return Pred;
  }
  return std::nullopt;
}

/// Removes the entry, and those of later blocks that only it provides for.
static void offerUnlisting(RuleContext &C, Finding &Found, BlockIndex First,
                           MCRegister Reg, BlockUnitSet &Unlisted) {
  std::vector<Edit> Edits;
  UnitIndex Unit = C.Regs.of(Register(Reg)).front();
  for (SmallVector<BlockIndex> Work{First}; !Work.empty();) {
    BlockIndex Block = Work.pop_back_val();
    size_t Before = Edits.size();
    if (!Unlisted.insert({Block, Unit}).second)
      continue;
    for (auto [Index, LiveIn] : enumerate(C.Fx.basicBlock(Block).liveins()))
      if (LiveIn.PhysReg == Reg)
        Edits.push_back(edits::removeLiveIn(C.Fx.siteOf(Block, Index)));
    if (Edits.size() != Before &&
        C.Facts.histories().before(Unit, C.Fx.bottom(Block)).empty())
      copy_if(C.Fx.block(Block).Succs, std::back_inserter(Work),
              [&](BlockIndex Succ) {
                return Succ != EntryBlock &&
                       !C.Facts.liveness().liveIn(Succ).contains(Unit);
              });
  }
  std::string Summary = Edits.size() == 1
                            ? "remove it from the list"
                            : "remove it from this list and those it feeds";
  C.offer(Found, std::move(Summary), std::move(Edits));
}

static void checkInvalidLiveIn(RuleContext &C) {
  // A read that misses its value is the better report of the same fault.
  DenseSet<unsigned> Missed;
  for (const Finding &Each : C.findingsSoFar())
    if (Each.Level == Severity::Error)
      Missed.insert(Each.Units.begin(), Each.Units.end());

  BlockUnitSet Unlisted;
  for (BlockIndex Block : C.Fx.reversePostOrder()) {
    for (auto [Index, LiveIn] : enumerate(C.Fx.basicBlock(Block).liveins())) {
      MCRegister Reg = LiveIn.PhysReg;
      std::optional<BlockIndex> Pred = failingPred(C, Block, Reg);
      if (!Pred && !forbidsLiveIn(C.Fx, Block, Reg))
        continue;
      UnitList RegUnits = C.Regs.of(Register(Reg));
      bool IsNeeded = any_of(RegUnits, [&](UnitIndex Unit) {
        return C.Facts.liveness().liveIn(Block).contains(Unit);
      });
      if (Pred && (IsNeeded ? Missed.contains(RegUnits.front().number())
                            : Unlisted.contains({Block, RegUnits.front()})))
        continue;

      Site Where = C.Fx.siteOf(Block, Index);
      Finding &New = C.report(Where, Reg);
      New.Message =
          Pred ? formatted("{} lists {}, which is not live at the end of {}",
                           C.blockName(Block), New.Register, C.blockName(*Pred))
               : formatted("{} lists the allocatable {} before PHIs are "
                           "eliminated",
                           C.blockName(Block), New.Register);
      if (IsNeeded)
        New.Fix.Summary = "the entry cannot go, because the register is used";
      else if (Pred)
        offerUnlisting(C, New, Block, Reg, Unlisted);
      else
        offerRemoval(C, New);
    }
  }
}

extern constexpr Rule InvalidLiveIn{
    .Name = "invalid-live-in",
    .Level = Severity::Error,
    .Repair = Grade::Safe,
    .Summary = "flags listed but not provided; an allocatable live-in while "
               "there are PHIs",
    .Explanation =
        R"(LLVM rejects two kinds of entry, read or not. A register that is neither
allocatable nor aliased, such as ARM's $cpsr, must be live at the end of every
predecessor. And until PHIs are eliminated, only the entry block, a landing pad
or the target of an 'asm goto' may list an allocatable register. The repair
removes the entry if nothing uses it.)",
    .Example = {.Triple = "armv7-none-eabihf",
                .Wrong = R"(bb.0:
bb.1:
  liveins: $cpsr
  BX_RET 14, $noreg)",
                .Right = R"(bb.0:
bb.1:
  BX_RET 14, $noreg)"},
    .Check = checkInvalidLiveIn};

static void checkStaleLiveIn(RuleContext &C) {
  for (BlockIndex Block : C.Fx.blocks()) {
    if (Block == EntryBlock)
      continue;
    auto IsLost = [&](UnitIndex Unit) {
      return !C.Facts.declared().arrives(Block, Unit) && !C.Fx.isPristine(Unit);
    };
    auto IsNeeded = [&](UnitIndex Unit) {
      return C.Facts.liveness().liveIn(Block).contains(Unit);
    };
    for (auto [Index, LiveIn] : enumerate(C.Fx.basicBlock(Block).liveins())) {
      UnitList RegUnits = C.Regs.of(LiveIn);
      Site Where = C.Fx.siteOf(Block, Index);
      if (none_of(RegUnits, IsLost) || any_of(RegUnits, IsNeeded) ||
          C.isAlreadyCovered(Where))
        continue;
      Finding &New = C.report(Where, LiveIn.PhysReg);
      New.Message = formatted("{} lists {}, which nothing reads and not "
                              "every predecessor provides",
                              C.blockName(Block), New.Register);
      offerRemoval(C, New);
    }
  }
}

extern constexpr Rule StaleLiveIn{
    .Name = "stale-live-in",
    .Level = Severity::Pedantic,
    .Repair = Grade::Safe,
    .Summary =
        "a live-in that nothing reads and a predecessor does not provide",
    .Explanation =
        R"(Passes often leave such entries, and they are harmless until one believes
them: the if-converter then adds an implicit use of a register that is not
live. The repair removes the entry.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
bb.1:
  liveins: $r4
  $r4 = A2_tfrsi 1)",
                .Right = R"(bb.0:
bb.1:
  $r4 = A2_tfrsi 1)"},
    .Check = checkStaleLiveIn};

} // namespace mirfix
