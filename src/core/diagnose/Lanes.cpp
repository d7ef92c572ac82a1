#include "diagnose/Lanes.h"

#include "dataflow/Worklist.h"
#include "effects/Operands.h"

using namespace llvm;

namespace mirfix {
namespace {

struct LaneWriters {
  std::optional<EventIndex> Writer, Undef;
};

LaneWriters searchBack(Analyses &Facts, EventIndex From, LaneBitmask Lanes,
                       const DenseMap<EventIndex, LaneWriters> &Known) {
  const Effects &Fx = Facts.effects();
  UnitIndex Unit = Fx[From].Unit;
  LaneWriters Result;
  Worklist Work(Fx.before(From));
  while (std::optional<Point> Here = Work.pop()) {
    auto Earlier = reverse(Facts.histories().before(Unit, *Here));
    auto Stop = find_if(Earlier, [&](EventIndex Index) {
      const Event &E = Fx[Index];
      return E.isDef() ? E.Role == Event::FirstLanes ||
                             (lanesWritten(Fx, E) & Lanes).any()
                       : Known.contains(Index) && lanesOf(Fx, E) == Lanes;
    });
    if (Stop == Earlier.end()) {
      Facts.histories().forEachSource(Here->Block, Unit,
                                      [&](Point Exit) { Work.push(Exit); });
      continue;
    }
    LaneWriters Found = Known.lookup(*Stop);
    if (Fx[*Stop].isDef())
      ((lanesWritten(Fx, Fx[*Stop]) & Lanes).any() ? Found.Writer
                                                   : Found.Undef) = *Stop;
    if (Found.Writer)
      return Found;
    Result.Undef = Found.Undef ? Found.Undef : Result.Undef;
  }
  return Result;
}

} // namespace

std::vector<UnwrittenLanes> findUnwrittenLanes(Analyses &Facts) {
  const Effects &Fx = Facts.effects();
  std::set<UnitIndex> InParts;
  for (const Event &E : Fx.events())
    if (E.Role == Event::FirstLanes)
      InParts.insert(E.Unit);

  std::vector<UnwrittenLanes> Result;
  DenseMap<EventIndex, LaneWriters> Known;
  for (UnitIndex Unit : InParts) {
    for (EventIndex Read : Facts.histories().of(Unit)) {
      if (Fx[Read].Does != Event::Read)
        continue;
      LaneBitmask Lanes = lanesOf(Fx, Fx[Read]);
      LaneWriters Found = searchBack(Facts, Read, Lanes, Known);
      Known[Read] = Found;
      if (!Found.Writer && Found.Undef)
        Result.push_back(
            {Read, *Found.Undef,
             searchBack(Facts, *Found.Undef, Lanes, Known).Writer});
    }
  }
  return Result;
}

} // namespace mirfix
