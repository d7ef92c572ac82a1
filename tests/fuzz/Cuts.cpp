// The cuts of `reduce`, which also see what earlier cuts have broken.

#include "Fuzz.h"

#include "reduce/Case.h"
#include "reduce/Cuts.h"

void mirfix::test::fuzz(StringRef Input) {
  std::string Case = makeCase({"-mtriple=hexagon"}, Input);
  for (CutFinder Find : AllCuts)
    for (const Cut &Patches : Find(Case))
      for (const Patch &Each : Patches)
        require(Each.Begin <= Each.End && Each.End <= Case.size());
}
