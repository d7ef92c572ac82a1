// Real reads are traced first, so that a cause goes to the read that needs it.
// Bookkeeping and partial reads then add only what is left.

#include "mirfix/analysis/Faults.h"

#include "mirfix/analysis/Tracer.h"
#include "mirfix/analysis/Uses.h"

using namespace llvm;

namespace mirfix {
namespace {

constexpr size_t LongestPath = 64;

void addUnits(UnitList &To, ArrayRef<unsigned> More) {
  for (unsigned Unit : More)
    if (!is_contained(To, Unit))
      To.push_back(Unit);
}

class FaultFinder {
public:
  FaultFinder(Liveness &Facts, FaultOptions Options)
      : Facts(Facts), Fx(Facts.effects()), Options(Options), Walks(Facts) {}

  std::vector<Fault> find(std::vector<Verdict> Verdicts) {
    auto OfKind = [&](Verdict::Kind First, Verdict::Kind Last) {
      return make_filter_range(Verdicts, [=](const Verdict &Each) {
        return First <= Each.Is && Each.Is <= Last;
      });
    };

    for (const Verdict &Each : OfKind(Verdict::NotInternal, Verdict::Read))
      Walks.expect(Each.Uses);
    for (const Verdict &Each :
         OfKind(Verdict::EmptyMention, Verdict::EmptyMention))
      Walks.noteEmpty(Each.Uses);
    for (const Verdict &Each : OfKind(Verdict::NotInternal, Verdict::Read))
      explainError(Each);
    for (const Verdict &Each : OfKind(Verdict::Mention, Verdict::EmptyMention))
      explainMention(Each);
    explainPartialReads(to_vector(make_pointer_range(
        OfKind(Verdict::PartialRead, Verdict::PartialRead))));
    for (const Verdict &Each : OfKind(Verdict::OldValue, Verdict::OldValue))
      if (Options.Pedantic)
        traceWhole(Fault::OldValue, Each);
    placeNeverDefined();
    return std::move(Faults);
  }

private:
  using Key = std::tuple<Fault::Kind, unsigned, unsigned>;

  Value valueOf(unsigned Use) {
    return Facts.values().at(Fx[Use].Unit, Fx.before(Use));
  }

  void addRead(unsigned Index, unsigned Use) {
    Fault &Owner = Faults[Index];
    addUnits(Owner.Units, Fx[Use].Unit);
    if (Owner.Reads.empty() || !Fx[Owner.Reads.back()].hasSameOperand(Fx[Use]))
      Owner.Reads.push_back(Use);
    Owners.try_emplace(Use, Index);
  }

  unsigned create(Fault::Kind Cause, unsigned Use) {
    Fault &New = Faults.emplace_back();
    New.Cause = Cause;
    addRead(Faults.size() - 1, Use);
    return Faults.size() - 1;
  }

  Fault &findOrCreate(Key Identity, unsigned Use) {
    auto [Known, IsNew] = ByKey.try_emplace(Identity, Faults.size());
    if (IsNew)
      create(std::get<0>(Identity), Use);
    addRead(Known->second, Use);
    return Faults[Known->second];
  }

  Fault &createWhole(Fault::Kind Cause, const Verdict &Judged) {
    unsigned Index = create(Cause, Judged.Uses.front());
    for (unsigned Use : Judged.Uses)
      addRead(Index, Use);
    Faults[Index].Culprit = Judged.Culprit;
    return Faults[Index];
  }

  void setPath(Fault &Owner, unsigned From, const Trace &Walked) {
    if (!Owner.Path.empty())
      return;
    unsigned To = Fx.before(Owner.Reads.front()).Block;
    Owner.Path.push_back(From);
    // A flag after the read in its own block reaches it around a loop.
    bool MustLeave = From == To && !Owner.Mend.Flags.empty() &&
                     Owner.Mend.Flags.front() > Owner.Reads.front();
    while ((From != To || std::exchange(MustLeave, false)) &&
           Walked.Toward.contains(From) && Owner.Path.size() < LongestPath)
      Owner.Path.push_back(From = Walked.Toward.lookup(From));
    if (From != To)
      Owner.Path.clear();
  }

