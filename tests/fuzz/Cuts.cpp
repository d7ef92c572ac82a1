// The cuts of `reduce`, which also see what earlier cuts have broken.

#include "Fuzz.h"

#include "reduce/Case.h"
#include "reduce/Cuts.h"

void mirfix::test::fuzzCuts(StringRef Input) {
  std::string Case = makeCase({"-mtriple=hexagon"}, Input);
  CutList Cuts;
  for (CutFinder Find : AllCuts)
    Find(Outline(Case), Cuts);
  for (const Cut &Splices : Cuts)
    for (const Splice &Each : Splices) {
      require(Each.Range.data() && Each.Range.size() <= Case.size());
      requireInside(Each.Range, Case);
    }
}
