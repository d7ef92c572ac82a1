#include "values/Cause.h"

#include "values/Slices.h"

using namespace llvm;

namespace mirfix::values {

/// The last branch or return in a block of the path that could have gone
/// otherwise.
static StepIndex decisionIn(const Machine &Side, size_t Depth) {
  const Trace &Run = Side.Run;
  for (StepIndex Step = Depth + 1 < Run.Path.size() ? Run.Path[Depth + 1].first
                                                    : Run.Steps.size();
       Step-- > Run.Path[Depth].first;)
    if (Run.Steps[Step].Decides)
      if (const Instruction &Instr = Side.Code.Instrs[Run.Steps[Step].Instr];
          !Instr.OnlyMoves && !Instr.isGuarded())
        return Step;
  return 0;
}

static Alignment alignPaths(const Machine &Old, const Machine &New,
                            size_t Observation, const Changes &Changed) {
  auto BlockAt = [&](const Machine &Side, size_t Depth) {
    const auto &Path = Side.Run.Path;
    return Depth < Path.size() &&
                   Path[Depth].first <= Side.Run.stepOf(Observation)
               ? Path[Depth].second
               : BlockIndex();
  };
  auto UnknownBranchAt = [](const Machine &Side, size_t Depth) {
    StepIndex Step = decisionIn(Side, Depth);
    return Step && Side.Run.Steps[Step].IsOpaque ? Side.instrAt(Step)->Family
                                                 : 0;
  };
  for (size_t Depth = 1;; ++Depth) {
    BlockIndex From = BlockAt(Old, Depth), To = BlockAt(New, Depth);
    if (!From.isValid() && !To.isValid())
      return {true};
    // Two unknown branches that go the same way may do so by chance.
    if (uint64_t Was = UnknownBranchAt(Old, Depth - 1),
        Is = UnknownBranchAt(New, Depth - 1);
        Was && Is && Was != Is)
      return {};
    if (From.isValid() && To.isValid() && Changed.counterpart(To) == From)
      continue;
    // The block may be a new one, or have changed places with another.
    if (!From.isValid() || !To.isValid() ||
        !Changed.counterpart(To).isValid() ||
        Old.Code.Blocks[From].Text == New.Code.Blocks[To].Text)
      return {};
    std::pair Fork{decisionIn(Old, Depth - 1), decisionIn(New, Depth - 1)};
    return Fork.first && Fork.second ? Alignment{false, Fork} : Alignment();
  }
}

namespace {

/// Where two values of a register pair differ.
enum class Half : uint8_t { Either, Low, High };

Half halfThatDiffers(Bits Old, Bits New) {
  uint64_t Other = (Old.Value ^ New.Value) | (Old.Undefined ^ New.Undefined);
  return !Hi_32(Old.Value | New.Value) ? Half::Either
         : !Hi_32(Other)               ? Half::Low
         : !Lo_32(Other)               ? Half::High
                                       : Half::Either;
}

/// Of the writers of one read, which are in the order of its bytes.
const Source &writerOf(Half Part, ArrayRef<Source> All, const Source &Read) {
  const Source *Found = nullptr;
  for (const Source &Each : All)
    if (Each.Operand == Read.Operand && Each.Value == Read.Value &&
        (!Found || Part == Half::High ||
         (Part == Half::Either && Each.Writer > Found->Writer)))
      Found = &Each;
  return *Found;
}

/// A run, for walking back in.
struct Walker {
  explicit Walker(const Machine &Runner) : Code(Runner.Code), Run(Runner.Run) {}

  InstrIndex instrAt(StepIndex Step) const { return Run.Steps[Step].Instr; }
  const Instruction *at(StepIndex Step) const {
    return instrAt(Step).isValid() ? &Code.Instrs[instrAt(Step)] : nullptr;
  }

  /// What the unwinder writes comes from the call before it.
  InstrIndex producerAt(StepIndex Step) const {
    while (Step && !at(Step))
      --Step;
    return instrAt(Step);
  }

