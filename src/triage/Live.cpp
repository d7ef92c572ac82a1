#include "mirfix/triage/Live.h"

#include "mirfix/triage/Inspection.h"

#include "llvm/ADT/Sequence.h"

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

StringRef verbFor(const Event &E) {
  static constexpr StringLiteral Verbs[] = {
      "read", "bookkeeping", "kill", "clobber", "def", "placeholder", "carry"};
  return E.Dead ? "dead def" : StringRef(Verbs[E.Does]);
}

class LiveFinder {
public:
  LiveFinder(Liveness &Facts, const Describer &Places, Register Followed,
             bool ShowsSteps)
      : Facts(Facts), Fx(Facts.effects()), Regs(Facts.units()), Places(Places),
        Followed(Followed), FollowedUnits(Regs.of(Followed)),
        ShowsSteps(ShowsSteps),
        IsTracked(Fx.function().getRegInfo().tracksLiveness()),
        Needs(Fx, IsTracked ? &Facts.declared() : nullptr, Need::WithVirtual) {}

  std::vector<LiveBlock> find() {
    std::vector<LiveBlock> Blocks;
    for (unsigned Index : seq<unsigned>(Fx.blocks().size()))
      Blocks.push_back(describeBlock(Index));
    if (IsTracked)
      for (const Finding &Found : RuleContext(Facts, {}).run())
        if (Found.Level == Severity::Error &&
            (!Followed ||
             any_of(Found.Units, [&](unsigned Unit) { return isShown(Unit); })))
          markPath(Found, Blocks);
    return Blocks;
  }

private:
  bool isShown(unsigned Unit) const {
    return !Followed || is_contained(FollowedUnits, Unit);
  }

  template <typename Range> Names namesOf(const Range &Set) {
    UnitList Physical, Virtual;
    for (unsigned Unit : Set)
      if (isShown(Unit))
        (Regs.isVirtual(Unit) ? Virtual : Physical).push_back(Unit);
    auto Spell = [&](ArrayRef<unsigned> Part) {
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

  Names eventsOf(unsigned Block, unsigned First) {
    unsigned End = Fx.step(First).second;
    unsigned Limit = End == Fx.block(Block).EndInstr ? Fx.block(Block).End
                                                     : Fx.positionOf(End);
    Names Verbs;
    for (unsigned Index : seq(Fx.positionOf(First), Limit)) {
      const Event &E = Fx[Index];
      bool Touches = any_of(FollowedUnits, [&](unsigned Unit) {
        return E.Does != Event::Clobber
                   ? E.Unit == Unit
                   : !Regs.isVirtual(Unit) && Fx.clobbered(E).test(Unit);
      });
      if (Touches && Fx.stepOf(E.Instr) == First &&
          !is_contained(Verbs, verbFor(E)))
        Verbs.push_back(verbFor(E).str());
    }
    if (Fx.instr(First).isPHI() &&
        Fx.instr(First).readsVirtualRegister(Followed))
      Verbs.push_back("read");
    return Verbs;
  }

  std::vector<LiveStep> describeSteps(unsigned Block) {
    std::vector<LiveStep> Steps;
    Needs.walk(Block, [&](unsigned First, const UnitSet &After) {
      std::string Text;
      auto [Begin, End] = Fx.step(First);
      for (unsigned Instr :
           seq(Begin + (End - Begin > 1 && Fx.instr(Begin).isBundle()), End))
        Text += (Text.empty() ? "" : "; ") +
                Places.map().range(Fx.siteOf(Instr)).str();
      Steps.push_back({Places.locate(Fx.siteOf(First)).Line,
                       End - Begin > 1 ? "{ " + Text + " }" : Text,
                       {},
                       namesOf(After),
                       eventsOf(Block, First)});
    });
    std::reverse(Steps.begin(), Steps.end());
    Names Before = namesOf(Needs.liveIn(Block));
    for (LiveStep &Step : Steps)
      Step.LiveBefore = std::exchange(Before, Step.LiveAfter);
    if (!ShowsSteps)
      erase_if(Steps, [](const LiveStep &Step) { return Step.Events.empty(); });
    return Steps;
  }

  LiveBlock describeBlock(unsigned Index) {
    const BlockEffects &Block = Fx.block(Index);
    const UnitSet &In = Needs.liveIn(Index);
    LiveBlock Result;
    Result.Id = Fx.blockId(Index);
    Result.Line = Places.locate(Places.map().block(Index).Label).Line;
    UnitSet Out = Needs.liveOut(Index), Missing, Unneeded;
    for (unsigned Succ : Block.Succs) {
      Result.Successors.push_back(Fx.blockId(Succ));
      if (Fx.exit(Index, Succ) != Block.End)
        for (unsigned Unit : Needs.liveIn(Succ))
          if (!Fx.isSupplied(Succ, Unit))
            Out.set(Unit);
    }
    for (unsigned Unit : In)
      if (!Fx.isListed(Index, Unit))
        Missing.set(Unit);
    for (auto [Entry, LiveIn] : enumerate(Block.MBB->liveins_dbg())) {
      UnitList Own = Regs.of(LiveIn);
      if (!Followed ||
          any_of(Own, [&](unsigned Unit) { return isShown(Unit); }))
        Result.Declared.push_back(
            Places.map().range({Index, Site::None, unsigned(Entry)}).str());
      for (unsigned Unit : Own)
        if (!In.test(Unit))
          Unneeded.set(Unit);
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
            Fx.blockId(Block));
    }
  }

  Liveness &Facts;
  const Effects &Fx;
  const Units &Regs;
  const Describer &Places;
  Register Followed;
  UnitList FollowedUnits;
  bool ShowsSteps;
  bool IsTracked;
  Need Needs;
  std::map<UnitList, Names> Spelled;
};

} // namespace

LiveReport findLiveSets(StringRef Path, const TargetSpec &Target,
                        const LiveOptions &Options) {
  LiveReport Result;
  FileReport &Report = Result.File;
  Report.Path = Path;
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
    Liveness Facts(*Loaded->MF, Loaded->Origin);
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
    PatchedText Text(Document.Text);
    Describer Places(File->Text, Text, Loaded->Name, File->Docs.IsLog);
    Result.Functions.push_back(
        {Loaded->Name, Document.Pass.str(), Places.locate(Site()).Line,
         LiveFinder(Facts, Places, Followed, Options.Instructions).find()});
  }
  if (Result.Functions.empty() && Report.Problems.empty())
    Report.Problems.push_back({File->Text.locate(StringRef()), Absent});
  return Result;
}

} // namespace mirfix
