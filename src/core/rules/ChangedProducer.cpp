// Reads that get another value than before the pass.

#include "rules/RuleContext.h"

namespace mirfix {

static void checkChangedProducer(RuleContext &C) {
  for (const auto &[Sign, Change] : C.changes()) {
    Finding &New = C.report(Change.Read, Sign);
    New.Message = formatted("this read of {} gets another value than before "
                            "the pass: a likely miscompile",
                            New.Register);
    New.Notes = {Change.Was, Change.Now};
    New.Fix.Summary = "the pass changed the program, not just a flag";
  }
}

extern constexpr Rule ChangedProducer{
    .Name = "changed-producer",
    .Level = Severity::Error,
    .Repair = Grade::None,
    .Summary =
        "with --before: the faulty read got another value before the pass",
    .Explanation =
        R"(Some miscompiles look exactly like a stale flag or a lost IMPLICIT_DEF. Given
the dump from before the pass (--before, and always in 'mirfix blame'), mirfix
finds the faulty read there and compares the defs that reach it. If they
differ, or one was deleted, the pass changed the program, and no flag is
touched. Here the right form is the dump from before.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  liveins: $r0, $r1, $r2
  $r0 = C2_mux killed $p0, $r1, $r2)",
                .Right = R"(bb.0:
  liveins: $r0, $r1, $r2
  $p0 = C2_cmpgti killed $r0, 3
  $r0 = C2_mux killed $p0, $r1, $r2)",
                .RightIsFromBefore = true},
    .Check = checkChangedProducer};

} // namespace mirfix
