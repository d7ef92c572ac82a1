#include "log/PassOrder.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace mirfix {
namespace {

/// Even at -O0, this many have run by the end of instruction selection.
constexpr size_t MorePassesThanListed = 16;

bool selectsInstructions(StringRef Pass) {
  if (Pass.contains_insensitive("finalize") || Pass.contains("expand"))
    return false;
  return Pass.ends_with("isel") || Pass.ends_with("ISelPass") ||
         Pass.starts_with_insensitive("irtranslator");
}

class DumpPlacer {
public:
  explicit DumpPlacer(ArrayRef<LogEntry> Entries) {
    llvm::StringSet<> Before, After;
    for (const LogEntry &Each : Entries) {
      if (Each.Head.Is == Banner::Before)
        Before.insert(Each.Head.Pass);
      else if (Each.Head.Is == Banner::After)
        After.insert(Each.Head.Pass);
      ListsUnchanged |=
          Each.Head.Is == Banner::Unchanged || Each.Head.Is == Banner::Filtered;
    }
    BeforeAll = Before.size() >= MorePassesThanListed;
    AfterAll = After.size() >= MorePassesThanListed;
  }

  void takeBanner(const Banner &Head) {
    if (Head.Is == Banner::Unchanged || Head.Is == Banner::Filtered) {
      Trail &Own = Trails[Head.Function];
      ++Own.Runs[Head.Pass];
      Own.HasGap |= Head.Is == Banner::Filtered;
    } else if (Head.Pass == "machine-outliner") {
      // A module pass prints the IR, and no function.
      ShowsOutliner = true;
    }
  }

  void takeDump(const Banner &Head, FunctionDocument &Dump) {
    FunctionText Text = scanLogFunction(Dump.Text);
    Trail &Own = Trails[Text.Name];
    DumpPlace &Place = Dump.Place;
    Place.Head = Head;
    Banner Maker = Head;
    if (Head.Is == Banner::Before) {
      bool Follows = Own.Last && Own.Last->Place.Head.Is == Banner::Before;
      Maker = Follows && BeforeAll ? Own.Last->Place.Head : Banner();
    }

    // GlobalISel leaves nothing to the selector that follows it.
    bool IsSelection = selectsInstructions(Maker.Pass) &&
                       !Text.Properties.contains("Selected");
    bool IsAllocated = Text.Properties.contains("NoVRegs");
    bool IsInSSA = Text.Properties.contains("IsSSA");
    if (IsSelection || (Own.IsAllocated && !IsAllocated)) {
      Own = {};
      Own.FromSelection = IsSelection;
      Own.IsForeign = IsSelection && !IsInSSA;
    }
    // No single pass leads from SSA form to allocated registers.
    Own.HasGap |= Own.IsInSSA && !Own.IsAllocated && IsAllocated && !IsInSSA;

    Place.IsFirst = !Own.Last;
    Place.IsNext = IsSelection || isNext(Own, Maker);
    if (hasJustBeenOutlined(Own, Dump)) {
      Place.IsNext &= ShowsOutliner;
      Place.IsOutlined = Place.IsNext;
    }
    countRun(Own, Maker, Place);
    Dump.Pass = Maker.Pass;

    Own.Last = &Dump;
    Own.HasGap = false;
    Own.IsAllocated = IsAllocated;
    Own.IsInSSA = IsInSSA;
  }

private:
  /// One function on its way through one compile.
  struct Trail {
    const FunctionDocument *Last = nullptr;
    llvm::StringMap<unsigned> Runs;
    bool FromSelection = false;
    /// Selection gave no SSA form, so nothing is known of the pipeline's size.
    bool IsForeign = false;
    bool HasGap = false; ///< Since the last dump.
    bool IsAllocated = false, IsInSSA = false;
  };

  bool isNext(const Trail &Own, const Banner &Maker) const {
    if (!Own.Last || Maker.Is == Banner::None)
      return false;
    const Banner &Last = Own.Last->Place.Head;
    if (Last.Is == Banner::Before && Last.Pass == Maker.Pass)
      return true;
    if (Own.HasGap)
      return false;
    if (Maker.Is == Banner::Changed)
      return ListsUnchanged || Own.FromSelection;
    return AfterAll || Own.IsForeign;
  }

  static bool hasJustBeenOutlined(const Trail &Own,
                                  const FunctionDocument &Dump) {
    return Own.IsAllocated && Dump.Text.contains("OUTLINED_FUNCTION") &&
           !Own.Last->Text.contains("OUTLINED_FUNCTION");
  }

  void countRun(Trail &Own, const Banner &Maker, DumpPlace &Place) const {
    const Banner &Head = Place.Head;
    // Between its two dumps, a pass runs once.
    bool IsCounted = Own.Last && Own.Last->Place.Head.Is == Banner::Before &&
                     Own.Last->Place.Head.Pass == Maker.Pass;
    if (!IsCounted && Maker.Is != Banner::Verified)
      ++Own.Runs[Maker.Pass];
    Place.EarlierRuns = std::max(Own.Runs.lookup(Maker.Pass), 1U) - 1;
    Place.EarlierRunsOfHead =
        Head.Is == Banner::Before ? Own.Runs[Head.Pass]++ : Place.EarlierRuns;
    Place.IsFromIR = Own.FromSelection && Maker.IsArgument;
    Place.MayLackRuns = Maker.Is == Banner::Changed && !ListsUnchanged;
  }

  bool BeforeAll = false, AfterAll = false, ListsUnchanged = false;
  bool ShowsOutliner = false;
  llvm::StringMap<Trail> Trails;
};

} // namespace

void placeDumps(ArrayRef<LogEntry> Entries,
                llvm::MutableArrayRef<FunctionDocument> Dumps) {
  DumpPlacer Placer(Entries);
  for (const auto &[Head, Dump] : Entries) {
    if (Dump)
      Placer.takeDump(Head, Dumps[*Dump]);
    else
      Placer.takeBanner(Head);
  }
}

} // namespace mirfix
