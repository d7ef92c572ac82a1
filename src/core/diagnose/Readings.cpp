#include "diagnose/Readings.h"

#include "diagnose/KeptValues.h"

using namespace llvm;

namespace mirfix {
namespace {

using Reading = std::optional<Doubt>;

Reading underDeadDef(Analyses &Facts, EventIndex Dead) {
  const EventGraph &G = Facts.effects();
  const Event &Def = G[Dead];
  Point Before = G.before(Dead);
  if (!Def.Dead || G.facts(Def).InEpilogue || !Def.replacesValue() ||
      !Facts.definedness().at(Def.Unit, Before).exists())
    return std::nullopt;
  for (const Producer &Old : Facts.producers(Def.Unit, Before)) {
    bool IsValue = Old.Def ? G[*Old.Def].Does == Event::Write &&
                                 (!G[*Old.Def].Dead || Def.Conditional)
                           : Old.Supplied && !G.isOnlySaved(Def.Unit) &&
                                 !G.isPristine(Def.Unit);
    // A list that brings a value to no reader suggests that one was meant.
    bool IsAwaited = !G.isVirtual(Def.Unit) &&
                     G.isListed(Before.Block, Def.Unit) &&
                     Facts.histories().before(Def.Unit, Before).empty();
    bool IsUnread =
        Old.Def ? !G[*Old.Def].ReadInBundle &&
                      !Facts.definedness().isRead(Def.Unit, G.after(*Old.Def))
                : !Facts.definedness().isRead(Def.Unit, G.top(EntryBlock));
    // No kill has ended its life, so it may still be wanted.
    bool IsLive =
        !Old.Killed && !(Old.Def && G[*Old.Def].ReadInBundle) &&
        ((!G.isVirtual(Def.Unit) && G.isListed(Before.Block, Def.Unit)) ||
         (Old.Def && G.blockOf(*Old.Def) == Before.Block));
    if (IsValue && (IsUnread || IsAwaited || IsLive || Def.Conditional ||
                    Def.Role == Event::SideEffect ||
                    (Def.Role == Event::SecondResult && !Old.Killed)))
      return Doubt{{Old.Def ? G.siteOf(G[*Old.Def]) : G.siteOf(EntryBlock),
                    Old.Def ? "the read may have meant the value defined here, "
                              "which the dead def overwrites"
                            : "the read may have meant the value that comes in "
                              "here, which the dead def overwrites"}};
  }
  return std::nullopt;
}

Reading behindPredicate(Analyses &Facts, EventIndex Read, UnitIndex Unit) {
  const EventGraph &G = Facts.effects();
  std::optional<EventIndex> Def =
      Facts.definedness().at(Unit, G.before(Read)).Conditional;
  if (!Def ||
      none_of(Facts.producers(Unit, G.before(Read), G.facts(G[Read]).RunsIf),
              [&](const Producer &Each) {
                return Each.Def ? G[*Each.Def].Does == Event::Clobber
                                : !Each.Supplied;
              }))
    return std::nullopt;
  return Doubt{{G.siteOf(G[*Def]), "if this predicated def does not run, the "
                                   "read may get no value"}};
}

/// Not every target marks its prologue, but the save is the first to read.
bool savesCallersValue(Analyses &Facts, const Event &Use, UnitIndex Unit) {
  const EventGraph &G = Facts.effects();
  const InstrFacts &Reader = G.facts(Use);
  if (Reader.InPrologue || Reader.InEpilogue || Reader.Leaves)
    return true;
  ArrayRef<EventIndex> All = Facts.histories().of(Unit);
  const EventIndex *First = find_if(
      All, [&](EventIndex Each) { return G[Each].Does == Event::Read; });
  return (Reader.Saves || Reader.MayRestore) && First != All.end() &&
         G[*First].Instr == Use.Instr;
}

/// The entry block is to list what only the IR or the convention brings there.
Reading asArgument(const Effects &Fx, const Fault &Cause) {
  auto Entry = Cause.Found.Unlisted.find(EntryBlock);
  const Provenance::Arguments &Inferred = Fx.provenance().Inferred;
  if (Entry == Cause.Found.Unlisted.end() ||

      none_of(Inferred.Registers, [&](Register Reg) {
        return Fx.units().contains(Reg, Entry->second.front());
      }))
    return std::nullopt;
  if (!Inferred.AgainstKey)
    return Doubt{{Fx.siteOf(EntryBlock),
                  "the caller passes an argument there, but it "
                  "may be unused, and a def be lost"},
                 Doubt::NeverWritten};
  return Doubt{
      {Fx.siteOf(EntryBlock),
       "the IR passes an argument there, but the function's 'liveins:' "
       "key does not take it, so a def may have been lost"}};
}

Reading besideRead(Analyses &Facts, const Fault &Cause, EventIndex Index) {
  const EventGraph &G = Facts.effects();
  const Event &Use = G[Index];
  auto AtRead = [&](const char *Text,
                    Doubt::DoubtKind Kind = Doubt::SecondReading) {
    return Doubt{{G.siteOf(Use), Text}, Kind};
  };
  if (Cause.Cause == Fault::EmptyBookkeeping)
    return Use.Role == Event::KeptLanes && areKeptLanesRead(Facts, Index)
               ? Reading(AtRead("the other lanes are read later, so a def of "
                                "them may have been lost",
                                Doubt::NeverWritten))
               : std::nullopt;
  if (Use.From == Event::Sometimes)
    return AtRead("it gets the bundle's value only if the predicated writer "
                  "runs, and otherwise the one from before");
  if (Cause.Cause == Fault::NotInternal)
    return std::nullopt;
  if (Use.From == Event::Ambiguous)
    return AtRead("it may have meant the value that its bundle writes, and "
                  "lack 'internal'");

  for (UnitIndex Unit : Cause.Units) {
    if (Use.Does != Event::Read)
      break;
    if (Reading Other = behindPredicate(Facts, Index, Unit))
      return Other;
    if (Facts.definedness().at(Unit, G.before(Index)).OnlySaved &&
        !savesCallersValue(Facts, Use, Unit))
      return AtRead("it would compute with the caller's value, so a def may "
                    "have been lost");
  }
  return std::nullopt;
}

} // namespace

std::optional<Doubt> findOtherReading(Analyses &Facts, const Fault &Cause) {
  for (EventIndex Flag : Cause.Found.Flags)
    if (Reading Other = underDeadDef(Facts, Flag))
      return Other;
  for (EventIndex Read : Cause.Reads)
    if (Reading Other = besideRead(Facts, Cause, Read))
      return Other;
  return asArgument(Facts.effects(), Cause);
}

} // namespace mirfix
