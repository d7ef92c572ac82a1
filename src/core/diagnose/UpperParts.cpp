#include "diagnose/UpperParts.h"

#include "dataflow/Worklist.h"

using namespace llvm;

namespace mirfix {
namespace {

struct State {
  std::optional<EventIndex> Whole;                      ///< A def.
  std::optional<std::pair<EventIndex, EventIndex>> Cut; ///< A def, and a call.

  bool merge(const State &Other) {
    bool Grows = (!Whole && Other.Whole) || (!Cut && Other.Cut);
    *this = {Whole ? Whole : Other.Whole, Cut ? Cut : Other.Cut};
    return Grows;
  }
};

void follow(Analyses &Facts, Register Reg, ArrayRef<EventIndex> Calls,
            std::vector<Fault> &Faults) {
  const Effects &Fx = Facts.effects();
  UnitIndex Unit = Fx.units().of(Reg).front();
  std::vector<EventIndex> Events(Calls);
  append_range(Events, Facts.histories().of(Unit));
  sort(Events);

  std::map<EventIndex, std::pair<EventIndex, EventIndex>> Suffering;
  IndexedVector<BlockIndex, State> AtTop(Fx.blocks().size());
  BlockQueue Queue(Fx, BlockQueue::Forward, Fx.blocks());
  while (std::optional<BlockIndex> Block = Queue.pop()) {
    State Now = AtTop[*Block];
    for (EventIndex Index : Histories::slice(Events, Fx.block(*Block).Events)) {
      const Event &E = Fx[Index];
      if (E.Does == Event::Read && E.Reg == Reg && Now.Cut)
        Suffering.emplace(Index, *Now.Cut);
      else if (E.Does == Event::Write && E.Reg == Reg)
        Now = {Index, {}};
      else if (E.isDef() ||
               (E.Does == Event::Clobber && !binary_search(Calls, Index)))
        Now = {};
      else if (E.Does == Event::Clobber && Now.Whole)
        Now = {{}, std::pair(*Now.Whole, Index)};
    }
    for (BlockIndex Succ : Fx.block(*Block).Succs)
      if (Fx.hasPhysicalEdge(*Block, Succ) && AtTop[Succ].merge(Now))
        Queue.push(Succ);
  }

  std::map<EventIndex, Fault> ByCall;
  for (auto [Read, Cut] : Suffering) {
    Fault &OfCall = ByCall[Cut.second];
    OfCall.Cause = Fx.units().tracksSubRegisters() ? Fault::PartlyClobbered
                                                   : Fault::Clobbered;
    OfCall.Units = Fx.units().of(Reg);
    OfCall.Reads.push_back(Read);
    OfCall.Found.Unfillable = true;
    std::tie(OfCall.Producer, OfCall.Culprit) = Cut;
  }
  append_range(Faults, make_second_range(ByCall));
}

} // namespace

std::vector<Fault> findLostUpperParts(Analyses &Facts) {
  const Effects &Fx = Facts.effects();
  std::map<const uint32_t *, std::vector<EventIndex>> CallsByMask;
  BitVector IsRead(Fx.units().registerInfo().getNumRegs());
  for (EventIndex Index : Fx.events().indices()) {
    if (Fx[Index].Does == Event::Clobber)
      CallsByMask[Fx.maskOf(Fx[Index])].push_back(Index);
    else if (Fx[Index].Does == Event::Read && Fx[Index].Reg.isPhysical())
      IsRead.set(Fx[Index].Reg.id());
  }
  std::vector<Fault> Faults;
  for (unsigned Reg : IsRead.set_bits()) {
    std::vector<EventIndex> Calls;
    for (const auto &[Mask, WithMask] : CallsByMask)
      if (Fx.units().keepsOnlyLowerPart(Mask, Reg))
        append_range(Calls, WithMask);
    sort(Calls);
    if (!Calls.empty())
      follow(Facts, Reg, Calls, Faults);
  }
  return Faults;
}

} // namespace mirfix