  /// What a move passes on. Of several parts, it is one that \p Other lacks.
  const Source *movedBy(StepIndex Step, const Walker &Other) const {
    if (!at(Step) || !at(Step)->OnlyMoves)
      return nullptr;
    const Source *Found = nullptr;
    for (const Source &Each :
         Run.sourcesOf(Step).drop_front(Run.Steps[Step].NumAddressSources))
      if ((!Each.Reg || Each.Operand != at(Step)->Tested) &&
          (!Found || !Other.Results.contains(signatureOf(Each.Writer))))
        Found = &Each;
    return Found;
  }

  /// The read, and then the moves that brought its value.
  SmallVector<std::pair<StepIndex, const Source *>>
  chainOf(StepIndex Reader, const Source &Read, Half Part,
          const Walker &Other) const {
    SmallVector<std::pair<StepIndex, const Source *>> Chain{{Reader, &Read}};
    while (const Source *Next = movedBy(Chain.back().second->Writer, Other)) {
      StepIndex Move = Chain.back().second->Writer;
      if (Part != Half::Either && Next->Value == Read.Value)
        Next = &writerOf(Part, Run.sourcesOf(Move), *Next);
      Chain.emplace_back(Move, Next);
    }
    return Chain;
  }

  /// Whether a step has overwritten the register while it held \p Value.
  bool overwrote(StepIndex Step, ByteRange Bytes, Bits Value) const {
    unsigned Count = 0;
    for (size_t At = Run.Steps[Step].FirstUndo;
         At != Run.Undo.size() && Count < std::min(Bytes.Size, 4U); ++At)
      if (auto [Where, Was] = Run.Undo[At]; Where == Bytes[Count]) {
        if (!Was.Writer || Was.Undefined ||
            Was.Value != Value.byte(Count++).Value)
          return false;
      }
    return Count;
  }

  /// Whether a step is the first to write the register.
  bool isFirstWriter(StepIndex Step, ByteRange Bytes) const {
    const auto *Write = find_if(
        Run.Undo, [&](const auto &Each) { return Each.Where == Bytes[0]; });
    return Write != Run.Undo.end() &&
           Write >= Run.Undo.begin() + Run.Steps[Step].FirstUndo;
  }

  uint64_t signatureOf(StepIndex Step) const {
    return Run.Steps[Step].Signature >> 1;
  }

  const Program &Code;
  const Trace &Run;
  DenseSet<uint64_t> Results; ///< The signatures of its steps.
};

class CauseFinder {
public:
  CauseFinder(const Machine &Before, const Machine &After)
      : Old(Before), New(After) {
    for (Walker *Each : {&Old, &New})
      for (StepIndex Step = 0; Step != Each->Run.Steps.size(); ++Step)
        Each->Results.insert(Each->signatureOf(Step));
  }

  Trail find(const Difference &Found, const Alignment &Paths) {
    Steps.Paths = Paths;
    Result.Shows = Found.Is;
    Result.ShownIn = Found.Reg;
    Result.Address = Found.Address;
    if (Found.Old.Step)
      Result.Wanted = Found.Old.Value;
    if (Found.New.Step)
      Result.Seen = Found.New.Value;
    // Against a call, it does not matter where a return goes.
    if (Found.Is == Symptom::Callee && Found.New.Step &&
        Old.at(Found.Old.Step)->Calls != New.at(Found.New.Step)->Calls)
      (Old.at(Found.Old.Step)->Calls ? Result.Seen : Result.Wanted) = Bits();
    StepIndex End = std::min<size_t>(New.Run.stepOf(Found.Observation),
                                     New.Run.Steps.size() - 1);
    Result.Shown = New.instrAt(Found.New.Step ? Found.New.Step : End);
    if (auto [From, To] = Paths.Fork; To)
      descend(From, Old.Run.sourcesOf(From), To, New.Run.sourcesOf(To),
              Cause::OtherWay);
    else
      findFrom(Found, End);
    describeRun(Found, End);
    return std::move(Steps);
  }

private:
  /// A step of the same kind that the other run does not have.
  static StepIndex lookAlike(const Walker &In, const Walker &Other,
                             StepIndex Step, size_t Observation) {
    for (StepIndex Each = Observation ? In.Run.stepOf(Observation - 1) : 0;
         Each != In.Run.stepOf(Observation); ++Each)
      if (In.at(Each) && In.at(Each)->Family == Other.at(Step)->Family &&
          !Other.Results.contains(In.signatureOf(Each)))
        return Each;
    return 0;
  }

