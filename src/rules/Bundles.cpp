// Flags inside a bundle, and the header that sums them up.

#include "mirfix/analysis/Conventions.h"
#include "mirfix/rules/RuleContext.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace mirfix {
namespace {

class Bundle {
public:
  Bundle(RuleContext &C, unsigned Instr)
      : C(C), IsParallel(hasParallelBundles(C.Fx.function())) {
    std::tie(First, End) = C.Fx.step(Instr);
    HasHeader = C.Fx.instr(First).isBundle();
    for (unsigned Member : seq(First + HasHeader, End))
      for (const MachineOperand &MO : C.Fx.instr(Member).operands())
        if (MO.isReg() && MO.getReg() && !C.Regs.isReserved(MO.getReg()))
          Operands.push_back({Member, &MO});
  }

  void check() {
    if (!IsParallel)
      checkKillOrder();
    for (const Operand &Each : Operands)
      if (Each.MO->isUse() && Each.MO->isInternalRead())
        checkIsFed(Each);
    if (!HasHeader)
      return;
    for (const Operand &Each : Operands)
      checkIsInHeader(Each);
    for (const MachineOperand &MO : header().all_defs())
      if (MO.isDead() && !C.Regs.isReserved(MO.getReg()))
        checkDeadInHeader(MO);
  }

  /// With the read internal, the header may no longer read from outside.
  void dropFromHeader(const MachineOperand &Read, Repair &Fix) const {
    if (!HasHeader || any_of(Operands, [&](const Operand &Other) {
          return Other.MO != &Read && Other.MO->readsReg() &&
                 overlap(*Other.MO, Read);
        }))
      return;
    for (const MachineOperand &MO : header().all_uses())
      if (MO.getReg() == Read.getReg())
        Fix.Edits.push_back({Edit::RemoveOperand, site({First, &MO}), ""});
  }

private:
  struct Operand {
    unsigned Instr;
    const MachineOperand *MO;
  };

  const MachineInstr &header() const { return C.Fx.instr(First); }
  Site site(Operand Where) const {
    return C.Fx.siteOf(Where.Instr, Where.MO->getOperandNo());
  }
  bool overlap(const MachineOperand &A, const MachineOperand &B) const {
    return A.getReg() &&
           C.Regs.registerInfo().regsOverlap(A.getReg(), B.getReg());
  }
  bool isDefinedIn(const MachineOperand &MO, unsigned From, unsigned To) const {
    return any_of(Operands, [&](const Operand &Each) {
      return From <= Each.Instr && Each.Instr < To && Each.MO->isDef() &&
             overlap(*Each.MO, MO);
    });
  }

  /// Whether \p Def is a write that an internal read at \p Read could see.
  bool canFeed(const Operand &Def, const Operand &Read) const {
    return Def.MO->isDef() &&
           (IsParallel ? Def.Instr != Read.Instr : Def.Instr < Read.Instr);
  }

  bool isClobberedAfter(const MachineOperand &MO, unsigned Member) const {
    return any_of(seq(Member + 1, End), [&](unsigned Later) {
      return any_of(
          C.Fx.instr(Later).operands(), [&](const MachineOperand &Mask) {
            return Mask.isRegMask() && Mask.clobbersPhysReg(MO.getReg());
          });
    });
  }

  void checkKillOrder() {
    for (const Operand &Kill : Operands) {
      if (!Kill.MO->isKill() || Kill.MO->isUndef())
        continue;
      const Operand *Later = find_if(Operands, [&](const Operand &Each) {
        return Each.Instr > Kill.Instr && Each.MO->isUse() &&
               !Each.MO->isUndef() && overlap(*Each.MO, *Kill.MO) &&
               !isDefinedIn(*Kill.MO, Kill.Instr, Each.Instr);
      });
      if (Later == Operands.end() || C.isAlreadyCovered(site(Kill)))
        continue;
      Finding &New = C.report(site(Kill), Kill.MO->getReg());
      New.Message =
          New.Register + " is killed here but read later in the bundle";
      New.Notes.push_back({site(*Later), "read here"});
      New.Fix = {Grade::Safe,
                 "remove 'killed'",
                 {{Edit::RemoveFlag, site(Kill), "killed"}}};
    }
  }

