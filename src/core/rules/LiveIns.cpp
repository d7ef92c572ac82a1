// Live-in lists that lack a needed register, or name one that is not there.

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
    New.Fix = C.repairFor(Each);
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
register only if the function's 'liveins:' key names it or it is callee-saved.)",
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
      UnitList Own = C.Regs.of(LiveIn);
      if (none_of(Own, IsLost) || any_of(Own, IsNeeded))
        continue;
      Site Where = C.Fx.siteOf(Block, Index);
      Finding &New = C.report(Where, LiveIn.PhysReg);
      New.Message = formatted("{} lists {}, which nothing reads and not "
                              "every predecessor provides",
                              C.blockName(Block), New.Register);
      New.Fix = {Grade::Safe,
                 "remove it from the list",
                 {{Edit::ReplaceLiveIn, Where, ""}}};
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
