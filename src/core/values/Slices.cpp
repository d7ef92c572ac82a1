#include "values/Slices.h"

using namespace llvm;

namespace mirfix::values {

std::vector<StepIndex> rootsOf(const Trace &Run, const Evidence &Seen,
                               size_t Observation, bool WithPath) {
  std::vector<StepIndex> Roots;
  for (const Source &Each : Seen.Sources)
    Roots.push_back(Each.Writer);
  StepIndex End = Run.stepOf(Observation);
  if (Seen.Step && Seen.Step != End)
    Roots.push_back(Seen.Step);
  for (StepIndex Step = 0; Step != End; ++Step)
    if ((WithPath && Run.Steps[Step].Decides) || Run.Steps[Step].IsGuard ||
        Run.Steps[Step].WritesAnywhere)
      Roots.push_back(Step);
  return Roots;
}

std::vector<StepIndex> closureOf(const Trace &Run, std::vector<StepIndex> Work,
                                 function_ref<bool(const Source &)> Follows) {
  std::vector<StepIndex> Found;
  BitVector Seen(Run.Steps.size());
  while (!Work.empty()) {
    StepIndex Step = Work.back();
    Work.pop_back();
    if (Seen.test(Step))
      continue;
    Seen.set(Found.emplace_back(Step));
    for (const Source &Each : Run.sourcesOf(Step))
      if (!Follows || Follows(Each))
        Work.push_back(Each.Writer);
  }
  sort(Found);
  return Found;
}

} // namespace mirfix::values
