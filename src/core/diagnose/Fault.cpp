#include "diagnose/Fault.h"

using namespace llvm;

namespace mirfix {

void Fault::print(raw_ostream &Out, const EventGraph &G) const {
  auto Show = [&](StringRef Title, ArrayRef<EventIndex> Events) {
    for (EventIndex Index : Events)
      G[Index].print(Out << Title << ": ");
  };
  Show("suffers", Reads);
  Show("flag", Found.Flags);
  if (Culprit)
    Show("culprit", *Culprit);
  for (BlockIndex Block : make_first_range(Found.Unlisted))
    Out << "unlisted in bb." << G.block(Block).Number << '\n';
  for (Point Gap : make_first_range(Found.Gaps))
    Out << "gap in bb." << G.block(Gap.Block).Number << '\n';
}

} // namespace mirfix
