// Reads whose value is gone. No edit of the annotations brings it back.

#include "effects/Returns.h"
#include "rules/RuleContext.h"

#include "llvm/IR/Function.h"

using namespace llvm;

namespace mirfix {

static bool returnsAnArgument(const Function &Callee) {
  return Callee.getAttributes().hasAttrSomewhere(Attribute::Returned);
}

static Finding &reportClobber(RuleContext &C, const Fault &Cause) {
  const Event &Clobber = C.Fx[*Cause.Culprit];
  const MachineInstr &MI = C.Fx.instr(Clobber);
  Site Where = C.Fx.siteOf(Clobber);
  Finding &New = C.report(Where, Cause);
  bool IsCall = MI.isCall(Alone);
  New.Message = formatted("{} is {} here but read later", New.Register,
                          IsCall ? "clobbered by the call" : "overwritten");
  std::optional<EventIndex> Lost = Cause.Producer;
  if (Clobber.Does != Event::Clobber && !Lost)
    Lost = C.Facts.definedness().unreadDefBefore(Clobber.Unit, *Cause.Culprit);
  if (Lost)
    New.Notes.insert(New.Notes.begin(), {C.Fx.siteOf(C.Fx[*Lost]),
                                         "the lost value is defined here"});
  const Function *Callee = IsCall ? calledFunction(MI) : nullptr;
  if (Callee && returnsAnArgument(*Callee) &&
      C.Regs.contains(C.Regs.conventions().thisReturnRegister(C.Fx.function()),
                      Cause.Units[0]))
    New.Notes.push_back(
        {Where, formatted("@{} has a 'returned' argument, but only the "
                          "this-return mask or an implicit-def brings it back",
                          Callee->getName())});
  New.Fix.Summary = "the value is lost, and a flag would only hide that";
  return New;
}

/// Whether the function has its registers, and writes no part of this one.
static bool isLeftAlone(const values::Program &Function, Register Reg,
                        const TargetRegisterInfo &TRI) {
  return none_of(Function.Operands, [&](const values::Operand &Each) {
    return Each.Reg.isVirtual() ||
           (Each.IsDef && TRI.regsOverlap(Each.Reg, Reg));
  });
}

static void reportLostForCaller(RuleContext &C, const LostForCaller &Lost) {
  const Conventions &Target = C.Regs.conventions();
  bool IsAddress = Lost.Reg == Target.returnAddress(C.Fx.function());
  Site Where = Lost.Culprit ? C.siteOfDef(*Lost.Culprit, Lost.Units.empty()
                                                             ? UnitIndex()
                                                             : Lost.Units[0])
                            : C.Fx.siteOf(Lost.Returns.front());
  Finding &New = C.report(Where, Lost.Reg);
  New.Message =
      formatted("the {} {} is overwritten here, and {}",
                IsAddress ? "return address in" : "callee-saved", New.Register,
                Lost.IsSaved ? "not restored" : "nothing saves it");
  if (!Lost.Culprit || (Lost.IsSaved && (C.Fx.facts(*Lost.Culprit).InEpilogue ||
                                         C.Fx.facts(*Lost.Culprit).Leaves)))
    New.Message = formatted(
        "{} is restored with another value than the caller's", New.Register);
  for (InstrIndex Return : Lost.Returns)
    New.Reads.push_back(C.Fx.siteOf(Return));
  for (UnitIndex Unit : Lost.Units)
    New.Units.push_back(Unit.number());
  if (Where.Instr != New.Reads.front().Instr)
    New.Notes.push_back(
        {New.Reads.front(),
         IsAddress ? "needed here" : "handed back to the caller here"});
  bool MayBeAllowed =
      !IsAddress && !Lost.IsSaved && maySkipSaves(C.Fx) &&
      !(C.AcrossPass &&
        isLeftAlone(C.AcrossPass->Before, Lost.Reg, C.Regs.registerInfo()));
  if (MayBeAllowed)
    C.leaveUnconfirmed(New,
                       "it is right under -enable-ipra, which a dump does "
                       "not record; pass --llvm-option=-enable-ipra=false");
  C.leaveUnconfirmedOnOtherTargets(New);
  C.noteStrayStore(New, Lost.StrayStore);
  New.Fix.Summary = "the caller's value is lost";
}

static void noteExemption(RuleContext &C) {
  StringRef Why = exemptionFromReturns(C.Fx.function());
  if (Why.empty() || !returnsFromFinalFrame(C.Fx.function()) ||
      !isEnabled(ClobberedValue, C.Options))
    return;
  std::string Text = formatted("returns are exempt from the check of the "
                               "caller's registers: the function {}",
                               Why);
  if (!C.Options.Strict)
    return C.Unchecked.push_back(Text);
  Finding &New = C.report(C.Fx.siteOf(EntryBlock), Register());
  New.Register.clear();
  New.Message = Text;
  New.Fix.Summary = "--strict allows nothing to go unchecked";
}

static void checkClobberedValue(RuleContext &C) {
  for (const Fault &Each : C.faults(Fault::Clobbered)) {
    Finding &New = reportClobber(C, Each);
    if (C.Options.AssumeUndef)
      C.offerRepair(New, Each);
  }
  noteExemption(C);
  DenseSet<std::pair<InstrIndex, UnitIndex>> Reported;
  for (const Fault &Each : C.faults(Fault::Unrestored)) {
    for (UnitIndex Unit : Each.Units)
      Reported.insert({C.Fx[Each.Reads.front()].Instr, Unit});
    Site Return = C.Fx.siteOf(C.Fx[Each.Reads.front()]);
    Finding &New = C.report(Return, Each);
    New.Message = formatted(
        "the callee-saved {} is not restored before this return", New.Register);
    if (Each.Culprit)
      New.Notes.push_back({C.Fx.siteOf(C.Fx[*Each.Culprit]),
                           "the caller's value is overwritten here"});
    New.Fix.Summary = "the caller's value is lost";
  }
  for (const LostForCaller &Each : C.LostForCallers)
    if (none_of(Each.Units, [&](UnitIndex Unit) {
          return Reported.contains({Each.Returns.front(), Unit});
        }))
      reportLostForCaller(C, Each);
}

extern constexpr Rule ClobberedValue{
    .Name = "clobbered-value",
    .Level = Severity::Error,
    .Repair = Grade::None,
    .Summary = "a call, or a dead def over an unread value, destroyed what is "
               "read",
    .Explanation =
        R"(The program computes with the wrong value: this is a miscompile, not a stale
flag. A call's register mask destroys the value, or a def that is marked dead
overwrites one that nothing has read yet, or a return does not find the caller's
value in a callee-saved register or in the return address. Editing flags would quiet the verifier and keep the
bug, so mirfix refuses. If you know that the value does not matter,
--assume-undef allows an IMPLICIT_DEF, though never for a callee-saved
register at a return.)",
    .Example = {.Triple = "armv7-none-eabihf",
                .IR = "declare void @g()\ndefine void @f() { unreachable }",
                .Wrong = R"(bb.0:
  $r1 = MOVi 4, 14, $noreg, $noreg
  BL @g, csr_aapcs, implicit-def dead $lr, implicit $sp
  $r0 = ADDri killed $r1, 1, 14, $noreg, $noreg)",
                .Right = R"(bb.0:
  $r4 = MOVi 4, 14, $noreg, $noreg
  BL @g, csr_aapcs, implicit-def dead $lr, implicit $sp
  $r0 = ADDri killed $r4, 1, 14, $noreg, $noreg)"},
    .Check = checkClobberedValue};

