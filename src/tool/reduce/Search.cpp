#include "reduce/Search.h"

#include "support/Format.h"
#include "system/Workers.h"

#include "llvm/ADT/DenseSet.h"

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

/// Where splices overlap, the text of the first stands for all.
std::string applied(StringRef Text, ArrayRef<Cut> Cuts) {
  Cut All;
  for (const Cut &Each : Cuts)
    append_range(All, Each);
  stable_sort(All, [](const Splice &A, const Splice &B) {
    return std::pair(A.Range.begin(), A.Range.end()) <
           std::pair(B.Range.begin(), B.Range.end());
  });
  std::string Result;
  const char *Done = Text.begin(), *LastBegin = nullptr;
  for (const auto &[Range, New] : All) {
    if (Range.begin() >= Done && Range.end() != LastBegin) {
      Result += between(Done, Range.begin()).str() + New;
      LastBegin = Range.begin();
    }
    Done = std::max(Done, Range.end());
  }
  return Result += between(Done, Text.end());
}

struct Shrinker {
  void tryKind(CutFinder Find) {
    CutList Cuts;
    Find(Outline(Best), Cuts);
    for (size_t Size = Cuts.size(); Size; Size = Size > 1 ? (Size + 1) / 2 : 0)
      for (size_t End = Cuts.size(); End && Limits.lasts();)
        if (tryBelow(Cuts, End, Size)) {
          Cuts.clear();
          Find(Outline(Best), Cuts);
          End = std::min(End, Cuts.size());
        }
  }

  /// Tries a group of cuts for each job, and moves \p End past those that are
  /// settled. Returns whether one held.
  bool tryBelow(ArrayRef<Cut> Cuts, size_t &End, size_t Size) {
    std::vector<std::pair<std::string, size_t>> Batch; // With its first cut.
    while (End && Batch.size() < Limits.Jobs) {
      ArrayRef<Cut> Group = Cuts.take_front(End).take_back(Size);
      End -= Group.size();
      std::string Text = applied(Best, Group);
      if (Text != Best && !Refused.contains(xxh3_64bits(Text)))
        Batch.emplace_back(std::move(Text), End);
    }
    size_t First = Batch.size();
    runWorkers(
        Batch.size(), {Limits.Jobs, 0},
        [&](size_t Index) { return Holds(Batch[Index].first); },
        [&](size_t Index, const WorkerResult<bool> &Held) {
          if (Held.Value)
            First = std::min(First, Index);
          else
            Refused.insert(xxh3_64bits(Batch[Index].first));
        });
    Tries += Batch.size();
    Limits.Meter.show(formatted("reducing: {} lines after {} tries",
                                StringRef(Best).count('\n'), Tries));
    if (First != Batch.size())
      std::tie(Best, End) = std::move(Batch[First]);
    return First != Batch.size();
  }

  std::string Best;
  function_ref<bool(StringRef)> Holds;
  Budget &Limits;
  DenseSet<uint64_t> Refused = DenseSet<uint64_t>();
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
  Shrinker Work{std::move(Text), Holds, Limits};
  for (std::string Last; Last != Work.Best;) {
    Last = Work.Best;
    for (CutFinder Find : Kinds)
      Work.tryKind(Find);
  }
  return Work.Best;
}

} // namespace mirfix