  unsigned useOfUnit(const Verdict &Judged, unsigned Unit) const {
    return *find_if(Judged.Uses,
                    [&](unsigned Use) { return Fx[Use].Unit == Unit; });
  }

  void addFlags(const Verdict &Judged, const Trace &Walked) {
    // The last that a walk meets is a member's, and not its header's.
    SmallDenseMap<std::pair<unsigned, unsigned>, unsigned> FirstInStep;
    for (unsigned Flag : Walked.Found.Flags)
      FirstInStep[{Fx.stepOf(Fx[Flag].Instr), Fx[Flag].Unit}] = Flag;
    for (unsigned Flag : reverse(Walked.Found.Flags)) {
      unsigned Unit = Fx[Flag].Unit;
      const Event &Lead = Fx[FirstInStep[{Fx.stepOf(Fx[Flag].Instr), Unit}]];
      Fault &Owner = findOrCreate(
          {Lead.Dead ? Fault::Dead : Fault::Killed, Lead.Instr, Lead.Operand},
          useOfUnit(Judged, Unit));
      Owner.Mend.Flags.push_back(Flag);
      setPath(Owner, Fx.before(Flag).Block, Walked);
    }
  }

  void addUnlisted(const Verdict &Judged, const Trace &Walked) {
    if (Walked.Found.Unlisted.empty())
      return;
    // A value that is lost along a chain of blocks is one fault.
    std::optional<unsigned> Index;
    auto Borders = [&](unsigned Block, unsigned Unit) {
      if (auto Known = UnlistedOwners.find({Block, Unit});
          Known != UnlistedOwners.end())
        Index = Known->second;
    };
    for (const auto &[Block, Missing] : Walked.Found.Unlisted)
      for (unsigned Pred : Fx.block(Block).Preds)
        Borders(Pred, Missing.front());

    unsigned Top = Walked.Found.Unlisted.begin()->first;
    for (const auto &[Block, Missing] : Walked.Found.Unlisted) {
      if (Fx.block(Block).Order < Fx.block(Top).Order)
        Top = Block;
      for (unsigned Unit : Missing) {
        unsigned Use = useOfUnit(Judged, Unit);
        if (!Index)
          Index = create(Fault::Unlisted, Use);
        addRead(*Index, Use);
        Faults[*Index].Mend.Unlisted[Block].push_back(Unit);
        UnlistedOwners[{Block, Unit}] = *Index;
      }
    }
    Fault &Owner = Faults[*Index];
    Owner.Producer = valueOf(Owner.Reads.front()).Written;
    setPath(Owner, Top, Walked);
  }

  /// The block in which the lost def was: where the listing of the unit begins.
  unsigned whereListingBegins(unsigned Block, unsigned Unit) {
    SmallVector<unsigned> Chain;
    while (!Fx.units().isVirtual(Unit) && Fx.isListed(Block, Unit) &&
           Block != 0 && Fx.block(Block).Reachable) {
      if (auto Known = Roots.find({Block, Unit}); Known != Roots.end()) {
        Block = Known->second;
        break;
      }
      Chain.push_back(Block);
      Block = Fx.block(Block).Preds.front();
    }
    for (unsigned Link : Chain)
      Roots[{Link, Unit}] = Block;
    return Block;
  }

  void addGaps(const Verdict &Judged, const Trace &Walked) {
    const Breaks &Found = Walked.Found;
    if (Found.Gaps.empty() && !Found.Unfillable)
      return;
    bool HasGaps = !Found.Gaps.empty();
    unsigned Block = HasGaps ? Found.Gaps.begin()->first.Block : 0;
    unsigned Unit = HasGaps ? Found.Gaps.begin()->second.front()
                            : Fx[Judged.Uses.front()].Unit;
    Key Identity{Fault::Unwritten, whereListingBegins(Block, Unit), Unit};
    Fault &Owner = findOrCreate(Identity, useOfUnit(Judged, Unit));
    for (const auto &[At, Missing] : Found.Gaps) {
      addUnits(Owner.Mend.Gaps[At], Missing);
      for (unsigned Each : Missing)
        addRead(ByKey[Identity], useOfUnit(Judged, Each));
    }
    Owner.Mend.Unfillable |= Found.Unfillable;
    Owner.InPart |= Judged.InPart;
    Owner.Producer = valueOf(Owner.Reads.front()).Written;
    setPath(Owner, Block, Walked);
  }

