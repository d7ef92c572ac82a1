// What the comparison with the function from before the pass has found.

#include "rules/RuleContext.h"
#include "rules/Witness.h"

#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {

using values::Cause;

static std::string messageFor(const Cause &Why, StringRef Reg) {
  switch (Why.Is) {
  case Cause::OtherInput:
    if (Why.Destroyer.isValid())
      return formatted("this destroys a value in {} that is read later, and "
                       "that got there before the pass",
                       Reg);
    return Reg.empty()
               ? "this loads another value than before the pass"
               : formatted(
                     "this read of {} gets another value than before the pass",
                     Reg);
  case Cause::NoInput:
    return formatted(
        "this read of {} had a value before the pass, and now has none", Reg);
  case Cause::OtherResult:
    return "this does something else with its inputs than before the pass";
  case Cause::OtherMemory:
    return Why.OldProducer.isValid()
               ? "this loads without a store to its address that came first "
                 "before the pass"
               : "this loads after a store to its address that did not come "
                 "first before the pass";
  case Cause::OtherWay:
    return "this goes another way than before the pass";
  case Cause::ExtraEffect:
    return "nothing did this before the pass";
  case Cause::MissingEffect:
    return "the run gets here without something that it did before the pass";
  }
  llvm_unreachable("unknown cause");
}

static void noteValues(RuleContext &C, const Cause &Why, Site Read,
                       Finding &New) {
  const values::Comparison &Both = *C.AcrossPass;
  if (New.Where != Read)
    New.Notes.push_back({Read, "read here"});
  New.Notes.push_back({Both.Before.siteOf(Why.OldProducer),
                       formatted("before the pass, {}: {}",
                                 Why.OldProducer.isValid() ? "this defined it"
                                                           : "it came in here",
                                 spelled(Why.OldValue)),
                       /*InEarlierDump=*/true});
  if (Why.NewValue.Undefined & ~Why.OldValue.Undefined)
    New.Notes.push_back(
        {Why.NewProducer.isValid() ? Both.After.siteOf(Why.NewProducer) : Read,
         "now it has no value"});
  else
    New.Notes.push_back(
        {Both.After.siteOf(Why.NewProducer),
         formatted("now {}: {}",
                   Why.NewProducer.isValid() ? "this defines it"
                                             : "it is whatever comes in here",
                   spelled(Why.NewValue))});
}

static void checkChangedProducer(RuleContext &C) {
  if (!C.AcrossPass)
    return;
  const values::Comparison &Both = *C.AcrossPass;
  if (const std::string &Complaint = Both.After.Target->Complaint;
      !Complaint.empty())
    C.Unchecked.push_back("a table of meanings is left out: " + Complaint);
  if (!Both.After.Target->Entries->IsForTarget)
    C.Unchecked.push_back(
        formatted("the target {} has no table of meanings, so most changes to "
                  "values cannot be told",
                  C.Fx.function().getTarget().getTargetTriple().getArchName()));
  if (!Both.cause())
    return;
  const Cause &Why = *Both.cause();
  Site Read = Both.After.siteOf(Why.Reader, Why.Operand), Where = Read;
  Register Reg = Why.Is <= Cause::NoInput ? Why.Reg : Register();
  if (Why.Destroyer.isValid()) {
    Reg = Why.Destroyed;
    Where = C.siteOfDef(Why.Destroyer, C.Regs.of(Reg).empty()
                                           ? UnitIndex()
                                           : C.Regs.of(Reg).front());
  }
  Finding &New = C.report(Where, Reg);
  if (!Reg)
    New.Register.clear();
  New.Message = messageFor(Why, New.Register) +
                (Why.IsExact ? ": a miscompile" : ": a likely miscompile");
  if (Read.Instr != Site::None)
    New.Reads.push_back(Read);
  if (Why.Is == Cause::OtherInput)
    noteValues(C, Why, Read, New);
  else if (Why.Is == Cause::OtherMemory && Why.NewProducer.isValid())
    New.Notes.push_back(
        {Both.After.siteOf(Why.NewProducer), "this is the store"});
  else if (Why.Is == Cause::OtherMemory)
    New.Notes.push_back({Both.Before.siteOf(Why.OldProducer),
                         "this was the store", /*InEarlierDump=*/true});
  else if (Why.OldReader.isValid())
    New.Notes.push_back({Both.Before.siteOf(Why.OldReader),
                         Why.Is == Cause::MissingEffect
                             ? "before the pass, this did it"
                             : "before the pass, it was this",
                         /*InEarlierDump=*/true});
  if (!Why.Path.empty())
    addWitness(C, Why, New);
  New.Fix.Summary = "the pass changed the program, not just a flag";
}

