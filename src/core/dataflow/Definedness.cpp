#include "dataflow/Definedness.h"

#include "dataflow/Worklist.h"

using namespace llvm;

namespace mirfix {

bool Contents::merge(const Contents &Other) {
  bool Changed = false;
  auto Take = [&](auto &Ours, const auto &Theirs) {
    if (!Ours && Theirs) {
      Ours = Theirs;
      Changed = true;
    }
  };
  Take(Written, Other.Written);
  Take(Placeholder, Other.Placeholder);
  Take(Clobbered, Other.Clobbered);
  Take(Conditional, Other.Conditional);
  Take(Incoming, Other.Incoming);
  Take(OnlySaved, Other.OnlySaved);
  Take(Unwritten, Other.Unwritten);
  return Changed;
}

Definedness::Flow &Definedness::flow(UnitIndex Unit) {
  auto [Known, IsNew] = Flows.try_emplace(Unit);
  if (!IsNew)
    return Known->second;
  for (EventIndex Index : History.of(Unit)) {
    const Event &E = Fx[Index];
    if (E.changesValue())
      Known->second.Changes.push_back(Index);
    else if (E.Does == Event::Kill && Fx.isOnlySaved(Unit) && Fx.facts(E).Saves)
      Known->second.Saves.push_back(Index);
  }
  return Known->second;
}

std::optional<EventIndex> Definedness::unreadDefBefore(UnitIndex Unit,
                                                       EventIndex Clobber) {
  Worklist Work(Fx.before(Clobber));
  while (std::optional<Point> Here = Work.pop()) {
    ArrayRef<EventIndex> Earlier = History.before(Unit, *Here);
    if (Earlier.empty() && Fx.isListed(Here->Block, Unit))
      History.forEachSource(Here->Block, Unit,
                            [&](Point Exit) { Work.push(Exit); });
    else if (!Earlier.empty() && Fx[Earlier.back()].Does == Event::Write &&
             !Fx[Earlier.back()].Dead && !Fx[Earlier.back()].ReadInBundle &&
             !isRead(Unit, Fx.after(Earlier.back())))
      return Earlier.back();
  }
  return std::nullopt;
}

bool Definedness::isRead(UnitIndex Unit, Point From) {
  Worklist Work(From);
  while (std::optional<Point> Here = Work.pop()) {
    ArrayRef<EventIndex> Later = History.after(Unit, *Here);
    const EventIndex *Next = find_if(Later, [&](EventIndex Index) {
      return Fx[Index].isUse() || Fx[Index].changesValue();
    });
    if (Next != Later.end() && Fx[*Next].isUse())
      return true;
    if (Next == Later.end())
      for (BlockIndex Succ : Fx.block(Here->Block).Succs)
        Work.push(Fx.top(Succ));
  }
  return false;
}

bool Definedness::isPrologueScratch(EventIndex Def, Point At) {
  return Fx.facts(Fx[Def]).InPrologue &&
         any_of(Histories::slice(History.of(Fx[Def].Unit), {Def, At.Position}),
                [&](EventIndex Index) {
                  return Fx[Index].Does == Event::Kill &&
                         Fx.facts(Fx[Index]).InPrologue;
                });
}

/// Whether a dead def is a side effect, and not a result with a wrong flag.
bool Definedness::destroys(EventIndex DeadDef) {
  const Event &E = Fx[DeadDef];
  Flow &UnitFlow = flow(E.Unit);
  auto [Known, IsNew] = UnitFlow.Destroys.try_emplace(DeadDef);
  if (IsNew)
    Known->second = E.Role == Event::Scratch || Fx.facts(E).InPrologue ||
                    (UnitFlow.Changes.size() > 1 && !E.Conditional &&
                     unreadDefBefore(E.Unit, DeadDef));
  return Known->second;
}

Contents Definedness::transfer(UnitIndex Unit, Point At) {
  Flow &UnitFlow = flow(Unit);
  ArrayRef<EventIndex> Changes = upTo(UnitFlow.Changes, At);
  if (Changes.empty()) {
    Contents Result = UnitFlow.AtTop.lookup(At.Block);
    // Once it is stored away, the caller's value is none of the function's.
    if (Result.OnlySaved && !upTo(UnitFlow.Saves, At).empty()) {
      Result.OnlySaved = false;
      Result.Unwritten = true;
    }
    return Result;
  }
  EventIndex Last = Changes.back();
  if (Fx[Last].Does == Event::Placeholder)
    return {.Placeholder = Last};
  if (Fx[Last].Does == Event::Clobber || (Fx[Last].Dead && destroys(Last)) ||
      isPrologueScratch(Last, At))
    return {.Clobbered = Last};
  return {.Written = Last,
          .Conditional =
              Fx[Last].Conditional ? std::optional(Last) : std::nullopt};
}

void Definedness::solve(UnitIndex Unit, BlockIndex Start) {
  Flow &UnitFlow = flow(Unit);
  if (UnitFlow.AtTop.contains(Start))
    return;

  // Backward to the defs, or to blocks that an earlier question has solved.
  Worklist Region(Start);
  DenseMap<BlockIndex, SmallVector<BlockIndex, 2>> Feeds;
  while (std::optional<BlockIndex> Block = Region.pop()) {
    Contents &Top = UnitFlow.AtTop[*Block];
    if (!Fx.isSupplied(*Block, Unit))
      Top.Unwritten = *Block == EntryBlock || !Fx.block(*Block).Reachable;
    else if (*Block == EntryBlock && Fx.isOnlySaved(Unit))
      Top.OnlySaved = true;
    else
      Top.Incoming = true;
    History.forEachSource(*Block, Unit, [&](Point Exit) {
      Feeds[Exit.Block].push_back(*Block);
      if (upTo(UnitFlow.Changes, Exit).empty() &&
          !UnitFlow.AtTop.contains(Exit.Block))
        Region.push(Exit.Block);
    });
  }

  BlockQueue Queue(Fx, BlockQueue::Forward, Region.seen());
  while (std::optional<BlockIndex> Block = Queue.pop()) {
    bool Changed = false;
    History.forEachSource(*Block, Unit, [&](Point Exit) {
      Contents Arriving = transfer(Unit, Exit);
      Changed |= UnitFlow.AtTop[*Block].merge(Arriving);
    });
    if (Changed)
      for (BlockIndex Fed : Feeds[*Block])
        Queue.push(Fed);
  }
}

Contents Definedness::at(UnitIndex Unit, Point At) {
  ArrayRef<EventIndex> Changes = flow(Unit).Changes;
  // Virtual registers are many, and nearly all have one def at most.
  if (Fx.isVirtual(Unit) && Changes.empty())
    return {.Unwritten = true};
  if (Fx.isVirtual(Unit) && Changes.size() == 1 &&
      Fx.properlyDominates(Fx.blockOf(Changes[0]), At.Block))
    return transfer(Unit, Fx.bottom(Fx.blockOf(Changes[0])));
  if (upTo(Changes, At).empty())
    solve(Unit, At.Block);
  return transfer(Unit, At);
}

} // namespace mirfix