  void checkIsFed(const Operand &Read) {
    if (Read.MO->isUndef() || any_of(Operands, [&](const Operand &Each) {
          return canFeed(Each, Read) && overlap(*Each.MO, *Read.MO);
        }))
      return;
    Finding &New = C.report(site(Read), Read.MO->getReg());
    New.Message = formatted(
        "this read is 'internal', but no other member writes {}", New.Register);
    New.Fix = {Grade::Safe,
               "remove 'internal'",
               {{Edit::RemoveFlag, site(Read), "internal"}}};
  }

  /// The units of a read that come from before the bundle.
  UnitList fromOutside(const Operand &Read) const {
    const MachineOperand &MO = *Read.MO;
    if (MO.isUndef())
      return {};
    UnitList Own = C.Regs.of(MO.getReg());
    if (IsParallel && !MO.isInternalRead())
      return Own;
    UnitList Outside = Own;
    for (const Operand &Each : Operands)
      if (canFeed(Each, Read))
        erase_if(Outside, [&](unsigned Unit) {
          return C.Regs.contains(Each.MO->getReg(), Unit);
        });
    // An internal read that nothing feeds has a finding of its own.
    return MO.isInternalRead() && Outside == Own ? UnitList() : Outside;
  }

  void checkIsInHeader(const Operand &Member) {
    const MachineOperand &MO = *Member.MO;
    auto IsNamed = [&](unsigned Unit) {
      return any_of(header().operands(), [&](const MachineOperand &Own) {
        return Own.isReg() && Own.isDef() == MO.isDef() &&
               (Own.getReg() == MO.getReg() ||
                C.Regs.contains(Own.getReg(), Unit));
      });
    };
    UnitList Shown = MO.isDef() ? C.Regs.of(MO.getReg()) : fromOutside(Member);
    if (all_of(Shown, IsNamed) || C.isAlreadyCovered(site(Member)))
      return;
    for (Register Reg : C.Regs.cover(Shown, {MO.getReg()}))
      addToHeader(Member, Reg);
  }

  void addToHeader(const Operand &Member, Register Reg) {
    const MachineOperand &MO = *Member.MO;
    std::string Text =
        (MO.isDef() ? "implicit-def " : "implicit ") + C.Regs.name(Reg);
    if (is_contained(Added, Text))
      return;
    Added.push_back(Text);
    Finding &New = C.report(C.Fx.siteOf(First), Reg);
    New.Message = formatted("the header does not say that the bundle {} {}",
                            MO.isDef() ? "writes" : "reads", New.Register);
    New.Notes.push_back({site(Member), "it does here"});
    New.Fix = {Grade::Safe,
               formatted("add '{}'", Text),
               {{Edit::AddOperand, C.Fx.siteOf(First), Text}}};
  }

  void checkDeadInHeader(const MachineOperand &MO) {
    if (MO.getReg().isVirtual())
      return;
    Site Where = site({First, &MO});
    auto Written = [&](const Operand &Each) {
      return Each.MO->isDef() && !Each.MO->isDead() &&
             Each.MO->getReg() == MO.getReg() &&
             !isDefinedIn(MO, Each.Instr + 1, End) &&
             !isClobberedAfter(MO, Each.Instr) &&
             !leavesFunction(C.Fx.instr(Each.Instr));
    };
    const Operand *Writer = find_if(Operands, Written);
    if (Writer == Operands.end())
      return;
    const BlockEffects &Block = C.Fx.block(Where.Block);
    Point After{Where.Block,
                End == Block.EndInstr ? Block.End : C.Fx.positionOf(End)};
    if (C.isAlreadyCovered(Where) ||
        none_of(C.Regs.of(MO.getReg()), [&](unsigned Unit) {
          return C.Facts.need().isNeeded(Unit, After, C.Facts.histories());
        }))
      return;
    Finding &New = C.report(Where, MO.getReg());
    New.Message = formatted("the header marks {} dead, but it is read later",
                            New.Register);
    New.Notes.push_back({site(*Writer), "defined here"});
    New.Fix = {
        Grade::Safe, "remove 'dead'", {{Edit::RemoveFlag, Where, "dead"}}};
  }