static void checkPartlyClobbered(RuleContext &C) {
  for (const Fault &Each : C.faults(Fault::PartlyClobbered)) {
    Finding &New = reportClobber(C, Each);
    if (C.Options.MovesNeedAllLanes || Each.NeedsEveryPart)
      New.Level = Severity::Error;
    New.Message += " as part of " + C.Regs.name(C.Fx[Each.Reads.front()].Reg);
  }
}

extern constexpr Rule PartlyClobbered{
    .Name = "partly-clobbered",
    .Level = Severity::Warning,
    .Repair = Grade::None,
    .Summary = "a call destroyed part of a register that is read",
    .Explanation =
        R"(With sub-register liveness a register may be read although a part of it is
undefined, as when half a pair is spilled. Here that part was written, never
read, and then clobbered by a call or a dead def. If the reader is a spill or a
copy, that may be legal, and is a warning; with --pedantic, a part that was read
but not killed counts too. For any other reader it is an error.)",
    .Example = {.Triple = "hexagon",
                .IR = "declare void @g()\ndefine void @f() { unreachable }",
                .Wrong = R"(bb.0:
  $r1 = A2_tfrsi 7
  J2_call @g, hexagoncsr, implicit-def dead $r31, implicit-def $r0
  S2_storerd_io $r29, 0, killed $d0)",
                .Right = R"(bb.0:
  J2_call @g, hexagoncsr, implicit-def dead $r31, implicit-def $r0
  $r1 = A2_tfrsi 7
  S2_storerd_io $r29, 0, killed $d0)"},
    .Check = checkPartlyClobbered};