extern constexpr Rule ChangedProducer{
    .Name = "changed-producer",
    .Level = Severity::Error,
    .Repair = Grade::None,
    .Summary = "a read gets another value than before the pass",
    .Explanation =
        R"(A pass took a live register as scratch, deleted a def, exchanged operands or
inverted a branch. Its flags may well be consistent, so that no single dump shows
it. Given the function from before the pass (--before, and always in 'mirfix
blame'), mirfix runs both on the same inputs, and compares their calls, returns
and stores. The finding is at the first instruction that differs, or at the one
that destroys its input, and shows the run. Nothing repairs it, and no flag on
that value is touched. Here the right form is the dump from before.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  liveins: $r0, $r1
  $r1 = A2_addi $r0, 4096
  S2_storeri_io $r1, 0, $r0
  $r0 = A2_sub $r0, $r1
  PS_jmpret $r31, implicit-def $pc, implicit $r0)",
                .Right = R"(bb.0:
  liveins: $r0, $r1
  S2_storeri_io $r0, 4096, $r0
  $r0 = A2_sub $r0, $r1
  PS_jmpret $r31, implicit-def $pc, implicit $r0)",
                .RightIsFromBefore = true},
    .Check = checkChangedProducer};

static void checkDroppedOperand(RuleContext &C) {
  if (!C.AcrossPass)
    return;
  for (const values::Omission &Each : C.AcrossPass->omissions()) {
    Finding &New = C.report(C.Fx.siteOf(Each.New), Each.Reg);
    if (!Each.Reg)
      New.Register.clear();
    New.Message = Each.Reg ? formatted("this no longer uses {}, so a later "
                                       "pass may delete what it needs",
                                       New.Register)
                           : "this call has lost its register mask, so a later "
                             "pass may keep a value across it";
    New.Notes.push_back({C.AcrossPass->Before.siteOf(Each.Old),
                         "before the pass, it was this",
                         /*InEarlierDump=*/true});
    New.Fix.Summary = "the pass has to copy the implicit operands";
  }
}

extern constexpr Rule DroppedOperand{
    .Name = "dropped-operand",
    .Level = Severity::Error,
    .Repair = Grade::None,
    .Summary =
        "a call or return has lost an implicit use, or its register mask",
    .Explanation =
        R"(A pass has rebuilt a call or a return, and left out an argument, a result or the
mask. The program still works, but the next pass takes the value for dead, or
the registers for preserved. It needs the function from before the pass, which
is the right form here.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  $r0 = A2_tfrsi 1
  PS_jmpret $r31, implicit-def $pc)",
                .Right = R"(bb.0:
  $r0 = A2_tfrsi 1
  PS_jmpret $r31, implicit-def $pc, implicit $r0)",
                .RightIsFromBefore = true},
    .Check = checkDroppedOperand};

static void checkUnknownValue(RuleContext &C) {
  using values::Verdict;
  if (!C.AcrossPass || !C.Options.ListUnknown || C.AcrossPass->cause())
    return;
  for (BlockIndex Block : C.Fx.blocks()) {
    Verdict Last = Verdict::Same;
    for (InstrIndex Instr : C.Fx.block(Block).Instrs) {
      Verdict Own = C.AcrossPass->verdictOn(Instr);
      if (Own == Verdict::Same || C.AcrossPass->After.Instrs[Instr].OnlyMoves ||
          std::exchange(Last, Own) == Own)
        continue;
      Finding &New = C.report(C.Fx.siteOf(Instr), Register());
      New.Register.clear();
      New.Message = formatted(
          "whether this does what it did before the pass is unknown: {}",
          reasonFor(Own));
      New.Fix.Summary = "it is no sign of a fault";
    }
  }
}

extern constexpr Rule UnknownValue{
    .Name = "unknown-value",
    .Level = Severity::Warning,
    .Repair = Grade::None,
    .Summary = "with --list-unknown: the value check could not tell",
    .Explanation =
        R"(The summary counts the reads that were shown neither the same nor changed. This
rule says where they are and why, once for each block and reason. Here the store
is never followed by a call or a return, where runs are compared.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  liveins: $r0
  S2_storeri_io $r0, 4, $r0)",
                .Right = R"(bb.0:
  liveins: $r0
  S2_storeri_io $r0, 0, $r0)",
                .RightIsFromBefore = true},
    .Check = checkUnknownValue};

} // namespace mirfix