  void findFrom(const Difference &Found, StepIndex End) {
    Evidence From = Found.Old, To = Found.New;
    if (!To.Step && Found.Is != Symptom::Callee)
      To.Sources = New.Run.sourcesOf(
          To.Step = lookAlike(New, Old, From.Step, Found.Observation));
    else if (!From.Step)
      From.Sources = Old.Run.sourcesOf(
          From.Step = lookAlike(Old, New, To.Step, Found.Observation));
    if (Found.Is == Symptom::Callee && To.Step)
      for (auto [Seen, Side] : {std::pair(&From, &Old), {&To, &New}})
        Seen->Sources = Side->Run.sourcesOf(Seen->Sources[0].Writer);
    if (From.Step && To.Step)
      return descend(From.Step, From.Sources, To.Step, To.Sources,
                     Cause::OtherResult);
    Result.Is = To.Step ? Cause::ExtraEffect : Cause::MissingEffect;
    Result.Reader = New.instrAt(To.Step ? To.Step : End);
    Result.OldReader = Old.instrAt(From.Step);
  }

  /// A pair of reads in the same role that differ. Exchanged ones come last,
  /// since the instruction may commute.
  static std::pair<const Source *, const Source *>
  differingRead(ArrayRef<Source> From, ArrayRef<Source> To) {
    auto Lacks = [](ArrayRef<Source> All, const Source &One) {
      return none_of(
          All, [&](const Source &Each) { return Each.Value == One.Value; });
    };
    const auto *Lost =
        find_if(From, [&](const Source &Each) { return Lacks(To, Each); });
    const auto *Gained =
        find_if(To, [&](const Source &Each) { return Lacks(From, Each); });
    if (Lost != From.end() && Gained != To.end())
      return {Lost, Gained};
    for (const Source &Is : To)
      for (const Source &Was : From)
        if (Was.Operand == Is.Operand && !Is.Value.refines(Was.Value))
          return {&Was, &Is};
    return {};
  }

  void descend(StepIndex From, ArrayRef<Source> OldReads, StepIndex To,
               ArrayRef<Source> NewReads, Cause::Kind Otherwise) {
    for (;;) {
      Result.Reader = New.instrAt(Steps.NewReader = To);
      Result.OldReader = Old.instrAt(Steps.OldReader = From);
      auto [Lost, Gained] = differingRead(OldReads, NewReads);
      if (!Lost) {
        Result.Is = Otherwise;
        if (Otherwise == Cause::OtherResult)
          blameStores(From, To);
        return;
      }
      Half Part = halfThatDiffers(Lost->Value, Gained->Value);
      auto Chain =
          New.chainOf(To, writerOf(Part, NewReads, *Gained), Part, Old);
      auto OldChain =
          Old.chainOf(From, writerOf(Part, OldReads, *Lost), Part, New);
      From = OldChain.back().second->Writer;
      To = Chain.back().second->Writer;
      Result.OldValue = Lost->Value;
      Result.NewValue = Gained->Value;
      Result.Reg = Gained->Reg;
      if (!Old.at(From) || !New.at(To) ||
          Old.at(From)->Family != New.at(To)->Family || Old.at(From)->Calls ||
          Old.Results.contains(New.signatureOf(To)) ||
          New.Results.contains(Old.signatureOf(From))) {
        Steps.OldChain = to_vector(concat<StepIndex>(make_first_range(OldChain),
                                                     MutableArrayRef(From)));
        Steps.NewChain = to_vector(
            concat<StepIndex>(make_first_range(Chain), MutableArrayRef(To)));
        return blameRead(Chain, *OldChain.back().second);
      }
      OldReads = Old.Run.sourcesOf(From);
      NewReads = New.Run.sourcesOf(To);
      Otherwise = Cause::OtherResult;
    }
  }

