#include "diagnose/Faults.h"

#include "diagnose/Parts.h"
#include "diagnose/UpperParts.h"
#include "diagnose/Uses.h"

#include <deque>

using namespace llvm;

namespace mirfix {
namespace {

void addUnits(UnitList &To, ArrayRef<UnitIndex> More) {
  for (UnitIndex Unit : More)
    if (!is_contained(To, Unit))
      To.push_back(Unit);
}

class FaultFinder {
public:
  FaultFinder(Analyses &Facts, FaultOptions Options)
      : Facts(Facts), Fx(Facts.effects()), Options(Options), Walks(Facts) {}

  std::vector<Fault> find(std::vector<BadUse> Bad) {
    Bad = withNeededParts(std::move(Bad));
    auto OfKind = [&](auto... Kinds) {
      return make_filter_range(Bad, [=](const BadUse &Each) {
        return ((Each.Kind == Kinds) || ...);
      });
    };
    auto Errors = OfKind(BadUse::NotInternal, BadUse::Unextended,
                         BadUse::Unrestored, BadUse::BrokenRead);
    for (const BadUse &Each : Errors)
      Walks.expect(Each.Uses);
    for (const BadUse &Each : OfKind(BadUse::EmptyBookkeeping))
      Walks.noteEmpty(Each.Uses);
    for (const BadUse &Each : Errors)
      explainError(Each);
    for (const BadUse &Each :
         OfKind(BadUse::BrokenBookkeeping, BadUse::EmptyBookkeeping))
      explainBookkeeping(Each);
    explainPartialReads(to_vector(OfKind(BadUse::PartialRead)));
    for (const BadUse &Each : OfKind(BadUse::CutOldValue))
      if (Options.Pedantic)
        traceWhole(Fault::OldValue, Each);
    placeNeverDefined();
    return {std::make_move_iterator(Faults.begin()),
            std::make_move_iterator(Faults.end())};
  }

private:
  Contents held(EventIndex Use) { return Facts.definedness().at(Use); }

  bool needsEveryPart(EventIndex Use) {
    return (Options.BeforePass && Options.BeforePass->alwaysHad(Fx[Use])) ||
           isPartNeeded(Facts, Use, Options.AfterPass);
  }

  /// Splits off the parts of partial reads that hold a value and need it.
  std::vector<BadUse> withNeededParts(std::vector<BadUse> All) {
    std::vector<BadUse> Result;
    for (BadUse &Each : All) {
      BadUse Needed{BadUse::BrokenRead, {}, std::nullopt, /*InPart=*/true};
      erase_if(Each.Uses, [&](EventIndex Use) {
        bool IsNeeded = Each.Kind == BadUse::PartialRead &&
                        held(Use).holdsValue() &&
                        (Options.MovesNeedAllLanes || needsEveryPart(Use));
        if (IsNeeded)
          Needed.Uses.push_back(Use);
        return IsNeeded;
      });
      for (BadUse *Part : {&Needed, &Each})
        if (!Part->Uses.empty())
          Result.push_back(std::move(*Part));
    }
    return Result;
  }

  /// Makes the fault if there is none yet, and adds the read to it.
  Fault &file(Fault *&Owner, Fault::Kind Cause, EventIndex Use) {
    if (!Owner)
      (Owner = &Faults.emplace_back())->Cause = Cause;
    assert(Owner->Cause == Cause && "a cause has one kind");
    addRead(*Owner, Use);
    return *Owner;
  }

  void addRead(Fault &Owner, EventIndex Use) {
    addUnits(Owner.Units, Fx[Use].Unit);
    if (Owner.Reads.empty() || !Fx[Owner.Reads.back()].hasSameOperand(Fx[Use]))
      Owner.Reads.push_back(Use);
    FirstOwner.try_emplace(Use, &Owner);
  }

  Fault &createWhole(Fault::Kind Cause, const BadUse &Bad) {
    Fault *New = nullptr;
    for (EventIndex Use : Bad.Uses)
      file(New, Cause, Use).Culprit = Bad.Culprit;
    assert(New && "a bad use has an event");
    return *New;
  }

