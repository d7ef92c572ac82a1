// Reads that get another value than before the pass.

#include "rules/RuleContext.h"

using namespace llvm;

namespace mirfix {

constexpr size_t MaxReadsShown = 3;

static Site placeOf(const Snapshot &In, const Node &Producer) {
  return Producer.Instr.isValid() ? In.siteOf(Producer.Instr)
                                  : EventGraph::siteOf(EntryBlock);
}

static Note describeOld(const Snapshot &Before, const Change &Cause) {
  const Node &Was = Before.Graph[Cause.Was];
  return {placeOf(Before, Was),
          Was.Is == Node::Entry ? "before the pass, it came in here"
          : Cause.IsDeleted     ? "before the pass, this defined it; it is gone"
                                : "before the pass, this defined it",
          /*InEarlierDump=*/true};
}

static Note describeNew(const Snapshot &After, const Change &Cause) {
  const Node &Now = After.Graph[Cause.Is];
  if (Now.Is == Node::Undefined)
    return {Cause.Culprit ? After.siteOf(*Cause.Culprit) : Cause.Reads.front(),
            "now it has no value"};
  return {placeOf(After, Now), Now.Is == Node::Result ? "now this defines it"
                               : Now.Is == Node::Entry
                                   ? "now it is whatever comes in here"
                                   : "now it has no value from here on"};
}

static void checkChangedProducer(RuleContext &C) {
  if (!C.AcrossPass)
    return;
  for (const Change &Cause : C.AcrossPass->changes()) {
    Site Read = Cause.Reads.front();
    Register Reg =
        C.Fx.instr(InstrIndex(Read.Instr)).getOperand(Read.Operand).getReg();
    Site Where =
        Cause.Culprit ? C.siteOfDef(*Cause.Culprit, Cause.Units.front()) : Read;
    Finding &New = C.report(Where, C.Regs.narrowest(Cause.Units, {Reg}));
    C.leaveUnconfirmedOnOtherTargets(New);
    New.Message =
        Cause.Culprit
            ? formatted("this destroys a value in {} that is read later, and "
                        "that got there before the pass: a likely miscompile",
                        New.Register)
            : formatted("this read of {} gets another value than before the "
                        "pass: a likely miscompile",
                        New.Register);
    New.Reads.assign(Cause.Reads.begin(), Cause.Reads.end());
    for (UnitIndex Unit : Cause.Units)
      New.Units.push_back(Unit.number());
    for (Site Each : ArrayRef(Cause.Reads).take_front(MaxReadsShown))
      if (Each != Where)
        New.Notes.push_back({Each, Each == Read ? "read here" : "and here"});
    New.Notes.push_back(describeOld(C.AcrossPass->before(), Cause));
    New.Notes.push_back(describeNew(C.AcrossPass->after(), Cause));
    C.noteStrayStore(New, Cause.StrayStore);
    New.Fix.Summary = "the pass changed the program, not just a flag";
  }
}

extern constexpr Rule ChangedProducer{
    .Name = "changed-producer",
    .Level = Severity::Error,
    .Repair = Grade::None,
    .Summary = "a read gets another value than before the pass",
    .Explanation =
        R"(A pass took a live register as scratch, dropped a needed copy or deleted a def.
Its flags may well be consistent, so that no single dump shows it. Given the
function from before the pass (--before, and always in 'mirfix blame'), mirfix
follows every read's value to its producers on both sides. The finding is at the
instruction that destroys the value, or else at the read. Nothing repairs it, and
no flag on that value is touched. On a target without a file of conventions for
values it is a warning. Here the right form is the dump from before.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  liveins: $r0, $r1
  $r1 = A2_addi $r0, 4096
  S2_storeri_io $r1, 0, $r0
  $r0 = A2_sub $r0, $r1)",
                .Right = R"(bb.0:
  liveins: $r0, $r1
  S2_storeri_io $r0, 4096, $r0
  $r0 = A2_sub $r0, $r1)",
                .RightIsFromBefore = true},
    .Check = checkChangedProducer};

} // namespace mirfix
