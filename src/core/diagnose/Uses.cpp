#include "diagnose/Uses.h"

#include "diagnose/KeptValues.h"
#include "diagnose/Parts.h"
#include "effects/VerifierView.h"

using namespace llvm;

namespace mirfix {
namespace {

bool isExtendedResult(const Event &E) {
  return E.Does == Event::Read &&
         (E.Role == Event::LowBits || E.Role == Event::UpperBits);
}

class UseClassifier {
public:
  using Result = std::optional<BadUse>;

  UseClassifier(Analyses &Facts, VerifierView &Verifier, EventSet &WhollyLost,
                IndexRange<EventIndex> Operand)
      : Facts(Facts), Verifier(Verifier), WhollyLost(WhollyLost),
        Fx(Facts.effects()), Claims(Facts.declared()), First(Fx[Operand.Begin]),
        At(Fx.before(Operand.Begin)), All(Operand.begin(), Operand.end()),
        Reads(select(
            All, [&](EventIndex Use) { return Fx[Use].Does == Event::Read; })),
        Broken(select(Reads,
                      [&](EventIndex Use) { return Claims.isBroken(Use); })) {}

  Result classify() {
    if (lacksInternal())
      return BadUse{BadUse::NotInternal, All};
    if (Result Extension = judgeExtension())
      return Extension;
    if (!Broken.empty())
      return First.Role == Event::CalleeSaved ? judgeCalleeSaved()
                                              : judgeRead();
    return Reads.empty() ? judgeBookkeeping() : std::nullopt;
  }

private:
  static EventList select(const EventList &From,
                          function_ref<bool(EventIndex)> Wanted) {
    return to_vector<4>(make_filter_range(From, Wanted));
  }
  Contents held(EventIndex Use) {
    return Facts.definedness().at(Fx[Use].Unit, At);
  }
  bool isVirtual() const { return Fx.isVirtual(First.Unit); }

  bool verifierRejects() const {
    if (isVirtual())
      return Claims.isBroken(All.front());
    return all_of(All,
                  [&](EventIndex Use) { return Claims.isUndeclared(Use); }) &&
           !Verifier.accepts(First);
  }

  bool isWrittenInBundle() const {
    return any_of(
        All, [&](EventIndex Use) { return Fx[Use].From != Event::Outside; });
  }

  bool lacksInternal() {
    auto CanBeMarked = [&](EventIndex Use) {
      return Fx[Use].From == Event::Inside ||
             (is_contained({Event::Ambiguous, Event::Sometimes},
                           Fx[Use].From) &&
              !held(Use).exists());
    };
    return any_of(All, CanBeMarked) && verifierRejects();
  }

  Result judgeExtension() {
    if (!isExtendedResult(First))
      return std::nullopt;
    auto IsLow = [&](EventIndex Use) { return Fx[Use].Role == Event::LowBits; };
    // A result that is undefined as a whole promises nothing.
    bool LowIsPlaceholder = any_of(Reads, [&](EventIndex Use) {
      return IsLow(Use) && held(Use).Placeholder;
    });
    BadUse Found{BadUse::Unextended, {}};
    for (EventIndex Use : Reads) {
      Contents Held = held(Use);
      bool HasUpperBits = !IsLow(Use) || all_of(Reads, IsLow);
      bool IsHollow = !IsLow(Use) && !LowIsPlaceholder && Held.Placeholder;
      if (!HasUpperBits || (Held.existsOnEveryPath() && !IsHollow))
        continue;
      Found.Uses.push_back(Use);
      Found.Culprit = Held.Clobbered ? Held.Clobbered : Held.Placeholder;
    }
    return Found.Uses.empty() ? std::nullopt : Result(Found);
  }

  /// Clearing flags is right only if the value is the caller's.
  bool bringsCallersValue(const Producer &Source) const {
    if (!Source.Def || Source.BehindPredicate)
      return true;
    const InstrFacts &Def = Fx.facts(Fx[*Source.Def]);
    return Def.InEpilogue || (!Source.Killed && Def.MayRestore);
  }

  Result judgeCalleeSaved() {
    for (EventIndex Use : Broken) {
      if (Contents Held = held(Use); !Held.existsOnEveryPath())
        return BadUse{BadUse::Unrestored, Broken, Held.Clobbered};
      for (const Producer &Source : Facts.producers(Fx[Use].Unit, At))
        if (!bringsCallersValue(Source))
          return BadUse{BadUse::Unrestored, Broken, Source.Def};
    }
    return BadUse{BadUse::BrokenRead, Broken};
  }

