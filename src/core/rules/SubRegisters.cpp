// Sub-register pseudos where they cannot stay, or cannot work.

#include "rules/Lowering.h"
#include "support/Compat.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirfix {
namespace {

auto pseudos(const Effects &Fx) {
  return to_vector(make_filter_range(Fx.instrs(), [&Fx](InstrIndex Instr) {
    const MachineInstr &MI = Fx.instr(Instr);
    return MI.isInsertSubreg() || MI.isExtractSubreg() ||
           (MI.isRegSequence() && MI.getOperand(0).getReg().isPhysical());
  }));
}

/// The register that has the parts.
unsigned wholeOperand(const MachineInstr &MI) { return MI.isExtractSubreg(); }

const TargetRegisterClass *classOf(const RuleContext &C, Register Reg) {
  if (Reg.isVirtual())
    return C.Fx.function().getRegInfo().getRegClassOrNull(Reg);
  const TargetRegisterClass *Best = nullptr;
  for (const TargetRegisterClass *Class : C.Regs.registerInfo().regclasses())
    if (Class->contains(Reg) && (!Best || Best->hasSubClass(Class)))
      Best = Class;
  return Best;
}

std::optional<uint64_t> widthOf(const RuleContext &C, Register Reg,
                                unsigned SubReg = 0) {
  const TargetRegisterInfo &TRI = C.Regs.registerInfo();
  if (SubReg)
    return TRI.getSubRegIdxSize(SubReg);
  if (const TargetRegisterClass *Class = classOf(C, Reg))
    return TRI.getRegSizeInBits(*Class).getKnownMinValue();
  return std::nullopt;
}

/// Why the pseudo is impossible, or nothing.
std::string whyMalformed(const RuleContext &C, const MachineInstr &MI,
                         const PseudoPart &Asked) {
  const TargetRegisterInfo &TRI = C.Regs.registerInfo();
  const MachineOperand &Whole = MI.getOperand(wholeOperand(MI));
  const MachineOperand &Other = *Asked.Value;
  int64_t Index = Asked.Index;
  std::string Name = C.Regs.name(Whole.getReg());
  if (Index <= 0 || Index >= TRI.getNumSubRegIndices())
    return formatted("{} is no sub-register index", Index);
  std::string NoPart =
      formatted("{} has no part {}", Name, TRI.getSubRegIndexName(Index));
  std::optional<uint64_t> Given = widthOf(C, Other.getReg(), Other.getSubReg());

  if (Whole.getReg().isVirtual()) {
    const TargetRegisterClass *Class = classOf(C, Whole.getReg());
    if (Class && !Whole.getSubReg() && !TRI.getSubClassWithSubReg(Class, Index))
      return NoPart;
    // LLVM lets a narrower virtual register go into a wider part.
    if (!MI.isInsertSubreg() ||
        Given.value_or(0) <= TRI.getSubRegIdxSize(Index))
      return {};
    return formatted("{} is wider than the part {} of {}",
                     C.Regs.name(Other.getReg()), TRI.getSubRegIndexName(Index),
                     Name);
  }

  MCRegister Part =
      Whole.getReg() ? TRI.getSubReg(Whole.getReg(), Index) : MCRegister();
  if (!Part || compat::isArtificial(TRI, Part))
    return NoPart;
  std::optional<uint64_t> Wanted = widthOf(C, Part);
  if (Other.getReg() && (!Given || !Wanted || Given == Wanted))
    return {};
  return formatted("{} has {} bits, but {} has {}", C.Regs.name(Other.getReg()),
                   Given.value_or(0), C.Regs.name(Part), Wanted.value_or(0));
}

std::string whyMalformed(const RuleContext &C, const MachineInstr &MI) {
  for (const PseudoPart &Each : partsOf(MI))
    if (std::string Why = whyMalformed(C, MI, Each); !Why.empty())
      return Why;
  return {};
}

void checkMalformedSubreg(RuleContext &C) {
  for (InstrIndex Instr : pseudos(C.Fx)) {
    const MachineInstr &MI = C.Fx.instr(Instr);
    std::string Why = whyMalformed(C, MI);
    if (Why.empty())
      continue;
    Finding &New =
        C.report(C.Fx.siteOf(Instr), MI.getOperand(wholeOperand(MI)).getReg());
    New.Message = Why;
    New.Fix.Summary = "what was meant cannot be told";
  }
}

/// The flags pick the row of the table, so they must be right first.
Repair lower(RuleContext &C, InstrIndex Instr,
             ArrayRef<const Finding *> OnSameInstr) {
  const MachineInstr &MI = C.Fx.instr(Instr);
  Repair Fix;
  for (const Finding *Other : OnSameInstr) {
    if (Other->Fix.Trust == Grade::None && Other->Level == Severity::Error)
      return {Grade::None, "it has another error, which has no repair", {}};
    if (Other->Level == Severity::Error &&
        (Other->Fix.Trust == Grade::Safe || Other->Fix.AssumesStale)) {
      append_range(Fix.Edits, Other->Fix.Edits);
      Fix.AssumesStale |= Other->Fix.AssumesStale;
    }
  }
  auto Lines = lowerSubRegisterPseudo(MI, C.Regs, C.Options.ExpandCopy);
  if (!Lines)
    return {Grade::None, toString(Lines.takeError()), {}};
  Fix.Summary = Fix.Edits.empty()
                    ? formatted("lower it to '{}'", join(*Lines, "' and '"))
                    : "lower it, once its flags are right";
  Fix.Edits.push_back(edits::replaceInstr(C.Fx.siteOf(Instr), *Lines));
  if (compat::HasSSAKey && MI.isInsertSubreg() &&
      MI.getOperand(0).getReg().isVirtual())
    Fix.Edits.push_back(edits::setProperty(Edit::IsSSA, false));
  return Fix;
}

void checkUnloweredSubreg(RuleContext &C) {
  DenseMap<InstrIndex, SmallVector<const Finding *, 1>> ByInstr;
  for (const Finding &Each : C.findingsSoFar())
    if (Each.Where.Instr != Site::None)
      ByInstr[InstrIndex(Each.Where.Instr)].push_back(&Each);

  std::vector<std::pair<InstrIndex, Repair>> Lowered;
  for (InstrIndex Instr : pseudos(C.Fx)) {
    const MachineInstr &MI = C.Fx.instr(Instr);
    if ((MI.getOperand(wholeOperand(MI)).getReg().isPhysical() ||
         C.Options.LowerVirtual) &&
        whyMalformed(C, MI).empty())
      Lowered.emplace_back(Instr, lower(C, Instr, ByInstr.lookup(Instr)));
  }
  for (auto &[Instr, Fix] : Lowered) {
    const MachineInstr &MI = C.Fx.instr(Instr);
    Register Whole = MI.getOperand(wholeOperand(MI)).getReg();
    Finding &New = C.report(C.Fx.siteOf(Instr), Whole);
    New.Message =
        formatted("{} on the {} register {} is not lowered", opcodeName(MI),
                  Whole.isVirtual() ? "virtual" : "physical", New.Register);
    if (Fix.Edits.empty())
      New.Fix = std::move(Fix);
    else
      C.offer(New, std::move(Fix.Summary), std::move(Fix.Edits),
              Fix.AssumesStale
                  ? std::optional(Doubt{{New.Where, "its flags may be right"}})
                  : std::nullopt);
  }
}

} // namespace

