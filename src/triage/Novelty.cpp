#include "mirfix/triage/Novelty.h"

namespace mirfix {

std::vector<size_t> Novelty::advance(ArrayRef<Finding> Findings,
                                     const Effects &Fx) {
  std::map<std::string, Tally> Now;
  for (const Finding &Each : Findings)
    ++Now[Each.Register].Count;

  std::vector<size_t> New;
  std::map<Shape, unsigned> Seen;
  for (auto [Index, Each] : llvm::enumerate(Findings)) {
    Shape Own{Each.Rule, Each.Register,
              Each.Where.Instr == Site::None
                  ? 0
                  : Fx.instr(Each.Where.Instr).getOpcode()};
    Tally &Old = ByRegister[Each.Register];
    bool IsError = Each.Level == Severity::Error;
    bool IsUnseen = ++Seen[Own] > MostSeen[Own];
    if (IsUnseen &&
        (Old.Count < Now[Each.Register].Count || (IsError && !Old.HasError))) {
      New.push_back(Index);
      ++Old.Count;
    }
    MostSeen[Own] = std::max(MostSeen[Own], Seen[Own]);
    Now[Each.Register].HasError |= IsError || Old.HasError;
  }
  ByRegister = std::move(Now);
  return New;
}

} // namespace mirfix