  Result judgeRead() {
    auto Exists = [&](EventIndex Use) { return held(Use).existsOnEveryPath(); };
    bool SeesPacket = Reads.size() != All.size() && isWrittenInBundle();
    bool MayBePartial =
        Fx.units().tracksSubRegisters() || First.Role == Event::InPart;
    if (!MayBePartial || (Reads.size() == 1 && !SeesPacket))
      return BadUse{BadUse::BrokenRead, Broken, std::nullopt,
                    SeesPacket || any_of(Reads, Exists)};

    UnitList Wanted;
    for (EventIndex Use : Broken)
      Wanted.push_back(Fx[Use].Unit);
    if (SeesPacket || Broken.size() != Reads.size() ||
        !noneArrivesOnSomePath(Facts.histories(), At, Wanted, WhollyLost))
      return First.Role == Event::InPart
                 ? judgeNamedParts()
                 : BadUse{BadUse::PartialRead, Broken, std::nullopt,
                          /*InPart=*/true};
    for (EventIndex Use : Broken)
      WhollyLost.insert(Use);
    // One part is enough, so the parts that exist are the smallest repair.
    EventList Existing = select(Broken, Exists);
    return BadUse{BadUse::BrokenRead, Existing.empty() ? Broken : Existing};
  }

  /// Which parts the instruction needs is not known, so only those that hold a
  /// value are worth a word.
  Result judgeNamedParts() {
    EventList Cut = select(Broken, [&](EventIndex Use) {
      Contents Held = held(Use);
      return Held.Written && Held.existsOnEveryPath();
    });
    return Cut.empty() ? std::nullopt
                       : Result({BadUse::PartialRead, Cut, std::nullopt,
                                 /*InPart=*/true});
  }

  bool carriesValue(EventIndex Use) {
    return held(Use).exists() && Fx[Use].Role != Event::Decoration &&
           (Fx[Use].Role != Event::KeptLanes || areKeptLanesRead(Facts, Use));
  }

  Result judgeOldValue() {
    // One live part satisfies the verifier, but a later read may need another.
    EventList Needed = select(All, [&](EventIndex Use) {
      return Fx[Use].Role == Event::OldValue && Claims.isUndeclared(Use) &&
             Fx.units().tracksSubRegisters() && held(Use).holdsValue() &&
             isOldValueRead(Facts, Use) && isPartNeeded(Facts, Use);
    });
    if (!Needed.empty())
      return BadUse{BadUse::BrokenRead, Needed};
    EventList Cut = select(All, [&](EventIndex Use) {
      return Fx[Use].Role == Event::OldValue && Claims.isBroken(Use) &&
             !Claims.isUndeclared(Use) && held(Use).Written &&
             held(Use).existsOnEveryPath();
    });
    return Cut.empty() ? std::nullopt : Result({BadUse::CutOldValue, Cut});
  }

  Result judgeBookkeeping() {
    if (isWrittenInBundle())
      return std::nullopt;
    if (!verifierRejects())
      return judgeOldValue();
    EventList Old = select(All, [&](EventIndex Use) {
      return Fx[Use].Role == Event::OldValue && isOldValueRead(Facts, Use);
    });
    if (!Old.empty())
      return BadUse{BadUse::BrokenRead, Old};
    EventList Carried =
        select(All, [&](EventIndex Use) { return carriesValue(Use); });
    if (Carried.empty())
      return BadUse{BadUse::EmptyBookkeeping, All};
    // The verifier follows a virtual register across edges.
    return BadUse{isVirtual() ? BadUse::BrokenRead : BadUse::BrokenBookkeeping,
                  Carried};
  }

  Analyses &Facts;
  VerifierView &Verifier;
  EventSet &WhollyLost; ///< Uses of several units of which none arrives.
  const Effects &Fx;
  const Declared &Claims;
  const Event &First;
  Point At;
  EventList All, Reads, Broken;
};

/// The operands that need a closer look.
std::vector<IndexRange<EventIndex>> findSuspects(const Analyses &Facts) {
  const Effects &Fx = Facts.effects();
  std::vector<IndexRange<EventIndex>> Suspects;
  for (EventIndex Index : Fx.events().indices())
    if ((Facts.declared().isBroken(Index) || isExtendedResult(Fx[Index])) &&
        (Suspects.empty() || !Suspects.back().contains(Index)))
      Suspects.push_back(Fx.usesOfOperand(Index));
  stable_sort(Suspects, [&](const auto &A, const auto &B) {
    return Fx.block(Fx.blockOf(A.Begin)).Order <
           Fx.block(Fx.blockOf(B.Begin)).Order;
  });
  return Suspects;
}

} // namespace

std::vector<BadUse> findBadUses(Analyses &Facts) {
  std::vector<BadUse> Found;
  VerifierView Verifier(Facts.effects());
  EventSet WhollyLost(Facts.effects().events().size());
  for (IndexRange<EventIndex> Operand : findSuspects(Facts))
    if (std::optional<BadUse> Bad =
            UseClassifier(Facts, Verifier, WhollyLost, Operand).classify())
      Found.push_back(std::move(*Bad));
  return Found;
}

} // namespace mirfix
