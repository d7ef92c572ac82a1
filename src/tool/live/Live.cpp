#include "live/Live.h"

#include "check/Checker.h"
#include "locate/Describer.h"
#include "mir/InputFile.h"
#include "repair/FileJob.h"

using namespace llvm;

namespace mirfix {
namespace {

Register findRegister(const Units &Regs, StringRef Name) {
  bool IsVirtual = Name.starts_with("%");
  std::string Wanted = IsVirtual ? Name.str() : "$" + Name.ltrim('$').lower();
  unsigned Count = IsVirtual ? Regs.size() - Regs.numPhysical()
                             : Regs.registerInfo().getNumRegs();
  for (unsigned Index : seq(Count))
    if (Register Reg =
            IsVirtual ? Register::index2VirtReg(Index) : Register(Index);
        Regs.name(Reg) == Wanted)
      return Reg;
  return {};
}

class LiveFinder {
public:
  LiveFinder(Analyses &Facts, const Describer &Places, Register Followed,
             bool ShowsSteps)
      : Facts(Facts), Fx(Facts.effects()), Regs(Facts.units()), Places(Places),
        Followed(Followed), FollowedUnits(Regs.of(Followed)),
        ShowsSteps(ShowsSteps),
        Needs(Fx,
              Fx.function().getRegInfo().tracksLiveness() ? &Facts.declared()
                                                          : nullptr,
              Followed.isPhysical() ? Liveness::PhysicalOnly
                                    : Liveness::WithVirtual) {}

  std::vector<LiveBlock> find() {
    std::vector<LiveBlock> Blocks;
    for (BlockIndex Index : Fx.blocks())
      Blocks.push_back(describeBlock(Index));
    for (const Finding &Found : Checker({}).run(Facts).Findings)
      if (Found.Level == Severity::Error &&
          (!Followed || any_of(Found.Units, [&](unsigned Number) {
            return isShown(UnitIndex(Number));
          })))
        markPath(Found, Blocks);
    return Blocks;
  }

private:
  bool isShown(UnitIndex Unit) const {
    return !Followed || is_contained(FollowedUnits, Unit);
  }

