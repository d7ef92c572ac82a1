// Lanes of a virtual register that are read and never written.

#include "diagnose/Lanes.h"
#include "rules/RuleContext.h"

namespace mirfix {

static void checkUndefinedLane(RuleContext &C) {
  std::map<EventIndex, size_t> ByUndef;
  for (const UnwrittenLanes &Each : findUnwrittenLanes(C.Facts)) {
    const Event &Read = C.Fx[Each.Read], &First = C.Fx[Each.FirstDef];
    bool HasSubranges = C.Regs.hasSubranges(Read.Reg);
    if ((!HasSubranges && !C.Options.Pedantic) ||
        C.isAlreadyCovered(C.Fx.siteOf(Read)) ||
        (Each.GivenUp && ByUndef[Each.FirstDef]++))
      continue;
    Site Where = C.Fx.siteOf(Each.GivenUp ? First : Read);
    Finding &New = C.report(Where, Read.Reg);
    New.Level = HasSubranges ? Severity::Error : Severity::Pedantic;
    New.Reads = {C.Fx.siteOf(Read)};
    New.Units = {Read.Unit.number()};
    if (!Each.GivenUp) {
      New.Message = formatted("these lanes of {} are read here, but nothing "
                              "has written them",
                              New.Register);
      C.offer(
          New, "add 'undef'", {edits::addFlag(Where, Edit::Undef)},
          Doubt{{C.Fx.siteOf(First), "only other lanes are written here, so "
                                     "a def of these may have been lost"},
                Doubt::NeverWritten});
      continue;
    }
    New.Message = formatted("'undef' gives up lanes of {} that are read later",
                            New.Register);
    Site Earlier = C.Fx.siteOf(C.Fx[*Each.GivenUp]);
    New.Notes = {{Earlier, "they are defined here"},
                 {C.Fx.siteOf(Read), "read here"}};
    bool OnEveryPath = Earlier.Block == Where.Block && Earlier < Where;
    C.offer(New, "remove 'undef'", {edits::removeFlag(Where, Edit::Undef)},
            OnEveryPath ? std::nullopt
                        : std::optional(Doubt{
                              {Where, "they may be written on some paths to "
                                      "here only, and a def be lost"}}));
  }
}

extern constexpr Rule UndefinedLane{
    .Name = "undefined-lane",
    .Level = Severity::Error,
    .Repair = Grade::Assumed,
    .Summary = "lanes of a virtual register are read, and nothing wrote them",
    .Explanation =
        R"('undef' on a def of a part leaves the other lanes without a value. Reading the
whole register stays legal, but a read of those lanes alone gets nothing. If
they were written before that def, the 'undef' is wrong and is removed.
Otherwise the read is marked 'undef', which assumes that no def was lost.

Without sub-register liveness LLVM leaves such reads itself, so there the rule
is pedantic.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  undef %0.isub_hi:doubleregs = A2_tfrsi 9
  $r0 = A2_aslh %0.isub_lo)",
                .Right = R"(bb.0:
  undef %0.isub_hi:doubleregs = A2_tfrsi 9
  $r0 = A2_aslh undef %0.isub_lo)"},
    .Check = checkUndefinedLane};

} // namespace mirfix
