// Which pass made each dump of a log, and whether the log shows that no other
// ran since the function's dump before it.
//
// No banner says whether it comes from -print-after-all or -print-after=a,b.
// Two dumps count as neighbours if
//   - they are before and after the same pass,
//   - the log has banners of their kind for more passes than anyone lists, or
//   - they are from -print-changed, and no pass between them was filtered out.
//     A quiet log does not say that, so it must start at instruction selection.
// A pass that prints no banner at all goes unnoticed, but for the outliner.

#include "log/Log.h"
#include "syntax/FunctionText.h"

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
      if (Each.Head.Type == Banner::Before)
        Before.insert(Each.Head.Pass);
      else if (Each.Head.Type == Banner::After)
        After.insert(Each.Head.Pass);
      ListsUnchanged |= Each.Head.hasNoDump();
    }
    BeforeAll = Before.size() >= MorePassesThanListed;
    AfterAll = After.size() >= MorePassesThanListed;
  }

  void takeBanner(const Banner &Head) {
    if (Head.hasNoDump()) {
      PassHistory &Past = Histories[Head.Function];
      ++Past.Runs[Head.Pass];
      Past.HasGap |= Head.Type == Banner::Filtered;
    } else if (Head.Pass == "machine-outliner") {
      // A module pass prints the IR, and no function.
      ShowsOutliner = true;
    }
  }

  void takeDump(const Banner &Head, FunctionDocument &Dump) {
    FunctionText Text = scanLogFunction(Dump.Text);
    PassHistory &Past = Histories[Text.Name];
    DumpPlace &Place = Dump.Place;
    Place.Head = Head;
    Banner Maker = Head;
    if (Head.Type == Banner::Before) {
      bool Follows = Past.Last && Past.Last->Place.Head.Type == Banner::Before;
      Maker = Follows && BeforeAll ? Past.Last->Place.Head : Banner();
    }

    // GlobalISel leaves nothing to the selector that follows it.
    bool IsSelection = selectsInstructions(Maker.Pass) &&
                       !Text.Properties.contains("Selected");
    bool IsAllocated = Text.Properties.contains("NoVRegs");
    bool IsInSSA = Text.Properties.contains("IsSSA");
    if (IsSelection || (Past.IsAllocated && !IsAllocated)) {
      Past = {};
      Past.FromSelection = IsSelection;
      Past.IsForeign = IsSelection && !IsInSSA;
    }
    // No single pass leads from SSA form to allocated registers.
    Past.HasGap |= Past.IsInSSA && !Past.IsAllocated && IsAllocated && !IsInSSA;

    Place.IsFirst = !Past.Last;
    Place.IsNext = IsSelection || isNext(Past, Maker);
    if (hasJustBeenOutlined(Past, Dump)) {
      Place.IsNext &= ShowsOutliner;
      Place.IsOutlined = Place.IsNext;
    }
    countRun(Past, Maker, Place);
    Dump.Pass = Maker.Pass;

    Past.Last = &Dump;
    Past.HasGap = false;
    Past.IsAllocated = IsAllocated;
    Past.IsInSSA = IsInSSA;
  }

private:
  /// One function on its way through one compile.
  struct PassHistory {
    const FunctionDocument *Last = nullptr;
    llvm::StringMap<unsigned> Runs;
    bool FromSelection = false;
    /// Selection gave no SSA form, so nothing is known of the pipeline's size.
    bool IsForeign = false;
    bool HasGap = false; ///< Since the last dump.
    bool IsAllocated = false, IsInSSA = false;
  };

  bool isNext(const PassHistory &Past, const Banner &Maker) const {
    if (!Past.Last || Maker.Type == Banner::None)
      return false;
    const Banner &Last = Past.Last->Place.Head;
    if (Last.Type == Banner::Before && Last.Pass == Maker.Pass)
      return true;
    if (Past.HasGap)
      return false;
    if (Maker.Type == Banner::Changed)
      return ListsUnchanged || Past.FromSelection;
    return AfterAll || Past.IsForeign;
  }

  static bool hasJustBeenOutlined(const PassHistory &Past,
                                  const FunctionDocument &Dump) {
    return Past.IsAllocated && Dump.Text.contains("OUTLINED_FUNCTION") &&
           !Past.Last->Text.contains("OUTLINED_FUNCTION");
  }

  void countRun(PassHistory &Past, const Banner &Maker,
                DumpPlace &Place) const {
    const Banner &Head = Place.Head;
    // Between its two dumps, a pass runs once.
    bool IsCounted = Past.Last &&
                     Past.Last->Place.Head.Type == Banner::Before &&
                     Past.Last->Place.Head.Pass == Maker.Pass;
    if (!IsCounted && Maker.Type != Banner::Verified)
      ++Past.Runs[Maker.Pass];
    Place.EarlierRuns = std::max(Past.Runs.lookup(Maker.Pass), 1U) - 1;
    Place.EarlierRunsOfHead = Head.Type == Banner::Before
                                  ? Past.Runs[Head.Pass]++
                                  : Place.EarlierRuns;
    Place.IsFromIR = Past.FromSelection && Maker.IsArgument;
    Place.MayLackRuns = Maker.Type == Banner::Changed && !ListsUnchanged;
  }

  bool BeforeAll = false, AfterAll = false, ListsUnchanged = false;
  bool ShowsOutliner = false;
  llvm::StringMap<PassHistory> Histories;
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