  Names namesOf(const LiveUnits &Set) {
    UnitList Physical, Virtual;
    for (UnitIndex Unit : Set.list())
      if (isShown(Unit))
        (Regs.isVirtual(Unit) ? Virtual : Physical).push_back(Unit);
    auto Spell = [&](ArrayRef<UnitIndex> Part) {
      Names Result;
      for (Register Reg : Regs.cover(Part, Followed ? ArrayRef(Followed)
                                                    : ArrayRef<Register>()))
        Result.push_back(Regs.name(Reg));
      sort(Result,
           [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
      return Result;
    };
    auto [Known, IsNew] = Spelled.try_emplace(Physical);
    if (IsNew)
      Known->second = Spell(Physical);
    Names Result = Known->second;
    append_range(Result, Spell(Virtual));
    return Result;
  }

  Names eventsOf(InstrIndex First) {
    Names Verbs;
    for (EventIndex Index : IndexRange<EventIndex>{
             Fx.facts(First).Position, Fx.afterStep(First).Position}) {
      const Event &E = Fx[Index];
      bool Touches = any_of(FollowedUnits, [&](UnitIndex Unit) {
        return E.Does != Event::Clobber ? E.Unit == Unit
                                        : Fx.clobbered(E).contains(Unit);
      });
      if (Touches && Fx.headOf(E.Instr) == First &&
          !is_contained(Verbs, E.verb()))
        Verbs.push_back(E.verb().str());
    }
    if (Fx.instr(First).isPHI() &&
        Fx.instr(First).readsVirtualRegister(Followed))
      Verbs.push_back("read");
    return Verbs;
  }

  std::vector<LiveStep> describeSteps(BlockIndex Block) {
    std::vector<LiveStep> Steps;
    Needs.walk(Block, [&](InstrIndex First, const LiveUnits &After) {
      std::string Text;
      bool IsBundle = Fx.step(First).size() > 1;
      for (InstrIndex Instr :
           drop_begin(Fx.step(First), IsBundle && Fx.instr(First).isBundle()))
        Text += (Text.empty() ? "" : "; ") +
                Places.map().range(Fx.siteOf(Instr)).str();
      Steps.push_back({Places.locate(Fx.siteOf(First)).Line,
                       IsBundle ? "{ " + Text + " }" : Text,
                       {},
                       namesOf(After),
                       eventsOf(First)});
    });
    std::reverse(Steps.begin(), Steps.end());
    Names Before = namesOf(Needs.liveIn(Block));
    for (LiveStep &Step : Steps)
      Step.LiveBefore = std::exchange(Before, Step.LiveAfter);
    if (!ShowsSteps)
      erase_if(Steps, [](const LiveStep &Step) { return Step.Events.empty(); });
    return Steps;
  }

  LiveBlock describeBlock(BlockIndex Index) {
    const BlockFacts &Block = Fx.block(Index);
    const LiveUnits &In = Needs.liveIn(Index);
    LiveBlock Result;
    Result.Id = Block.Number;
    Result.Line = Places.locate(Places.map().block(Index.number()).Label).Line;
    LiveUnits Out = Needs.liveOut(Index), Missing, Unneeded;
    for (BlockIndex Succ : Block.Succs) {
      Result.Successors.push_back(Fx.block(Succ).Number);
      if (Fx.exit(Index, Succ) != Fx.bottom(Index))
        for (UnitIndex Unit : Needs.liveIn(Succ).list())
          if (!Fx.isSupplied(Succ, Unit))
            Out.insert(Unit);
    }
    for (UnitIndex Unit : In.list())
      if (!Fx.isListed(Index, Unit))
        Missing.insert(Unit);
    for (auto [Entry, LiveIn] : enumerate(Fx.basicBlock(Index).liveins_dbg())) {
      UnitList Listed = Regs.of(LiveIn);
      if (!Followed ||
          any_of(Listed, [&](UnitIndex Unit) { return isShown(Unit); }))
        Result.Declared.push_back(
            Places.map().range(Fx.siteOf(Index, Entry)).str());
      for (UnitIndex Unit : Listed)
        if (!In.contains(Unit))
          Unneeded.insert(Unit);
    }
    Result.LiveIn = namesOf(In);
    Result.LiveOut = namesOf(Out);
    Result.Missing = namesOf(Missing);
    Result.Unneeded = namesOf(Unneeded);
    if (ShowsSteps || Followed)
      Result.Steps = describeSteps(Index);
    return Result;
  }

  void markPath(const Finding &Found, std::vector<LiveBlock> &Blocks) const {
    Blocks[Found.Where.Block].Findings.push_back(
        formatted("{} of {} at line {}", Found.Rule, Found.Register,
                  Places.locate(Found.Where).Line));
    Blocks[Found.Where.Block].OnFaultyPath = true;
    if (!Found.Reads.empty())
      Blocks[Found.Reads.front().Block].OnFaultyPath = true;
    for (auto [Position, Block] : enumerate(Found.Path)) {
      Blocks[Block].OnFaultyPath = true;
      if (Position)
        Blocks[Found.Path[Position - 1]].FaultySuccessors.push_back(
            Fx.block(BlockIndex(Block)).Number);
    }
  }

  Analyses &Facts;
  const Effects &Fx;
  const Units &Regs;
  const Describer &Places;
  Register Followed;
  UnitList FollowedUnits;
  bool ShowsSteps;
  Liveness Needs;
  std::map<UnitList, Names> Spelled;
};

LiveReport readLiveSets(StringRef Path, const TargetSpec &Target,
                        const LiveOptions &Options) {
  LiveReport Result{{Path.str()}, {}};
  FileReport &Report = Result.File;
  auto File = InputFile::open(Path, Target, Report.Problems);
  if (!File)
    return Result;
  File->noteLimits(Report);

  std::string Absent = formatted("there is no function '{}'", Options.Function);
  for (const FunctionDocument &Document : File->Docs.Functions) {
    if (!Options.Function.empty() &&
        File->Functions->nameOf(Document) != Options.Function)
      continue;
    std::optional<LoadedFunction> Loaded =
        File->load(Document, Report, /*TakeUntracked=*/true);
    if (!Loaded)
      continue;
    Analyses Facts(*Loaded->MF, Loaded->Origin);
    Register Followed = Options.Register.empty()
                            ? Register()
                            : findRegister(Facts.units(), Options.Register);
    if (!Options.Register.empty() && Facts.units().of(Followed).empty()) {
      Absent = formatted(
          fmt::runtime(Followed
                           ? "'{}' is reserved, so its liveness is not tracked"
                           : "there is no register '{}'"),
          Options.Register);
      continue;
    }

    Describer Places(File->Text, Document.Text, Loaded->Name, File->Docs.IsLog);
    Result.Functions.push_back(
        {Loaded->Name, Document.Pass.str(), Places.locate(Site()).Line,
         LiveFinder(Facts, Places, Followed, Options.Instructions).find()});
  }
  if (Result.Functions.empty() && Report.Problems.empty())
    Report.addProblem(Absent);
  return Result;
}

} // namespace

LiveReport findLiveSets(StringRef Path, const TargetSpec &Target,
                        const LiveOptions &Options, unsigned Seconds) {
  auto [Sets, Crash] =
      runWorker([&] { return readLiveSets(Path, Target, Options); }, Seconds);
  if (!Crash.empty())
    Sets.File = failedReport(Path, "mirfix " + Crash);
  return std::move(Sets);
}

} // namespace mirfix
