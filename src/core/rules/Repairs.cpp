// The edits that several rules share: flags, live-ins and placeholders.

#include "rules/RuleContext.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirfix {

void RuleContext::clearFlag(const Event &Flag, Repair &Fix) const {
  if (!Flag.Dead) {
    Fix.Edits.push_back(edits::removeFlag(Fx.siteOf(Flag), Edit::Killed));
    return;
  }
  InstrIndex Head = Fx.headOf(Flag.Instr);
  for (InstrIndex Instr : {Flag.Instr, Head}) {
    for (const MachineOperand &MO : Fx.instr(Instr).all_defs())
      if (MO.isDead() && Regs.contains(MO.getReg(), Flag.Unit))
        Fix.Edits.push_back(
            edits::removeFlag(Fx.siteOf(Instr, MO.getOperandNo()), Edit::Dead));
    if (Head == Flag.Instr || !Fx.instr(Head).isBundle())
      break;
  }
}

void RuleContext::listLiveIns(BlockIndex Block, UnitList Missing,
                              ArrayRef<Register> Within, Repair &Fix) const {
  // An entry with a lane mask grows before a new one is added.
  for (auto [Index, LiveIn] : enumerate(Fx.basicBlock(Block).liveins_dbg())) {
    if (LiveIn.LaneMask.all())
      continue;
    MachineBasicBlock::RegisterMaskPair Wider = LiveIn;
    for (MCRegUnitMaskIterator Part(LiveIn.PhysReg, &Regs.registerInfo());
         Part.isValid(); ++Part) {
      auto [Unit, Lanes] = *Part;
      if (is_contained(Missing, Units::indexOf(Unit)))
        Wider.LaneMask |= Lanes;
      erase(Missing, Units::indexOf(Unit));
    }
    if (Wider.LaneMask == LiveIn.LaneMask)
      continue;
    bool IsWhole = Regs.of(Wider) == Regs.of(Register(LiveIn.PhysReg));
    Fix.Edits.push_back(edits::replaceLiveIn(
        Fx.siteOf(Block, Index), Regs, LiveIn.PhysReg,
        IsWhole ? Edit::AllLanes : Wider.LaneMask.getAsInteger()));
  }
  for (Register Reg : Regs.cover(Missing, Within))
    Fix.Edits.push_back(edits::addLiveIn(Fx.siteOf(Block), Regs, Reg));
}

Site RuleContext::placeFor(Point Gap, ArrayRef<UnitIndex> Missing) const {
  const BlockFacts &Block = Fx.block(Gap.Block);
  const MachineBasicBlock &MBB = Fx.basicBlock(Gap.Block);
  InstrIndex Before = Block.Instrs.End;
  while (Before != Block.Instrs.Begin &&
         Fx.instr(Fx.headOf(Before - 1)).isTerminator())
    Before = Fx.headOf(Before - 1);

  if (Gap.Position != Block.Events.End && Fx[Gap.Position].isUse() &&
      is_contained(Missing, Fx[Gap.Position].Unit)) {
    if (!Fx.instr(Fx[Gap.Position]).isPHI())
      Before = std::min(Before, Fx.headOf(Fx[Gap.Position].Instr));
  } else if (Gap.Position == Block.SideExit &&
             Gap.Position != Block.Events.Begin &&
             !Regs.isVirtual(Missing.front()) &&
             (MBB.hasEHPadSuccessor() || MBB.mayHaveInlineAsmBr())) {
    Before = std::min(Before, Fx.headOf(Fx[Gap.Position - 1].Instr));
  }

  if (Before == Block.Instrs.End)
    return Fx.siteOf(Gap.Block);
  while (Before != Block.Instrs.Begin &&
         Regs.conventions().continuesGroup(Fx.instr(Before)))
    Before = Fx.headOf(Before - 1);
  return Fx.siteOf(Before);
}

void RuleContext::offer(Finding &Found, std::string Summary,
                        std::vector<Edit> Edits,
                        const std::optional<Doubt> &Other) const {
  grade(Fx, !HiddenEdges.empty(), Found, std::move(Summary), std::move(Edits),
        Other);
}

void RuleContext::offerRepair(Finding &Offered, const Fault &Cause) {
  const Breaks &Found = Cause.Found;
  RegisterList Within = registersRead(Cause);
  const MachineRegisterInfo &MRI = Fx.function().getRegInfo();
  auto Refuse = [&](const char *Why) { Offered.Fix.Summary = Why; };
  if (Found.Unfillable)
    return Refuse(Cause.Culprit
                      ? "no placeholder can stand for the lost part"
                      : "the entry block has no place for a placeholder");
  if (Register Reg = Within.front(); Reg.isVirtual() && !Found.Gaps.empty()) {
    if (MRI.isSSA() && !MRI.def_empty(Reg))
      return Refuse("a second def would break SSA form");
    if (!MRI.getRegClassOrNull(Reg) && !MRI.getType(Reg).isValid())
      return Refuse("the register's class is unknown");
  }

  Repair Fix;
  SmallVector<std::string> Steps;
  auto Describe = [&](std::string Step) {
    if (!is_contained(Steps, Step))
      Steps.push_back(std::move(Step));
  };
  auto InBlocks = [&](const auto &Blocks) {
    return Blocks.size() > 4 ? counted(Blocks.size(), "block")
                             : join(Blocks, ", ");
  };

  for (EventIndex Flag : Found.Flags) {
    clearFlag(Fx[Flag], Fix);
    Describe(Fx[Flag].Dead ? "remove 'dead'" : "remove 'killed'");
  }

  SmallVector<std::string> Listing;
  for (const auto &[Block, Missing] : Found.Unlisted) {
    listLiveIns(Block, Missing, Within, Fix);
    Listing.push_back(blockName(Block));
  }
  if (!Listing.empty())
    Describe(formatted("list {} as live-in of {}", Regs.name(registerOf(Cause)),
                       InBlocks(Listing)));

  std::map<Site, UnitList> Places;
  for (const auto &[Gap, Missing] : Found.Gaps)
    append_range(Places[placeFor(Gap, Missing)], Missing);
  std::map<std::string, SmallVector<std::string>> BlocksByText;
  for (auto &[Where, Missing] : Places) {
    sort(Missing);
    Missing.erase(llvm::unique(Missing), Missing.end());
    for (Register Reg : Regs.cover(Missing, Within)) {
      Fix.Edits.push_back(edits::insertImplicitDef(Where, Regs, Reg));
      BlocksByText[Fix.Edits.back().Text].push_back(
          blockName(BlockIndex(Where.Block)));
    }
  }
  for (const auto &[Text, Blocks] : BlocksByText)
    Describe(formatted("insert '{}' in {}", Text, InBlocks(Blocks)));

  std::optional<Doubt> Other = otherReading(Cause);
  // Another finding's placeholder may serve a clobbered read. The user has
  // asked for that with AssumeUndef.
  if (Cause.Culprit && Found.Gaps.empty() && !Other)
    Other = {
        {Offered.Where, "the read may have meant the value that is lost here"},
        Doubt::NeverWritten};
  offer(Offered, join(Steps, "; "), std::move(Fix.Edits), Other);
}

} // namespace mirfix
