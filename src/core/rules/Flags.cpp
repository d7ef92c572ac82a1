// Flags that end a value's life too soon, or claim one that is not there.

#include "rules/RuleContext.h"

using namespace llvm;

namespace mirfix {

static void reportFlags(RuleContext &C, Fault::Kind Cause, StringRef Claim) {
  for (const Fault &Each : C.faults(Cause)) {
    const Event &Flag = C.Fx[Each.Found.Flags.front()];
    Finding &New = C.report(C.Fx.siteOf(Flag), Each);
    New.Message =
        formatted("{} is {} here but read later", New.Register, Claim);
    C.offerRepair(New, Each);
  }
}

extern constexpr Rule EarlyKill{
    .Name = "early-kill",
    .Level = Severity::Error,
    .Repair = Grade::Safe,
    .Summary = "'killed' on a value that is read later",
    .Explanation =
        R"(A kill flag promises that nothing reads the value afterwards, on any path.
Passes act on that promise: copy propagation deletes the def, and the
scavenger takes the register. LLVM's verifier notices only a read in the same
block. The repair removes the flag, which is always allowed, because a last
use need not have one.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  liveins: $r1
  $r0 = A2_addi killed $r1, 1
  $r0 = A2_add killed $r0, killed $r1)",
                .Right = R"(bb.0:
  liveins: $r1
  $r0 = A2_addi $r1, 1
  $r0 = A2_add killed $r0, killed $r1)"},
    .Check = [](RuleContext &C) { reportFlags(C, Fault::Killed, "killed"); }};

extern constexpr Rule FalseDead{
    .Name = "false-dead",
    .Level = Severity::Error,
    .Repair = Grade::Safe,
    .Summary = "'dead' on a value that is read",
    .Explanation =
        R"(A dead flag promises that nothing reads the result, so passes delete the
instruction or move it past other writes. The repair removes the flag. If the
dead def overwrites a def that nothing has read, the reader probably wanted
that one, and the finding is clobbered-value instead. If it is predicated, is a
side effect such as flags, or overwrites a value that no kill has given up, the
reader may have wanted the old value, and the repair needs --assume-stale.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  dead $r1 = A2_tfrsi 4
  $r0 = A2_addi killed $r1, 1)",
                .Right = R"(bb.0:
  $r1 = A2_tfrsi 4
  $r0 = A2_addi killed $r1, 1)"},
    .Check = [](RuleContext &C) {
      reportFlags(C, Fault::Dead, "marked dead");
    }};

/// The header may say `undef` once no member reads the register.
static void markHeaderUndef(RuleContext &C, const Event &Use, Repair &Fix) {
  InstrIndex Head = C.Fx.headOf(Use.Instr);
  const Step &Bundle = C.step(Head);
  auto Reads = [&](const Event &E) {
    return E.isUse() && !E.Internal && E.Reg == Use.Reg;
  };
  if (Head == Use.Instr || any_of(Bundle.members(), [&](const Event &E) {
        return E.Instr != Use.Instr && Reads(E);
      }))
    return;
  for (const Event &E : Bundle.header())
    if (Reads(E))
      Fix.Edits.push_back(edits::addFlag(C.Fx.siteOf(E), Edit::Undef));
}

static void checkMissingUndef(RuleContext &C) {
  for (const Fault &Each : C.faults(Fault::EmptyBookkeeping)) {
    const Event &Use = C.Fx[Each.Reads.front()];
    Site Where = C.Fx.siteOf(Use);
    Finding &New = C.report(Where, Each);
    New.Message =
        Use.Role == Event::KeptLanes
            ? formatted("this def of a part of {} reads the rest, which is "
                        "not live",
                        New.Register)
            : formatted("this operand reads {}, of which nothing is live",
                        New.Register);
    Repair Fix{.Summary = "add 'undef'",
               .Edits = {edits::addFlag(Where, Edit::Undef)}};
    markHeaderUndef(C, Use, Fix);
    C.offer(New, Fix.Summary, Fix.Edits, C.otherReading(Each));
  }
}

extern constexpr Rule MissingUndef{
    .Name = "missing-undef",
    .Level = Severity::Error,
    .Repair = Grade::Safe,
    .Summary = "a bookkeeping operand, or a first partial def, reads nothing "
               "live",
    .Explanation =
        R"(Some operands exist only to keep liveness straight: the implicit use on a
predicated def, an added super-register, the operands of KILL and BUNDLE. A
def of a part of a virtual register also reads the other parts. Each must
find something live, or say 'undef'. Adding the flag is safe if no instruction
computes with the value. If a real read gets the old value of a predicated def,
the finding is missing-def or clobbered-value instead.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  liveins: $r0, $r1
  %0.isub_lo:doubleregs = COPY $r0
  %0.isub_hi:doubleregs = COPY $r1)",
                .Right = R"(bb.0:
  liveins: $r0, $r1
  undef %0.isub_lo:doubleregs = COPY $r0
  %0.isub_hi:doubleregs = COPY $r1)"},
    .Check = checkMissingUndef};

} // namespace mirfix