  void setPath(Fault &Owner, BlockIndex From, const Trace &Walked) {
    if (!Owner.Path.empty())
      return;
    BlockIndex To = Fx.blockOf(Owner.Reads.front());
    Owner.Path.push_back(From);
    // A flag after the read in its own block reaches it around a loop.
    bool MustLeave = From == To && !Owner.Found.Flags.empty() &&
                     Owner.Found.Flags.front() > Owner.Reads.front();
    while ((From != To || std::exchange(MustLeave, false)) &&
           Walked.Toward.contains(From) && Owner.Path.size() < LongestPath)
      Owner.Path.push_back(From = Walked.Toward.lookup(From));
    if (From != To)
      Owner.Path.clear();
  }

  EventIndex useOfUnit(const BadUse &Bad, UnitIndex Unit) const {
    return *find_if(Bad.Uses,
                    [&](EventIndex Use) { return Fx[Use].Unit == Unit; });
  }

  void addFlags(const BadUse &Bad, const Trace &Walked) {
    // The last that a walk meets is a member's, and not its header's.
    SmallDenseMap<std::pair<InstrIndex, UnitIndex>, EventIndex> FirstInStep;
    for (EventIndex Flag : Walked.Found.Flags)
      FirstInStep[{Fx.headOf(Fx[Flag].Instr), Fx[Flag].Unit}] = Flag;
    for (EventIndex Flag : reverse(Walked.Found.Flags)) {
      UnitIndex Unit = Fx[Flag].Unit;
      const Event &Lead = Fx[FirstInStep[{Fx.headOf(Fx[Flag].Instr), Unit}]];
      Fault &Owner =
          file(ByFlag[{Lead.Instr, Lead.Operand}],
               Lead.Dead ? Fault::Dead : Fault::Killed, useOfUnit(Bad, Unit));
      Owner.Found.Flags.push_back(Flag);
      setPath(Owner, Fx.blockOf(Flag), Walked);
    }
  }

  void addUnlisted(const BadUse &Bad, const Trace &Walked) {
    if (Walked.Found.Unlisted.empty())
      return;
    // A value that is lost along a chain of blocks is one fault.
    Fault *Owner = nullptr;
    for (const auto &[Block, Missing] : Walked.Found.Unlisted)
      for (BlockIndex Pred : Fx.block(Block).Preds)
        if (Fault *Neighbour = ByList.lookup({Pred, Missing.front()}))
          Owner = Neighbour;

    BlockIndex Top = Walked.Found.Unlisted.begin()->first;
    for (const auto &[Block, Missing] : Walked.Found.Unlisted) {
      if (Fx.block(Block).Order < Fx.block(Top).Order)
        Top = Block;
      for (UnitIndex Unit : Missing) {
        file(Owner, Fault::Unlisted, useOfUnit(Bad, Unit))
            .Found.Unlisted[Block]
            .push_back(Unit);
        ByList[{Block, Unit}] = Owner;
      }
    }
    Owner->Producer = held(Owner->Reads.front()).Written;
    setPath(*Owner, Top, Walked);
  }

  /// The block in which the lost def was: where the listing of the unit begins.
  BlockIndex whereListingBegins(BlockIndex Block, UnitIndex Unit) {
    SmallVector<BlockIndex> Chain;
    while (!Fx.isVirtual(Unit) && Fx.isListed(Block, Unit) &&
           Block != EntryBlock && Fx.block(Block).Reachable) {
      if (auto Known = Roots.find({Block, Unit}); Known != Roots.end()) {
        Block = Known->second;
        break;
      }
      Chain.push_back(Block);
      Block = Fx.block(Block).Preds.front();
    }
    for (BlockIndex Link : Chain)
      Roots[{Link, Unit}] = Block;
    return Block;
  }