  RuleContext &C;
  bool IsParallel;
  unsigned First = 0, End = 0;
  bool HasHeader = false;
  SmallVector<Operand, 24> Operands; ///< Of the members.
  SmallVector<std::string, 0> Added;
};

void checkMissingInternal(RuleContext &C) {
  for (const Fault &Each : C.faults(Fault::NotInternal)) {
    const Event &Use = C.Fx[Each.Reads.front()];
    Site Where = C.Fx.siteOf(Use);
    Finding &New = C.report(Where, Each);
    New.Message = formatted("{} is written earlier in this bundle, but the "
                            "read is not marked 'internal'",
                            New.Register);
    New.Fix = {
        Grade::Safe, "add 'internal'", {{Edit::AddFlag, Where, "internal"}}};
    Bundle(C, Use.Instr)
        .dropFromHeader(C.Fx.instr(Use).getOperand(Use.Operand), New.Fix);
  }
}

void checkBundleFlags(RuleContext &C) {
  for (unsigned Instr = 0; Instr != C.Fx.numInstrs(); ++Instr)
    if (C.Fx.stepOf(Instr) == Instr && C.Fx.instr(Instr).isBundled())
      Bundle(C, Instr).check();
}

} // namespace

extern constexpr Rule MissingInternal{
    .Name = "missing-internal",
    .Level = Severity::Error,
    .Repair = Grade::Safe,
    .Summary = "a read fed inside its bundle lacks 'internal'",
    .Explanation =
        R"(A bundle is one step, and its reads take the values from before it, unless they
are marked 'internal'. Here nothing is live before the bundle and an earlier
member writes the register, so the read means that value. The repair adds the
flag, and takes the read out of the header.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  liveins: $r0, $r1
  BUNDLE implicit-def $r2, implicit $r1, implicit $r0 {
    $r2 = A2_addi $r1, 6
    S2_storerinew_io $r0, 0, $r2
  })",
                .Right = R"(bb.0:
  liveins: $r0, $r1
  BUNDLE implicit-def $r2, implicit $r1, implicit $r0 {
    $r2 = A2_addi $r1, 6
    S2_storerinew_io $r0, 0, internal $r2
  })"},
    .Check = checkMissingInternal};

extern constexpr Rule BundleFlags{
    .Name = "bundle-flags",
    .Level = Severity::Warning,
    .Repair = Grade::Safe,
    .Summary = "a BUNDLE header disagrees with its members; a kill before a "
               "later read in an IT block",
    .Explanation =
        R"(Some passes look only at a bundle's header, so it should name all that the
members read from outside and write, and mark nothing dead that is read later.
The members of an IT block run in order, so a kill before a later member's read
becomes a plain early-kill once the bundle is unpacked. A read marked 'internal'
must have a writer in the bundle. LLVM's verifier checks none of this.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  liveins: $r1
  BUNDLE implicit-def $r0, implicit $r1 {
    $r0 = A2_addi $r1, 6
    $r2 = A2_tfrsi 1
  })",
                .Right = R"(bb.0:
  liveins: $r1
  BUNDLE implicit-def $r0, implicit $r1, implicit-def $r2 {
    $r0 = A2_addi $r1, 6
    $r2 = A2_tfrsi 1
  })"},
    .Check = checkBundleFlags};

} // namespace mirfix
