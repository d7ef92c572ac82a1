#include "compare/Comparison.h"

using namespace llvm;

namespace mirfix {
namespace {

bool isWrite(const Snapshot &Side, const Producer &Source) {
  return Source.Def && Side.Code[*Source.Def].Does == Event::Write;
}

const Snapshot::Instr &instrOf(const Snapshot &Side, const Producer &Source) {
  return Side.Instrs[Side.Code[*Source.Def].Instr];
}

unsigned blockNumber(const Snapshot &Side, InstrIndex Instr) {
  return Side.Code.block(Side.Code.facts(Instr).Block).Number;
}

SmallVector<InstrIndex, 1>
inBlock(const Snapshot &Side, ArrayRef<InstrIndex> Instrs, unsigned Number) {
  return to_vector<1>(make_filter_range(Instrs, [&](InstrIndex Instr) {
    return blockNumber(Side, Instr) == Number;
  }));
}

bool hasSameBlocks(const EventGraph &A, const EventGraph &B) {
  return A.blocks().size() == B.blocks().size() &&
         all_of(A.blocks(), [&](BlockIndex Block) {
           return A.block(Block).Number == B.block(Block).Number &&
                  A.block(Block).Succs == B.block(Block).Succs;
         });
}

} // namespace

Comparison::Side::Side(const Snapshot &Function)
    : Function(Function), History(Function.Code) {
  for (InstrIndex Instr : Function.Instrs.indices())
    for (size_t Key : Function.Instrs[Instr].keys())
      ByKey[Key].push_back(Instr);
}

ArrayRef<InstrIndex> Comparison::Side::find(size_t Key) const {
  auto Found = ByKey.find(Key);
  return Found == ByKey.end() ? ArrayRef<InstrIndex>() : Found->second;
}

std::vector<Producer> Comparison::Side::producers(ArrayRef<InstrIndex> Readers,
                                                  UnitIndex Unit) {
  const EventGraph &G = Function.Code;
  std::vector<Producer> All;
  for (EventIndex Index : History.of(Unit))
    if (G[Index].isUse() && binary_search(Readers, G[Index].Instr))
      append_range(All, findProducers(History, Unit, G.before(Index)));
  return All;
}

/// Pairs look-alikes by their order in a block. Where the pass has copied,
/// merged or moved them, all of one side stand against all of the other.
Comparison::Match Comparison::match(InstrIndex Instr) const {
  for (size_t Key : After.Instrs[Instr].keys()) {
    ArrayRef<InstrIndex> Were = Old.find(Key), Are = New.find(Key);
    if (Were.empty())
      continue;
    unsigned Block = blockNumber(After, Instr);
    auto OldHere = inBlock(Before, Were, Block),
         NewHere = inBlock(After, Are, Block);
    if (OldHere.size() == NewHere.size() &&
        (Were.size() == 1 || hasSameBlocks(Before.Code, After.Code)))
      return {{OldHere[find(NewHere, Instr) - NewHere.begin()]}, {Instr}};
    return {SmallVector<InstrIndex, 1>(Were), SmallVector<InstrIndex, 1>(Are)};
  }
  return {};
}

std::optional<Site> Comparison::counterpart(Site Where) const {
  if (Where.Instr != Site::None) {
    Match Found = match(InstrIndex(Where.Instr));
    if (Found.Before.empty())
      return std::nullopt;
    size_t Rank =
        find(Found.After, InstrIndex(Where.Instr)) - Found.After.begin();
    return Before.Code.siteOf(
        Found.Before[std::min(Rank, Found.Before.size() - 1)]);
  }
  for (BlockIndex Block : Before.Code.blocks())
    if (Before.Code.block(Block).Number ==
        After.Code.block(BlockIndex(Where.Block)).Number)
      return Before.Code.siteOf(Block);
  return std::nullopt;
}

bool Comparison::isSame(const Producer &Was, const Producer &Is) const {
  if (!isWrite(Before, Was) || !isWrite(After, Is))
    return Was.Supplied && Is.Supplied;
  const Snapshot::Instr &A = instrOf(Before, Was), &B = instrOf(After, Is);
  // Another opcode is the same operation if it is the expanded, predicated or
  // re-encoded form.
  return A.Exact == B.Exact ||
         (A.Operands == B.Operands &&
          (A.IsPseudo || B.Predicated || A.Size != B.Size));
}

bool Comparison::Side::has(const Snapshot::Instr &Other) const {
  return !find(Other.Predicated ? Other.Operands : Other.Exact).empty();
}

/// A pseudo that was expanded, or loads that were merged, cannot be followed.
bool Comparison::mayBeRewritten(const Producer &Was, const Producer &Is) const {
  if (!isWrite(Before, Was) || !isWrite(After, Is))
    return false;
  const Snapshot::Instr &A = instrOf(Before, Was), &B = instrOf(After, Is);
  return !New.has(A) && !Old.has(B) &&
         (A.IsPseudo || A.NamesFrameObject ||
          (A.Opcode != B.Opcode && A.Loads && B.Loads));
}

Difference Comparison::describe(const Producer &Was,
                                const Producer &Now) const {
  auto Place = [](const Snapshot &Side, const Producer &Source) {
    return Source.Def ? Side.Code.siteOf(Side.Code[*Source.Def])
                      : Side.Code.siteOf(EntryBlock);
  };
  bool IsDeleted = isWrite(Before, Was) && !New.has(instrOf(Before, Was));
  return {Difference::Changed,
          {},
          {Place(Before, Was),
           !Was.Def    ? "before the pass, it came in here"
           : IsDeleted ? "before the pass, this defined it; it is gone"
                       : "before the pass, this defined it",
           /*InEarlierDump=*/true},
          {Place(After, Now), isWrite(After, Now) ? "now this defines it"
                              : Now.Supplied      ? "now it comes in here"
                              : Now.Def
                                  ? "now it has no value from here on"
                                  : "now nothing defines it, from here on"}};
}

Difference Comparison::compare(ArrayRef<Producer> Were,
                               ArrayRef<Producer> Are) const {
  std::optional<Producer> Lost, Gained;
  bool AnythingWouldDo = false;
  for (const Producer &Was : Were) {
    if (Was.BehindPredicate)
      continue;
    if (!isWrite(Before, Was) && !Was.Supplied)
      AnythingWouldDo = true;
    else if (none_of(Are, [&](const Producer &Is) { return isSame(Was, Is); }))
      Lost = Was;
  }
  for (const Producer &Is : Are) {
    // If-conversion puts the def of the other arm in the way, but not in
    // effect.
    bool IsOtherArm = isWrite(After, Is) && instrOf(After, Is).Predicated &&
                      Old.has(instrOf(After, Is));
    if (!Is.BehindPredicate && !IsOtherArm && (!AnythingWouldDo || Lost) &&
        none_of(Were, [&](const Producer &Was) { return isSame(Was, Is); }))
      Gained = Is;
  }
  if (!Lost && !Gained)
    return {};
  if (Lost && Gained && mayBeRewritten(*Lost, *Gained))
    return {Difference::Unknown};
  return describe(Lost.value_or(Were.front()), Gained.value_or(Are.front()));
}

Difference Comparison::compare(InstrIndex Reader, UnitIndex Unit) {
  Match Found = match(Reader);
  std::vector<Producer> Are = New.producers(Found.After, Unit), Were;
  if (std::optional<UnitIndex> OldUnit = Before.unitLike(After, Unit))
    Were = Old.producers(Found.Before, *OldUnit);
  if (!Found.After.empty() && Are.empty())
    return {}; // This read takes other units of the register.
  return Were.empty() ? Difference{Difference::Unknown} : compare(Were, Are);
}

Difference Comparison::compare(const Fault &Suspect) {
  Difference Result;
  for (EventIndex Read : Suspect.Reads) {
    for (UnitIndex Unit : Suspect.Units) {
      Difference Own = compare(After.Code[Read].Instr, Unit);
      Own.Read = After.Code.siteOf(After.Code[Read]);
      if (Own.Is == Difference::Changed)
        return Own;
      if (Result.Is == Difference::Same)
        Result = Own;
    }
  }
  return Result;
}

} // namespace mirfix