  void addGaps(const BadUse &Bad, const Trace &Walked) {
    const Breaks &Found = Walked.Found;
    if (Found.Gaps.empty() && !Found.Unfillable)
      return;
    bool HasGaps = !Found.Gaps.empty();
    BlockIndex Block = HasGaps ? Found.Gaps.begin()->first.Block : EntryBlock;
    UnitIndex Unit = HasGaps ? Found.Gaps.begin()->second.front()
                             : Fx[Bad.Uses.front()].Unit;
    Fault &Owner = file(ByLostDef[{whereListingBegins(Block, Unit), Unit}],
                        Fault::Unwritten, useOfUnit(Bad, Unit));
    for (const auto &[At, Missing] : Found.Gaps) {
      addUnits(Owner.Found.Gaps[At], Missing);
      for (UnitIndex Each : Missing)
        addRead(Owner, useOfUnit(Bad, Each));
    }
    Owner.Found.Unfillable |= Found.Unfillable;
    Owner.InPart |= Bad.InPart;
    Owner.Producer = held(Owner.Reads.front()).Written;
    setPath(Owner, Block, Walked);
  }

  void record(const BadUse &Bad, const Trace &Walked) {
    addFlags(Bad, Walked);
    addUnlisted(Bad, Walked);
    addGaps(Bad, Walked);
    for (EventIndex Earlier : Walked.Joins)
      if (Fault *Owner = FirstOwner.lookup(Earlier))
        addRead(*Owner, useOfUnit(Bad, Fx[Earlier].Unit));
  }