  void record(const Verdict &Judged, const Trace &Walked) {
    addFlags(Judged, Walked);
    addUnlisted(Judged, Walked);
    addGaps(Judged, Walked);
    for (unsigned Earlier : Walked.Joins)
      if (auto Known = Owners.find(Earlier); Known != Owners.end())
        addRead(Known->second, useOfUnit(Judged, Fx[Earlier].Unit));
  }

  /// Returns false if nothing clobbers the use.
  bool explainClobber(Fault::Kind Cause, unsigned Use, unsigned FirstUse) {
    std::optional<unsigned> Clobber = valueOf(Use).Clobbered;
    if (!Clobber)
      return false;
    // Later reads of the unit, and other units of this read, join the fault.
    unsigned Unit = Fx[Use].Unit, Step = Fx[*Clobber].Instr;
    auto Sibling = ByKey.find({Cause, Step, Fx[FirstUse].Unit});
    if (Sibling != ByKey.end())
      ByKey.try_emplace({Cause, Step, Unit}, Sibling->second);
    Fault &Owner = findOrCreate({Cause, Step, Unit}, Use);
    if (!Owner.Culprit) {
      Owner.Culprit = Clobber;
      Owner.Producer = Facts.values().at(Unit, Fx.before(*Clobber)).Written;
    }
    if (Options.FillClobbers && Cause == Fault::Clobbered) {
      Trace Walked;
      Walks.traceRead(Use, Walked);
      absorb(Owner.Mend, Walked.Found);
    }
    return true;
  }

  static void absorb(Breaks &Into, const Breaks &More) {
    append_range(Into.Flags, More.Flags);
    for (const auto &[Block, Missing] : More.Unlisted)
      addUnits(Into.Unlisted[Block], Missing);
    for (const auto &[At, Missing] : More.Gaps)
      addUnits(Into.Gaps[At], Missing);
    Into.Unfillable |= More.Unfillable;
  }

  bool isNeverDefined(unsigned Unit) const {
    return Fx.units().isVirtual(Unit) &&
           Fx.function().getRegInfo().def_empty(Fx.units().cover(Unit)[0]);
  }

  void explainRead(const Verdict &Judged) {
    unsigned First = Judged.Uses.front();
    if (isNeverDefined(Fx[First].Unit)) {
      findOrCreate({Fault::Unwritten, Site::None, Fx[First].Unit}, First);
      return;
    }
    Trace Walked;
    std::optional<unsigned> FirstClobbered;
    for (unsigned Use : Judged.Uses) {
      if (explainClobber(Fault::Clobbered, Use, FirstClobbered.value_or(Use)))
        FirstClobbered = FirstClobbered.value_or(Use);
      else
        Walks.traceRead(Use, Walked);
    }
    record(Judged, Walked);
  }

  void explainError(const Verdict &Judged) {
    if (Judged.Is == Verdict::Read)
      explainRead(Judged);
    else if (Judged.Is == Verdict::NotInternal)
      createWhole(Fault::NotInternal, Judged);
    else if (Judged.Is == Verdict::Unrestored)
      createWhole(Fault::Unrestored, Judged);
    else
      createWhole(Fault::Unextended, Judged);
  }

  /// Whether mending a real read will mend this bookkeeping too.
  bool isCovered(unsigned Use) {
    if (Walks.wasPassed(Use) ||
        (isNeverDefined(Fx[Use].Unit) &&
         ByKey.contains({Fault::Unwritten, Site::None, Fx[Use].Unit})))
      return true;
    return Walks.liesWithExpectedRead(Use);
  }

