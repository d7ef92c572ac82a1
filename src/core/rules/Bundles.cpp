// Flags inside a bundle, and the header that sums them up.

#include "rules/RuleContext.h"

#include <set>

using namespace llvm;

namespace mirfix {
namespace {

/// Calls \p Visit with the uses of each operand, and with its defs.
void forEachOperand(ArrayRef<Event> Events,
                    function_ref<void(ArrayRef<Event>)> Visit) {
  SmallVector<Event, 4> OfOperand;
  for (const Event &E : Events) {
    if (!(E.isUse() || E.isDef()) || E.Operand == Site::None)
      continue;
    if (!OfOperand.empty() &&
        !(OfOperand[0].hasSameOperand(E) && OfOperand[0].isUse() == E.isUse()))
      Visit(std::exchange(OfOperand, {}));
    OfOperand.push_back(E);
  }
  if (!OfOperand.empty())
    Visit(OfOperand);
}

class BundleChecker {
public:
  BundleChecker(RuleContext &C, InstrIndex Head)
      : C(C), Head(Head), Bundle(C.step(Head)) {
    // An undef operand has no event, and names the register all the same.
    if (C.Fx.instr(Head).isBundle())
      for (const MachineOperand &MO : C.Fx.instr(Head).operands())
        if (MO.isReg())
          for (UnitIndex Unit : C.Regs.of(MO.getReg()))
            (MO.isDef() ? NamedDefs : NamedUses).insert(Unit);
  }

  void check() {
    if (!Bundle.isParallel())
      checkKillOrder();
    forEachOperand(Bundle.members(), [&](ArrayRef<Event> Operand) {
      if (isInternalWithoutWriter(Operand))
        reportNoWriter(Operand[0]);
    });
    if (!C.Fx.instr(Head).isBundle())
      return;
    forEachOperand(Bundle.members(),
                   [&](ArrayRef<Event> Operand) { checkIsInHeader(Operand); });
    forEachOperand(Bundle.header(), [&](ArrayRef<Event> Operand) {
      checkDeadInHeader(Operand);
    });
  }

private:
  void checkKillOrder() {
    SmallDenseMap<UnitIndex, SmallVector<const Event *, 1>> Kills;
    std::set<Site> Reported;
    for (const Event &E : Bundle.members()) {
      if (E.isDef())
        Kills.erase(E.Unit);
      else if (E.Does == Event::Kill && !C.Regs.isReserved(E.Reg))
        Kills[E.Unit].push_back(&E);
      else if (E.isUse() && E.Operand != Site::None)
        erase_if(Kills[E.Unit], [&](const Event *Kill) {
          if (Kill->Instr != E.Instr &&
              Reported.insert(C.Fx.siteOf(*Kill)).second)
            reportKill(*Kill, E);
          return Kill->Instr != E.Instr;
        });
    }
  }

  void reportKill(const Event &Kill, const Event &Read) {
    Site Where = C.Fx.siteOf(Kill);
    if (C.isAlreadyCovered(Where))
      return;
    Finding &New = C.report(Where, Kill.Reg);
    New.Message = New.Register + " is killed here but read later in the bundle";
    New.Notes.push_back({C.Fx.siteOf(Read), "read here"});
    C.offer(New, "remove 'killed'", {edits::removeFlag(Where, Edit::Killed)});
  }

  static bool isInternalWithoutWriter(ArrayRef<Event> Operand) {
    return all_of(Operand, [](const Event &E) {
      return E.Internal && E.From == Event::Outside;
    });
  }

  void reportNoWriter(const Event &Read) {
    Site Where = C.Fx.siteOf(Read);
    Finding &New = C.report(Where, Read.Reg);
    New.Message = formatted(
        "this read is 'internal', but no other member writes {}", New.Register);
    // The value from before the bundle would take the place of the lost one.
    New.Level = Severity::Error;
    C.offer(
        New, "remove 'internal'", {edits::removeFlag(Where, Edit::Internal)},
        Doubt{
            {C.Fx.siteOf(Head),
             "the member that wrote it may have been lost from this bundle"}});
  }

  void checkIsInHeader(ArrayRef<Event> Operand) {
    const Event &First = Operand[0];
    if (C.Regs.isReserved(First.Reg) || First.Role == Event::KeptLanes ||
        isInternalWithoutWriter(Operand))
      return;
    auto &Named = First.isDef() ? NamedDefs : NamedUses;
    UnitList Shown;
    for (const Event &E : Operand)
      if (E.isDef() || Bundle.showsInHeader(E))
        Shown.push_back(E.Unit);
    if (all_of(Shown, [&](UnitIndex Unit) { return Named.contains(Unit); }) ||
        C.isAlreadyCovered(C.Fx.siteOf(First)))
      return;
    for (Register Reg : C.Regs.cover(Shown, {First.Reg}))
      addToHeader(First, Reg);
  }

