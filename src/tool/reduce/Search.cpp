#include "reduce/Search.h"

#include "support/Format.h"
#include "system/Workers.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/xxhash.h"

#include <csignal>

using namespace llvm;

namespace mirfix {
namespace {

volatile std::sig_atomic_t Interrupted = false;

/// A second signal ends the program.
void handleInterrupts(void (*Handler)(int)) {
  struct sigaction Action = {};
  Action.sa_handler = Handler;
  Action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (int Signal : {SIGHUP, SIGINT, SIGTERM})
    // Under nohup, the search goes on.
    if (struct sigaction Old; !sigaction(Signal, &Action, &Old) &&
                              Signal == SIGHUP && Old.sa_handler == SIG_IGN)
      sigaction(Signal, &Old, nullptr);
}

/// Where patches overlap, the text of the first stands for all.
std::string applied(StringRef Text, ArrayRef<Cut> Cuts) {
  std::vector<Patch> All, Apart;
  for (const Cut &Each : Cuts)
    append_range(All, Each);
  stable_sort(All, [](const Patch &A, const Patch &B) {
    return std::tie(A.Begin, A.End) < std::tie(B.Begin, B.End);
  });
  for (Patch &Each : All) {
    if (!Apart.empty() &&
        (Each.Begin < Apart.back().End || Each.End == Apart.back().Begin))
      Apart.back().End = std::max(Apart.back().End, Each.End);
    else
      Apart.push_back(std::move(Each));
  }
  PatchedText Result(Text);
  Result.apply(Apart);
  return Result.text().str();
}

class Search {
public:
  Search(std::string Text, function_ref<bool(StringRef)> Holds, Budget &Limits)
      : Best(std::move(Text)), Holds(Holds), Limits(Limits) {}

  void tryKind(CutFinder Find) {
    std::vector<Cut> Cuts = Find(Best);
    for (size_t Size = Cuts.size(); Size; Size = Size > 1 ? (Size + 1) / 2 : 0)
      for (size_t End = Cuts.size(); End && Limits.lasts();)
        if (tryBelow(Cuts, End, Size)) {
          Cuts = Find(Best);
          End = std::min(End, Cuts.size());
        }
  }

  std::string Best;

private:
  struct Candidate {
    std::string Text;
    size_t FirstCut;
    bool Holds = false;
  };

  /// Tries a group of cuts for each job, and moves \p End past those that are
  /// settled. Returns whether one held.
  bool tryBelow(ArrayRef<Cut> Cuts, size_t &End, size_t Size) {
    std::vector<Candidate> Batch;
    while (End && Batch.size() < Limits.Jobs) {
      ArrayRef<Cut> Group = Cuts.take_front(End).take_back(Size);
      End -= Group.size();
      std::string Text = applied(Best, Group);
      if (Text != Best && !Refused.contains(xxh3_64bits(Text)))
        Batch.push_back({std::move(Text), End});
    }
    runWorkers(
        Batch.size(), {Limits.Jobs, 0},
        [&](size_t Index) { return Holds(Batch[Index].Text); },
        [&](size_t Index, const WorkerResult<bool> &Ended) {
          Batch[Index].Holds = Ended.Value;
          if (!Batch[Index].Holds)
            Refused.insert(xxh3_64bits(Batch[Index].Text));
        });
    Tries += Batch.size();
    Limits.Meter.show(formatted("reducing: {} lines after {} tries",
                                StringRef(Best).count('\n'), Tries));
    auto First = std::ranges::find(Batch, true, &Candidate::Holds);
    if (First == Batch.end())
      return false;
    Best = std::move(First->Text);
    End = First->FirstCut;
    return true;
  }

  function_ref<bool(StringRef)> Holds;
  Budget &Limits;
  DenseSet<uint64_t> Refused;
  size_t Tries = 0;
};

} // namespace

Budget::Budget(unsigned Jobs, unsigned Seconds, bool ShowProgress)
    : Jobs(Jobs), Meter(ShowProgress), Seconds(Seconds),
      Start(std::chrono::steady_clock::now()) {
  handleInterrupts([](int) { Interrupted = true; });
}

Budget::~Budget() { handleInterrupts(SIG_DFL); }

double Budget::secondsUsed() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
      .count();
}

bool Budget::lasts(double Share) {
  if (!Interrupted && (!Seconds || secondsUsed() < Seconds * Share))
    return true;
  WhyShort = Interrupted ? "interrupted" : "out of time";
  return false;
}

std::string shrink(std::string Text, ArrayRef<CutFinder> Kinds,
                   function_ref<bool(StringRef)> Holds, Budget &Limits) {
  Search Own(std::move(Text), Holds, Limits);
  for (std::string Last; Last != Own.Best;) {
    Last = Own.Best;
    for (CutFinder Find : Kinds)
      Own.tryKind(Find);
  }
  return Own.Best;
}

} // namespace mirfix