extern constexpr Rule UnloweredSubreg{
    .Name = "unlowered-subreg",
    .Level = Severity::Error,
    .Repair = Grade::Safe,
    .Summary =
        "INSERT_SUBREG, EXTRACT_SUBREG or REG_SEQUENCE on physical registers",
    .Explanation =
        R"(No pass lowers these after register allocation. LLVM's verifier accepts them,
and ARM then silently emits no move. The repair is a COPY or a KILL with the
operands that keep the other parts alive; --expand-copies makes it the target's
own move. A pseudo inside a bundle is refused, and so are an insert whose
result is another register and a sequence that exchanges its parts. On virtual
registers they are legal; --lower-virtual lowers an insert or an extract.)",
    .Example = {.Triple = "armv7-none-eabihf",
                .Wrong = R"(bb.0:
  liveins: $d0, $s4
  $d0 = INSERT_SUBREG $d0, killed $s4, %subreg.ssub_1)",
                .Right = R"(bb.0:
  liveins: $d0, $s4
  $s1 = COPY killed $s4, implicit $d0, implicit-def $d0)"},
    .Check = checkUnloweredSubreg};

extern constexpr Rule MalformedSubreg{
    .Name = "malformed-subreg",
    .Level = Severity::Error,
    .Repair = Grade::None,
    .Summary = "a sub-register pseudo with an impossible index or width",
    .Explanation =
        R"(The register has no such part, or the other operand is not as wide as that
part. There is no instruction to lower it to.)",
    .Example = {.Triple = "armv7-none-eabihf",
                .Wrong = R"(bb.0:
  liveins: $d16, $s4
  $d16 = INSERT_SUBREG $d16, killed $s4, %subreg.ssub_0)",
                .Right = R"(bb.0:
  liveins: $d1, $s4
  $s2 = COPY killed $s4, implicit $d1, implicit-def $d1)"},
    .Check = checkMalformedSubreg};

} // namespace mirfix