  /// Returns false if nothing clobbers the use.
  bool explainClobber(Fault::Kind Cause, EventIndex Use, EventIndex FirstUse) {
    std::optional<EventIndex> Clobber = held(Use).Clobbered;
    if (!Clobber)
      return false;
    // Later reads of the unit, and other units of this read, join the fault.
    UnitIndex Unit = Fx[Use].Unit;
    InstrIndex By = Fx[*Clobber].Instr;
    Fault *Sibling = ByClobber[{Cause, By, Fx[FirstUse].Unit}];
    Fault *&Known = ByClobber[{Cause, By, Unit}];
    Fault &Owner = file(Known ? Known : Known = Sibling, Cause, Use);
    Owner.NeedsEveryPart |=
        Cause == Fault::PartlyClobbered && needsEveryPart(Use);
    if (!Owner.Culprit) {
      Owner.Culprit = Clobber;
      Owner.Producer =
          Facts.definedness().at(Unit, Fx.before(*Clobber)).Written;
    }
    if (Options.FillClobbers && Cause == Fault::Clobbered) {
      Trace Walked;
      Walks.traceRead(Use, Walked);
      absorb(Owner.Found, Walked.Found);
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

  bool isNeverDefined(const Event &Use) const {
    return Use.Reg.isVirtual() && Fx.function().getRegInfo().def_empty(Use.Reg);
  }

  void explainRead(const BadUse &Bad) {
    EventIndex First = Bad.Uses.front();
    if (isNeverDefined(Fx[First])) {
      file(NeverDefined[Fx[First].Unit], Fault::Unwritten, First);
      return;
    }
    Trace Walked;
    std::optional<EventIndex> FirstClobbered;
    for (EventIndex Use : Bad.Uses) {
      if (explainClobber(Fault::Clobbered, Use, FirstClobbered.value_or(Use)))
        FirstClobbered = FirstClobbered.value_or(Use);
      else
        Walks.traceRead(Use, Walked);
    }
    record(Bad, Walked);
  }

  void explainError(const BadUse &Bad) {
    if (Bad.Kind == BadUse::BrokenRead)
      explainRead(Bad);
    else if (Bad.Kind == BadUse::NotInternal)
      createWhole(Fault::NotInternal, Bad);
    else if (Bad.Kind == BadUse::Unrestored)
      createWhole(Fault::Unrestored, Bad);
    else
      createWhole(Fault::Unextended, Bad);
  }

  /// Whether repairing a real read will repair this bookkeeping too.
  bool isCovered(EventIndex Use) {
    return Walks.wasPassed(Use) || NeverDefined.contains(Fx[Use].Unit) ||
           Walks.liesWithExpectedRead(Use);
  }

  void explainBookkeeping(const BadUse &Bad) {
    if (any_of(Bad.Uses, [&](EventIndex Use) { return isCovered(Use); }))
      return;
    if (Bad.Kind == BadUse::EmptyBookkeeping) {
      createWhole(Fault::EmptyBookkeeping, Bad);
      return;
    }
    Trace Walked;
    for (EventIndex Use : Bad.Uses)
      Walks.traceBookkeeping(Use, Walked);
    record(Bad, Walked);
  }

  /// Whether a clobber destroyed a value that nothing had read or, if every
  /// doubt counts, one that no flag had given up.
  bool lostAValue(EventIndex Use) {
    std::optional<EventIndex> Clobber = held(Use).Clobbered;
    UnitIndex Unit = Fx[Use].Unit;
    if (!Clobber)
      return false;
    if (Facts.definedness().unreadDefBefore(Unit, *Clobber))
      return true;
    return Options.Pedantic &&
           any_of(Facts.producers(Unit, Fx.before(*Clobber)),
                  [&](const Producer &Each) {
                    return !Each.Killed &&
                           (Each.Supplied ||
                            (Each.Def && Fx[*Each.Def].Does == Event::Write &&
                             !Fx[*Each.Def].Dead));
                  });
  }

  void explainPartialReads(SmallVector<BadUse> Partial) {
    auto IsOnEdge = [&](EventIndex Use) {
      return !Facts.declared().isUndeclared(Use) &&
             Fx.isListed(Fx.blockOf(Use), Fx[Use].Unit);
    };
    for (BadUse &Each : Partial) {
      EventIndex First = Each.Uses.front();
      erase_if(Each.Uses, [&](EventIndex Use) {
        if (lostAValue(Use))
          return explainClobber(Fault::PartlyClobbered, Use, First);
        return !Options.Pedantic && !IsOnEdge(Use);
      });
      Walks.expect(Each.Uses);
    }
    for (const BadUse &Each : Partial)
      if (Fault *New = traceWhole(Fault::Partial, Each))
        New->OnEdge = any_of(Each.Uses, IsOnEdge);
  }

  /// One fault for all that breaks the operand, if earlier ones left anything.
  Fault *traceWhole(Fault::Kind Cause, const BadUse &Bad) {
    Trace Walked;
    for (EventIndex Use : Bad.Uses)
      Walks.traceRead(Use, Walked);
    if (Walked.Found.empty())
      return nullptr;
    Fault &New = createWhole(Cause, Bad);
    New.Found = Walked.Found;
    return &New;
  }

  /// One def must serve every read of a virtual register that has none.
  void placeNeverDefined() {
    for (auto [Unit, Owner] : NeverDefined) {
      ArrayRef<EventIndex> Uses = Facts.histories().of(Unit);
      BlockIndex Block = Fx.blockOf(Owner->Reads.front());
      for (EventIndex Use : Uses)
        Block = Fx.commonDominator(Block, Fx.blockOf(Use));
      ArrayRef<EventIndex> Inside =
          Histories::slice(Uses, Fx.block(Block).Events);
      Owner->Found.Gaps[Inside.empty() ? Fx.bottom(Block)
                                       : Point{Block, Inside.front()}] =
          Owner->Units;
    }
  }

  Analyses &Facts;
  const Effects &Fx;
  FaultOptions Options;
  Tracer Walks;
  std::deque<Fault> Faults;
  DenseMap<EventIndex, Fault *> FirstOwner;
  DenseMap<BlockUnit, BlockIndex> Roots;

  // The faults, by their cause.
  DenseMap<std::pair<InstrIndex, unsigned>, Fault *> ByFlag;
  DenseMap<BlockUnit, Fault *> ByList, ByLostDef;
  DenseMap<UnitIndex, Fault *> NeverDefined;
  std::map<std::tuple<Fault::Kind, InstrIndex, UnitIndex>, Fault *> ByClobber;
};

} // namespace

std::vector<Fault> findFaults(Analyses &Facts, FaultOptions Options) {
  std::vector<BadUse> Bad = findBadUses(Facts);
  std::vector<Fault> Faults;
  if (!Bad.empty())
    Faults = FaultFinder(Facts, Options).find(std::move(Bad));
  append_range(Faults, findLostUpperParts(Facts));
  return Faults;
}

} // namespace mirfix
