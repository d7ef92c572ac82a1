#include "mirfix/triage/Comparison.h"

#include "mirfix/support/Format.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace mirfix {
namespace {

bool isWrite(const Effects &Fx, const Producer &Source) {
  return Source.Event && Fx[*Source.Event].Does == Event::Write;
}

bool isValue(const Effects &Fx, const Producer &Source) {
  return isWrite(Fx, Source) || Source.Supplied;
}

unsigned instrOf(const InstrIndex &Side, const Producer &Source) {
  return Side.Fx[*Source.Event].Instr;
}

/// What reaches the reads of \p Unit in these instructions.
std::vector<Producer> producersFor(InstrIndex &Side, ArrayRef<unsigned> Instrs,
                                   unsigned Unit) {
  std::vector<Producer> All;
  for (unsigned Index : Side.Facts.histories().of(Unit))
    if (Side.Fx[Index].isUse() && binary_search(Instrs, Side.Fx[Index].Instr))
      append_range(All,
                   Side.Facts.values().producers(Unit, Side.Fx.before(Index)));
  return All;
}

SmallVector<unsigned, 1> inBlock(const InstrIndex &Side,
                                 ArrayRef<unsigned> Instrs, unsigned BlockId) {
  return to_vector<1>(make_filter_range(Instrs, [&](unsigned Instr) {
    return Side.Fx.blockId(Side.Fx.siteOf(Instr).Block) == BlockId;
  }));
}

bool hasSameBlocks(const Effects &A, const Effects &B) {
  return A.blocks().size() == B.blocks().size() &&
         all_of(seq<unsigned>(A.blocks().size()), [&](unsigned Block) {
           return A.blockId(Block) == B.blockId(Block) &&
                  A.block(Block).Succs == B.block(Block).Succs;
         });
}

} // namespace

/// Pairs look-alikes by their order in a block. Where the pass has copied,
/// merged or moved them, all of one side stand against all of the other.
Comparison::Match Comparison::match(unsigned Instr) const {
  for (auto How : {InstrIndex::Exact, InstrIndex::SameOperands,
                   InstrIndex::SameRegisters}) {
    ArrayRef<unsigned> Old = Before.find(After.key(Instr, How), How);
    ArrayRef<unsigned> New = After.find(After.key(Instr, How), How);
    if (Old.empty())
      continue;
    unsigned Block = After.Fx.blockId(After.Fx.siteOf(Instr).Block);
    auto OldHere = inBlock(Before, Old, Block),
         NewHere = inBlock(After, New, Block);
    if (OldHere.size() == NewHere.size() &&
        (Old.size() == 1 || hasSameBlocks(Before.Fx, After.Fx)))
      return {{OldHere[find(NewHere, Instr) - NewHere.begin()]}, {Instr}};
    return {SmallVector<unsigned, 1>(Old), SmallVector<unsigned, 1>(New)};
  }
  return {};
}

std::optional<Site> Comparison::counterpart(Site Where) const {
  if (Where.Instr != Site::None) {
    Match Found = match(Where.Instr);
    if (Found.Before.empty())
      return std::nullopt;
    size_t Rank = find(Found.After, Where.Instr) - Found.After.begin();
    return Before.Fx.siteOf(
        Found.Before[std::min(Rank, Found.Before.size() - 1)]);
  }
  for (unsigned Block : seq<unsigned>(Before.Fx.blocks().size()))
    if (Before.Fx.blockId(Block) == After.Fx.blockId(Where.Block))
      return Site{Block};
  return std::nullopt;
}

std::optional<unsigned> Comparison::earlierUnit(unsigned Unit) const {
  const Units &Old = Before.Fx.units(), &New = After.Fx.units();
  if (!New.isVirtual(Unit))
    return Unit;
  std::string Name = New.names(New.cover(Unit));
  for (unsigned Other : seq(Old.numPhysical(), Old.size()))
    if (Old.name(Register::index2VirtReg(Other - Old.numPhysical())) == Name)
      return Other;
  return std::nullopt;
}

bool Comparison::isSame(const Producer &Old, const Producer &New) const {
  if (!isWrite(Before.Fx, Old) || !isWrite(After.Fx, New))
    return Old.Supplied && New.Supplied;
  unsigned A = instrOf(Before, Old), B = instrOf(After, New);
  const MachineInstr &Was = Before.Fx.instr(A), &Is = After.Fx.instr(B);
  if (Before.key(A, InstrIndex::Exact) == After.key(B, InstrIndex::Exact))
    return true;
  // Another opcode is the same operation if it is the expanded, predicated or
  // re-encoded form.
  return Before.key(A, InstrIndex::SameOperands) ==
             After.key(B, InstrIndex::SameOperands) &&
         (Was.isPseudo(MachineInstr::IgnoreBundle) || isPredicated(Is) ||
          Was.getDesc().getSize() != Is.getDesc().getSize());
}

bool Comparison::existsIn(const InstrIndex &There, const InstrIndex &Here,
                          const Producer &Source) const {
  auto How = isPredicated(Here.Fx.instr(instrOf(Here, Source)))
                 ? InstrIndex::SameOperands
                 : InstrIndex::Exact;
  return !There.find(Here.key(instrOf(Here, Source), How), How).empty();
}