  void addToHeader(const Event &Member, Register Reg) {
    Edit Change =
        edits::addImplicit(C.Fx.siteOf(Head), C.Regs, Reg, Member.isDef());
    if (!Added.insert(Change).second)
      return;
    Finding &New = C.report(C.Fx.siteOf(Head), Reg);
    New.Message = formatted("the header does not say that the bundle {} {}",
                            Member.isDef() ? "writes" : "reads", New.Register);
    New.Notes.push_back({C.Fx.siteOf(Member), "it does here"});
    C.offer(New, formatted("add '{}'", Change.Text), {Change});
  }

  void checkDeadInHeader(ArrayRef<Event> Operand) {
    const Event &First = Operand[0];
    if (!First.Dead || First.Reg.isVirtual() || C.Regs.isReserved(First.Reg))
      return;
    const Event *Writer = Bundle.lastDef(First.Unit);
    auto IsResult = [&](const Event &E) {
      const Event *Def = Bundle.lastDef(E.Unit);
      return Def && Def->Reg == E.Reg && !Def->Dead &&
             !leavesFunction(C.Fx.instr(*Def));
    };
    auto IsNeeded = [&](const Event &E) {
      return C.Facts.isNeeded(E.Unit, C.Fx.afterStep(Head));
    };
    Site Where = C.Fx.siteOf(First);
    if (!all_of(Operand, IsResult) || C.isAlreadyCovered(Where) ||
        none_of(Operand, IsNeeded))
      return;
    Finding &New = C.report(Where, First.Reg);
    New.Message = formatted("the header marks {} dead, but it is read later",
                            New.Register);
    New.Notes.push_back({C.Fx.siteOf(*Writer), "defined here"});
    C.offer(New, "remove 'dead'", {edits::removeFlag(Where, Edit::Dead)});
  }

  RuleContext &C;
  InstrIndex Head;
  const Step &Bundle;
  SmallDenseSet<UnitIndex, 16> NamedDefs, NamedUses;
  std::set<Edit> Added;
};

/// With the read internal, the header may no longer read from outside.
void dropFromHeader(RuleContext &C, const Event &Read, Repair &Fix) {
  const Step &Bundle = C.step(Read.Instr);
  if (any_of(Bundle.members(), [&](const Event &E) {
        return E.isUse() && !E.Internal && E.Operand != Site::None &&
               !E.hasSameOperand(Read) && C.Regs.contains(Read.Reg, E.Unit);
      }))
    return;
  for (const Event &E : Bundle.header())
    if (E.isUse() && E.Reg == Read.Reg && E.Unit == Read.Unit)
      Fix.Edits.push_back(edits::removeOperand(C.Fx.siteOf(E)));
}

void checkMissingInternal(RuleContext &C) {
  for (const Fault &Each : C.faults(Fault::NotInternal)) {
    const Event &Use = C.Fx[Each.Reads.front()];
    Site Where = C.Fx.siteOf(Use);
    Finding &New = C.report(Where, Each);
    New.Message = formatted("{} is written earlier in this bundle, but the "
                            "read is not marked 'internal'",
                            New.Register);
    Repair Fix{.Summary = "add 'internal'",
               .Edits = {edits::addFlag(Where, Edit::Internal)}};
    dropFromHeader(C, Use, Fix);
    C.offer(New, Fix.Summary, Fix.Edits, C.otherReading(Each));
  }
}

void checkBundleFlags(RuleContext &C) {
  for (InstrIndex Instr : C.Fx.instrs())
    if (C.Fx.headOf(Instr) == Instr && C.Fx.instr(Instr).isBundled())
      BundleChecker(C, Instr).check();
}

} // namespace

extern constexpr Rule MissingInternal{
    .Name = "missing-internal",
    .Level = Severity::Error,
    .Repair = Grade::Safe,
    .Summary = "a read fed inside its bundle lacks 'internal'",
    .Explanation =
        R"(A bundle is one step, and its reads take the values from before it, unless they
are marked 'internal'. Here an earlier member writes the register, and the
read takes that value: in an IT block because the writer is sure to have run, in
a packet because the opcode says '.new' or nothing comes from outside. The repair
adds the flag, and takes the read out of the header. Any other read means the
value from before the bundle, and its fault is that value's.)",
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
must have a writer in the bundle, and the lack of one is an error.
LLVM's verifier checks none of this.)",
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