  /// If a load sees a store in only one of the runs.
  void blameStores(StepIndex From, StepIndex To) {
    auto StoreSeenBy = [](const Walker &Side, StepIndex Load) {
      for (const Source &Each : Side.Run.sourcesOf(Load))
        if (!Each.Reg)
          return Side.instrAt(Each.Writer);
      return InstrIndex();
    };
    InstrIndex Was = StoreSeenBy(Old, From), Is = StoreSeenBy(New, To);
    if (Was.isValid() == Is.isValid() || Old.at(From)->Kind != New.at(To)->Kind)
      return;
    Result.Is = Cause::OtherMemory;
    Result.OldProducer = Was;
    Result.NewProducer = Is;
  }

  void blameRead(ArrayRef<std::pair<StepIndex, const Source *>> Chain,
                 const Source &Origin) {
    Result.Is = Cause::OtherInput;
    Result.OldProducer = Old.producerAt(Origin.Writer);
    Result.NewProducer = New.producerAt(Chain.back().second->Writer);
    for (auto [Step, Read] : Chain) {
      ArrayRef<Operand> All = New.Code.operandsOf(*New.at(Step));
      if (!Read->Reg || Read->Operand >= All.size())
        continue;
      if (Step == Chain.front().first)
        Result.Operand = All[Read->Operand].site();
      // What comes in and is no argument has no writer, and no stored value.
      ByteRange Bytes = All[Read->Operand].Bytes;
      if (New.at(Read->Writer) &&
          (New.overwrote(Read->Writer, Bytes, Result.OldValue) ||
           (!Origin.Writer && Origin.Reg == Read->Reg &&
            New.isFirstWriter(Read->Writer, Bytes)))) {
        Result.Destroyer = New.instrAt(Read->Writer);
        Result.Destroyed = Read->Reg;
        return;
      }
    }
  }

  void describeRun(const Difference &Found, StepIndex End) {
    for (auto [Step, Block] : New.Run.Path)
      if (Step <= End)
        Result.Path.push_back(Block);
    for (auto [Side, Seen] : {std::pair(&Old, &Found.Old), {&New, &Found.New}})
      for (StepIndex Step : closureOf(
               Side->Run, rootsOf(Side->Run, *Seen, Found.Observation, true)))
        for (const Lever &Each : Side->Run.leversOf(Step))
          if (Each.Is == Lever::FromOutside &&
              Listed.insert(Each.Asked.name()).second)
            Result.Inputs.push_back({Each.Asked, Each.Reg, Each.A});
    stable_sort(Result.Inputs, [](const auto &A, const auto &B) {
      auto Rank = [](const Input &Of) {
        return std::tuple(Of.Epoch, Of.Is == Input::Memory,
                          Of.Address + Of.Bytes[0]);
      };
      return Rank(A.Asked) < Rank(B.Asked);
    });
  }

  Walker Old, New;
  Trail Steps;
  Cause &Result = Steps.Why;
  DenseSet<uint64_t> Listed;
};

} // namespace

Trail findCause(const Machine &Old, const Machine &New, const Difference &Found,
                const Changes &Changed) {
  return CauseFinder(Old, New).find(
      Found, alignPaths(Old, New, Found.Observation, Changed));
}

} // namespace mirfix::values