/// A pseudo that was expanded, or loads that were merged, cannot be followed.
bool Comparison::mayBeRewritten(const Producer &Old,
                                const Producer &New) const {
  if (!isWrite(Before.Fx, Old) || !isWrite(After.Fx, New) ||
      existsIn(After, Before, Old) || existsIn(Before, After, New))
    return false;
  const MachineInstr &Was = Before.Fx.instr(instrOf(Before, Old));
  const MachineInstr &Is = After.Fx.instr(instrOf(After, New));
  return Was.isPseudo(MachineInstr::IgnoreBundle) ||
         any_of(Was.operands(), std::mem_fn(&MachineOperand::isFI)) ||
         (Was.getOpcode() != Is.getOpcode() && Was.mayLoad() && Is.mayLoad());
}

Comparison::Difference Comparison::compare(ArrayRef<Producer> Old,
                                           ArrayRef<Producer> New) const {
  Difference Result;
  bool AnythingWouldDo = false;
  for (const Producer &Was : Old) {
    if (Was.BehindPredicate)
      continue;
    if (!isValue(Before.Fx, Was))
      AnythingWouldDo = true;
    else if (none_of(New, [&](const Producer &Is) { return isSame(Was, Is); }))
      Result.Was = Was;
  }
  for (const Producer &Is : New) {
    // If-conversion puts the def of the other arm in the way, but not in
    // effect.
    bool IsOtherArm = isWrite(After.Fx, Is) &&
                      isPredicated(After.Fx.instr(instrOf(After, Is))) &&
                      existsIn(Before, After, Is);
    if (!Is.BehindPredicate && !IsOtherArm &&
        (!AnythingWouldDo || Result.Was) &&
        none_of(Old, [&](const Producer &Was) { return isSame(Was, Is); }))
      Result.Now = Is;
  }
  if (!Result.Was && !Result.Now)
    return Result;
  Result.Is =
      Result.Was && Result.Now && mayBeRewritten(*Result.Was, *Result.Now)
          ? Difference::Unknown
          : Difference::Changed;
  Result.Was = Result.Was.value_or(Old.front());
  Result.Now = Result.Now.value_or(New.front());
  return Result;
}

Comparison::Difference Comparison::compare(Site Read, unsigned Unit) {
  Match Found = match(Read.Instr);
  std::optional<unsigned> OldUnit = earlierUnit(Unit);
  std::vector<Producer> New = producersFor(After, Found.After, Unit);
  std::vector<Producer> Old;
  if (OldUnit)
    Old = producersFor(Before, Found.Before, *OldUnit);
  if (!Found.After.empty() && New.empty())
    return {}; // This read takes other units of the register.
  if (Old.empty())
    return {Difference::Unknown, {}, {}};
  return compare(Old, New);
}

void Comparison::markChanged(Finding &Found, Site Read,
                             const Difference &Change) const {
  auto Place = [](const InstrIndex &Side, const Producer &Source) {
    return Source.Event ? Side.Fx.siteOf(Side.Fx[*Source.Event]) : Site{0};
  };
  const Producer &Was = *Change.Was, &Now = *Change.Now;
  bool IsDeleted = isWrite(Before.Fx, Was) && !existsIn(After, Before, Was);
  Found.Notes = {{Place(Before, Was),
                  !Was.Event  ? "before the pass, it came in here"
                  : IsDeleted ? "before the pass, this defined it; it is gone"
                              : "before the pass, this defined it",
                  /*InEarlierDump=*/true},
                 {Place(After, Now),
                  isWrite(After.Fx, Now) ? "now this defines it"
                  : Now.Supplied         ? "now it comes in here"
                  : Now.Event ? "now it has no value from here on"
                              : "now nothing defines it, from here on"}};
  if (Found.Where != Read && Found.Where != Found.Notes.back().Where)
    Found.Notes.push_back({Found.Where, "it shows as " + Found.Rule + " here"});
  Found.Rule = "changed-producer";
  Found.Where = Read;
  Found.Message = formatted("this read of {} gets another value than before "
                            "the pass: a likely miscompile",
                            Found.Register);
  Found.Fix = {
      Grade::None, "the pass changed the program, not just a flag", {}};
}

void Comparison::judge(Finding &Found) {
  if (Found.Reads.empty() || Found.Level != Severity::Error ||
      Found.Rule == "missing-internal")
    return;
  std::optional<Site> Untold;
  for (Site Read : Found.Reads) {
    for (unsigned Unit : Found.Units) {
      Difference Change = compare(Read, Unit);
      if (Change.Is == Difference::Changed)
        return markChanged(Found, Read, Change);
      if (Change.Is == Difference::Unknown && !Untold)
        Untold = Read;
    }
  }
  if (Untold)
    Found.Notes.push_back({*Untold,
                           "whether this read got another value before "
                           "the pass cannot be told: it or its def has "
                           "no match there"});
  else if (std::optional<Site> Read = counterpart(Found.Reads.front()))
    Found.Notes.push_back(
        {*Read,
         Found.Fix.Trust == Grade::None
             ? "before the pass, the read here had no other value"
             : "before the pass, the read here got the same value, so the "
               "fault "
               "is bookkeeping",
         /*InEarlierDump=*/true});
}

} // namespace mirfix