  void explainMention(const Verdict &Judged) {
    if (any_of(Judged.Uses, [&](unsigned Use) { return isCovered(Use); }))
      return;
    if (Judged.Is == Verdict::EmptyMention) {
      createWhole(Fault::EmptyMention, Judged);
      return;
    }
    Trace Walked;
    for (unsigned Use : Judged.Uses)
      Walks.traceMention(Use, Walked);
    record(Judged, Walked);
  }

  /// Whether a clobber destroyed a value that nothing had read or, if every
  /// doubt counts, one that no flag had given up.
  bool lostAValue(unsigned Use) {
    std::optional<unsigned> Clobber = valueOf(Use).Clobbered;
    unsigned Unit = Fx[Use].Unit;
    if (!Clobber)
      return false;
    if (Facts.values().unreadDefBefore(Unit, *Clobber))
      return true;
    return Options.Pedantic &&
           any_of(Facts.values().producers(Unit, Fx.before(*Clobber)),
                  [&](const Producer &Each) {
                    return !Each.Killed &&
                           (Each.Supplied ||
                            (Each.Event &&
                             Fx[*Each.Event].Does == Event::Write &&
                             !Fx[*Each.Event].Dead));
                  });
  }

  void explainPartialReads(ArrayRef<Verdict *> Partial) {
    auto IsOnEdge = [&](unsigned Use) {
      return !Facts.declared().isUndeclared(Use) &&
             Fx.isListed(Fx.before(Use).Block, Fx[Use].Unit);
    };
    for (Verdict *Each : Partial) {
      unsigned First = Each->Uses.front();
      erase_if(Each->Uses, [&](unsigned Use) {
        if (lostAValue(Use))
          return explainClobber(Fault::PartlyClobbered, Use, First);
        return !Options.Pedantic && !IsOnEdge(Use);
      });
      Walks.expect(Each->Uses);
    }
    for (const Verdict *Each : Partial)
      if (Fault *New = traceWhole(Fault::Partial, *Each))
        New->OnEdge = any_of(Each->Uses, IsOnEdge);
  }

  /// One fault for all that breaks the operand, if earlier ones left anything.
  Fault *traceWhole(Fault::Kind Cause, const Verdict &Judged) {
    Trace Walked;
    for (unsigned Use : Judged.Uses)
      Walks.traceRead(Use, Walked);
    const Breaks &Found = Walked.Found;
    if (Found.Flags.empty() && Found.Unlisted.empty() && Found.Gaps.empty())
      return nullptr;
    Fault &New = createWhole(Cause, Judged);
    New.Mend = Found;
    return &New;
  }

  /// One def must serve every read of a virtual register that has none.
  void placeNeverDefined() {
    for (Fault &Each : Faults) {
      if (Each.Cause != Fault::Unwritten || !isNeverDefined(Each.Units[0]))
        continue;
      ArrayRef<unsigned> Uses = Facts.histories().of(Each.Units[0]);
      unsigned Block = Fx.before(Each.Reads.front()).Block;
      for (unsigned Use : Uses)
        Block = Fx.commonDominator(Block, Fx.before(Use).Block);
      ArrayRef<unsigned> Inside =
          Histories::slice(Uses, Fx.block(Block).Begin, Fx.block(Block).End);
      Each.Mend.Gaps[{Block, Inside.empty() ? Fx.block(Block).End
                                            : Inside.front()}] = Each.Units;
    }
  }

  Liveness &Facts;
  const Effects &Fx;
  FaultOptions Options;
  Tracer Walks;
  std::vector<Fault> Faults;
  std::map<Key, unsigned> ByKey;
  DenseMap<unsigned, unsigned> Owners; ///< A use's first fault.
  DenseMap<std::pair<unsigned, unsigned>, unsigned> UnlistedOwners, Roots;
};

} // namespace

std::vector<Fault> findFaults(Liveness &Facts, FaultOptions Options) {
  std::vector<Verdict> Verdicts = judgeUses(Facts);
  if (Verdicts.empty())
    return {};
  return FaultFinder(Facts, Options).find(std::move(Verdicts));
}

} // namespace mirfix
