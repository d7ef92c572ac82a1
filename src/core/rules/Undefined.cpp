// Reads of a register, or of a part of one, that nothing has written.

#include "rules/RuleContext.h"

using namespace llvm;

namespace mirfix {

/// The finding goes where the first edit does.
static Finding &reportGap(RuleContext &C, const Fault &Cause) {
  Site Read = C.Fx.siteOf(C.Fx[Cause.Reads.front()]);
  Site Where = Read;
  if (!Cause.Found.Gaps.empty()) {
    const auto &[Gap, Missing] = *Cause.Found.Gaps.begin();
    IndexRange<InstrIndex> Instrs = C.Fx.block(Gap.Block).Instrs;
    if (Gap.Block != BlockIndex(Read.Block) || Gap == C.Fx.bottom(Gap.Block))
      Where = C.placeFor(Gap, Missing);
    if (Where.Instr == Site::None && !Instrs.empty())
      Where = C.Fx.siteOf(C.Fx.headOf(Instrs.back()));
  }
  Finding &New = C.report(Where, Cause);
  C.offerRepair(New, Cause);
  if (Cause.Producer)
    New.Notes.push_back({C.Fx.siteOf(C.Fx[*Cause.Producer]),
                         "on another path it is defined here"});
  return New;
}

static void checkMissingImplicitDef(RuleContext &C) {
  for (const auto &[Instr, Reg, Reads] : C.OmittedDefs) {
    Site Where = C.Fx.siteOf(Instr);
    Finding &New = C.report(Where, Reg);
    New.Message = formatted(
        "{} writes {}, which is read later, but has no operand for it",
        opcodeName(C.Fx.instr(Instr)), New.Register);
    for (EventIndex Read : Reads) {
      New.Reads.push_back(C.Fx.siteOf(C.Fx[Read]));
      New.Units.push_back(C.Fx[Read].Unit.number());
    }
    New.Notes.push_back({New.Reads.front(), "read here"});
    Edit Def = edits::addImplicit(Where, C.Regs, Reg, /*IsDef=*/true);
    C.offer(New, formatted("add '{}'", Def.Text), {Def});
  }
}

extern constexpr Rule MissingImplicitDef{
    .Name = "missing-implicit-def",
    .Level = Severity::Error,
    .Repair = Grade::Safe,
    .Summary = "an instruction lacks an implicit def that its opcode has",
    .Explanation =
        R"(The opcode's description says that it writes the register, as a compare writes
the flags, and a later read needs that value. llc does not even parse such an
instruction. The repair restores the operand.)",
    .Example = {.Triple = "armv7-none-eabihf",
                .Wrong = R"(bb.0:
  liveins: $r0
  CMPri $r0, 0, 14, $noreg
  BX_RET 0, killed $cpsr)",
                .Right = R"(bb.0:
  liveins: $r0
  CMPri $r0, 0, 14, $noreg, implicit-def $cpsr
  BX_RET 0, killed $cpsr)"},
    .Check = checkMissingImplicitDef};

static bool isDefinedLater(const RuleContext &C, const Fault &Cause) {
  const MachineFunction &MF = C.Fx.function();
  Register Reg = C.Fx[Cause.Reads.front()].Reg;
  return Reg.isVirtual() && MF.getRegInfo().def_empty(Reg) &&
         C.Regs.conventions().isDefinedLater(MF, Reg,
                                             C.Fx.provenance().isFromText());
}

static void checkMissingDef(RuleContext &C) {
  for (const Fault &Each : C.faults(Fault::Unwritten)) {
    if (Each.InPart || isDefinedLater(C, Each))
      continue;
    Finding &New = reportGap(C, Each);
    if (New.Where != New.Reads.front())
      New.Message =
          formatted("{} is read later, but nothing has written it "
                    "on the way through {}",
                    New.Register, C.blockName(BlockIndex(New.Where.Block)));
    else
      New.Message = formatted("{} is read here, but {}", New.Register,
                              Each.Producer ? "on some path nothing writes it"
                                            : "nothing has written it");
  }
}

extern constexpr Rule MissingDef{
    .Name = "missing-def",
    .Level = Severity::Error,
    .Repair = Grade::Assumed,
    .Summary = "on some path nothing ever writes the register",
    .Explanation =
        R"(A variable that is set on one path only needs an IMPLICIT_DEF on the others,
and passes lose those: branch folding drops a block that holds nothing else.
The repair puts one on each path that has no value, as late as it can.

That is an assumption, because a real def that was deleted looks the same.
With --before, mirfix tells the two apart. It is the last resort: an argument
gets missing-live-in, and a def that an opcode has gets missing-implicit-def.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  liveins: $r0, $p0
  J2_jumpf $p0, %bb.2, implicit-def dead $pc
bb.1:
  liveins: $r0, $p0
  $r1 = A2_tfrsi 4
bb.2:
  liveins: $r0, $r1, $p0
  S2_pstorerit_io $p0, $r0, 0, $r1)",
                .Right = R"(bb.0:
  liveins: $r0, $p0
  $r1 = IMPLICIT_DEF
  J2_jumpf $p0, %bb.2, implicit-def dead $pc
bb.1:
  liveins: $r0, $p0
  $r1 = A2_tfrsi 4
bb.2:
  liveins: $r0, $r1, $p0
  S2_pstorerit_io $p0, $r0, 0, $r1)"},
    .Check = checkMissingDef};

static void checkPartialDef(RuleContext &C) {
  auto Report = [&](const Fault &Each) -> Finding & {
    Finding &New = reportGap(C, Each);
    New.Message =
        formatted("{} is read, but its part {} {}",
                  C.Regs.name(C.Fx[Each.Reads.front()].Reg),
                  C.Regs.names(C.Regs.cover(Each.Units, C.registerOf(Each))),
                  Each.Found.Gaps.empty() ? "is not live" : "is not written");
    return New;
  };
  for (const Fault &Each : C.faults(Fault::Unwritten))
    if (Each.InPart)
      Report(Each);
  for (const Fault &Each : C.faults(Fault::Partial)) {
    Finding &New = Report(Each);
    New.Level = Each.OnEdge ? Severity::Warning : Severity::Pedantic;
    for (EventIndex Flag : Each.Found.Flags)
      New.Notes.push_back({C.Fx.siteOf(C.Fx[Flag]), "this flag ends its life"});
  }
}

extern constexpr Rule PartialDef{
    .Name = "partial-def",
    .Level = Severity::Error,
    .Repair = Grade::Assumed,
    .Summary = "only part of a register that is read was written",
    .Explanation =
        R"(Without sub-register liveness every part of a register that is read must be
live, and this is an error. With it (Hexagon, MVE) such reads are normal: the
finding is a warning if a block lists the part and an edge does not provide
it, and otherwise pedantic. A part that has a value and that a flag or a list cuts
off is that flag's or list's error, unless the reader is a spill or a copy.

The repair defines exactly the missing part. An IMPLICIT_DEF of the whole
would let copy propagation delete the write of the good part.)",
    .Example = {.Triple = "bfin",
                .Wrong = R"(bb.0:
  liveins: $r2
  $r0l = ONES killed $r2
  RTS implicit $rets, implicit $r0)",
                .Right = R"(bb.0:
  liveins: $r2
  $r0l = ONES killed $r2
  $r0h = IMPLICIT_DEF
  RTS implicit $rets, implicit $r0)"},
    .Check = checkPartialDef};

} // namespace mirfix