static void checkUndefinedExtension(RuleContext &C) {
  bool IsSigned =
      C.Fx.function().getFunction().hasRetAttribute(Attribute::SExt);
  for (const Fault &Each : C.faults(Fault::Unextended)) {
    Finding &New = C.report(C.Fx.siteOf(C.Fx[Each.Reads.front()]), Each);
    New.Message = formatted("{} is undefined, but callers rely on the upper "
                            "bits of a '{}' result",
                            New.Register, IsSigned ? "signext" : "zeroext");
    if (Each.Culprit)
      New.Notes.push_back({C.Fx.siteOf(C.Fx[*Each.Culprit]),
                           C.Fx[*Each.Culprit].Does == Event::Placeholder
                               ? "this makes it live, but gives it no value"
                               : "it is clobbered here"});
    New.Fix.Summary = "it needs a real extension, not a placeholder";
  }
}

extern constexpr Rule UndefinedExtension{
    .Name = "undefined-extension",
    .Level = Severity::Error,
    .Repair = Grade::None,
    .Summary = "undefined upper bits in a signext or zeroext result",
    .Explanation =
        R"(A function that returns 'signext' or 'zeroext' promises its callers the whole
register. If the upper part was never written, was clobbered or is only a
placeholder, they compute with garbage. An IMPLICIT_DEF would hide that, so
there is no repair, even with --assume-undef.)",
    .Example = {.Triple = "bfin",
                .IR = "define zeroext i16 @f() { unreachable }",
                .Wrong = R"(bb.0:
  liveins: $r2
  $r0l = ONES killed $r2
  RTS implicit $rets, implicit $r0)",
                .Right = R"(bb.0:
  liveins: $r2
  $r0l = ONES killed $r2
  $r0h = LOAD16i 0
  RTS implicit $rets, implicit $r0)"},
    .Check = checkUndefinedExtension};

static void checkThisReturn(RuleContext &C) {
  for (const Event &E : C.Fx.events()) {
    if (E.Does != Event::Clobber || !hasThisReturnMask(C.Fx.instr(E)))
      continue;
    const Function *Callee = calledFunction(C.Fx.instr(E));
    if (!Callee || returnsAnArgument(*Callee))
      continue;
    Finding &New =
        C.report(C.Fx.siteOf(E),
                 C.Regs.conventions().thisReturnRegister(C.Fx.function()));
    New.Message = formatted("this mask preserves {}, but @{} has no "
                            "'returned' argument",
                            New.Register, Callee->getName());
    New.Fix.Summary = "either the mask or the callee's declaration is wrong";
  }
}

extern constexpr Rule ThisReturn{
    .Name = "this-return",
    .Level = Severity::Pedantic,
    .Repair = Grade::None,
    .Summary = "a call has the this-return mask, but its callee has no "
               "'returned' argument",
    .Explanation =
        R"(On ARM and AArch64 a callee that returns its first argument leaves it in the
first register, and the this-return mask says so. If the callee has lost the
attribute, it may no longer do that. The attribute can also sit on the call
site, which MIR does not show, so the rule is pedantic.)",
    .Example = {.Triple = "armv7-none-eabihf",
                .IR = "declare void @g(ptr)\ndefine void @f() { unreachable }",
                .Wrong = R"(bb.0:
  liveins: $r0
  BL @g, csr_aapcs_thisreturn, implicit-def dead $lr, implicit $sp, implicit $r0)",
                .Right = R"(bb.0:
  liveins: $r0
  BL @g, csr_aapcs, implicit-def dead $lr, implicit $sp, implicit $r0)"},
    .Check = checkThisReturn};

} // namespace mirfix
