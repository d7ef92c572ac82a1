#include "values/Observations.h"

#include "values/Omissions.h"

using namespace llvm;

namespace mirfix::values {
namespace {

using Item = Observation::Item;

/// One run, from an observation up to the next.
struct Segment {
  Segment(const Machine &Runner, size_t Index)
      : Code(Runner.Code), Run(Runner.Run),
        Accesses(Run.accessesBefore(Index)) {
    if (Index == Run.Observations.size())
      return;
    Step = Run.stepOf(Index);
    Instr = &Code.Instrs[Run.Steps[Step].Instr];
    Items = Run.itemsOf(Index);
  }

  uint64_t stackPointer() const {
    return Items.empty() ? 0 : Items[1].Value.Value;
  }
  Evidence of(const Item &Seen) const {
    return {Step,
            ArrayRef(Run.Sources).slice(Seen.FirstSource, Seen.NumSources),
            Seen.Value};
  }
  Evidence of(const Access *Store) const {
    return Store
               ? Evidence{Store->Step, Run.sourcesOf(Store->Step), Store->Value}
               : Evidence();
  }

  const Program &Code;
  const Trace &Run;
  ArrayRef<Access> Accesses;
  StepIndex Step = 0;
  const Instruction *Instr = nullptr; ///< Null if the run ends without one.
  ArrayRef<Item> Items;
};

/// What a segment did to a byte.
struct ByteHistory {
  const Access *FirstLoad = nullptr; ///< If it came before any store.
  const Access *LastStore = nullptr;
};

class SegmentComparison {
public:
  SegmentComparison(const Machine &Before, const Machine &After, size_t Index,
                    Agreement &Result)
      : Old(Before, Index), New(After, Index), Index(Index), Result(Result) {}

  std::optional<Difference> run() {
    // It may be on its way still. But a store too many is wrong already.
    if (!New.Instr && New.Run.End == Stop::OutOfSteps)
      return compareMemory();
    if (!New.Instr)
      return Difference{Symptom::Callee, Index, Old.of(Old.Items[0]), {}};
    for (auto Compare : {&SegmentComparison::compareCallees,
                         &SegmentComparison::compareRegisters,
                         &SegmentComparison::compareMemory})
      if (std::optional<Difference> Found = (this->*Compare)())
        return Found;
    if (Old.Instr->Mask != ~0U && New.Instr->Mask == ~0U && !New.Instr->Leaves)
      omit({});
    return std::nullopt;
  }

private:
  void omit(Register Reg) {
    // LLVM's own late passes leave the results off the returns that they make.
    auto NumExits = [](const Program &Side) {
      return count_if(Side.Blocks,
                      [](const BasicBlock &Each) { return Each.Leaves; });
    };
    if (Old.Instr->Leaves && New.Code.FrameIsFinal &&
        (Old.Instr->Opcode != New.Instr->Opcode ||
         NumExits(Old.Code) < NumExits(New.Code)))
      return;
    Result.Omissions.push_back(
        {Old.Run.Steps[Old.Step].Instr, New.Run.Steps[New.Step].Instr, Reg});
  }
  bool bothHaveFrames() const {
    return Old.Code.FrameIsFinal && New.Code.FrameIsFinal;
  }

  std::optional<Difference> compareCallees() {
    const Item &From = Old.Items[0], &To = New.Items[0];
    // Some returns name their address, and others do not.
    bool HasTarget = Old.Instr->Calls ||
                     (bothHaveFrames() && From.Value.Value && To.Value.Value);
    if (Old.Instr->Calls != New.Instr->Calls ||
        Old.Instr->Leaves != New.Instr->Leaves ||
        (HasTarget && !To.Value.refines(From.Value)))
      return Difference{Symptom::Callee, Index, Old.of(From), New.of(To)};
    return std::nullopt;
  }

  std::optional<Difference> compareRegisters() {
    for (const Item &From : Old.Items.drop_front(2)) {
      if (From.Is == Item::Owed && !bothHaveFrames())
        continue;
      bool IsNamed = From.Value.Undefined == lowBits(8ULL * From.Bytes.Size) ||
                     From.Is == Item::Owed;
      size_t Rank = &From - Old.Items.begin();
      if (Rank < New.Items.size() && New.Items[Rank].Reg == From.Reg &&
          New.Items[Rank].Value == From.Value)
        continue;
      // The bytes of a virtual register are in another place in each function.
      if (From.Reg.isVirtual()) {
        if (Rank < New.Items.size() && New.Items.size() == Old.Items.size() &&
            !New.Items[Rank].Value.refines(From.Value))
          return Difference{Symptom::InRegister, Index, Old.of(From),
                            New.of(New.Items[Rank]), New.Items[Rank].Reg};
        continue;
      }
      for (const Item &To : New.Items.drop_front(2)) {
        Bits Now = From.Value;
        for (unsigned At = 0; At != From.Bytes.Size && To.Is == From.Is; ++At)
          for (unsigned Other = 0; Other != To.Bytes.Size; ++Other)
            if (From.Bytes[At] == To.Bytes[Other]) {
              Now = Now.withByte(At, To.Value.byte(Other));
              IsNamed = true;
            }
        if (!Now.refines(From.Value))
          return Difference{Symptom::InRegister, Index, Old.of(From),
                            New.of(To), To.Reg};
      }
      if (!IsNamed && isDropped(From.Bytes, New.Code, *New.Instr))
        omit(From.Reg);
    }
    return std::nullopt;
  }

  bool isVisible(const Access &Store) const {
    bool IsCall = Old.Instr->Calls && New.Instr,
         Returns = IsCall && !Old.Instr->Leaves;
    switch (Store.Is) {
    case Zone::Heap:
    case Zone::Constant:
      return Store.IsStore;
    case Zone::Argument:
      return Store.IsStore && IsCall;
    case Zone::Dynamic:
      return Store.IsStore && Old.Code.FrameIsFinal == New.Code.FrameIsFinal;
    case Zone::Variable:
    case Zone::Outgoing:
      return Store.IsStore && Returns;
    default:
      return false;
    }
  }

  /// Most passes keep the stores, and their order.
  bool haveSameStores() const {
    auto Visible = [&](const Segment &Side) {
      return make_filter_range(
          Side.Accesses, [&](const Access &Each) { return isVisible(Each); });
    };
    auto Olds = Visible(Old), News = Visible(New);
    // NOLINTNEXTLINE(llvm-use-ranges): older releases take no predicate.
    return std::equal(
        Olds.begin(), Olds.end(), News.begin(), News.end(),
        [&](const Access &From, const Access &To) {
          return From.Size == To.Size && To.Value.refines(From.Value) &&
                 From.Is == To.Is &&
                 To.Address - From.Address ==
                     (From.Is == Zone::Outgoing
                          ? New.stackPointer() - Old.stackPointer()
                          : 0);
        });
  }

  static DenseMap<uint64_t, ByteHistory> historiesOf(const Segment &Side) {
    DenseMap<uint64_t, ByteHistory> Histories;
    for (const Access &Each : Side.Accesses)
      for (unsigned At = 0; At != Each.Size; ++At) {
        ByteHistory &Own = Histories[(Each.Address + At) & lowBits(63)];
        if (Each.IsStore)
          Own.LastStore = &Each;
        else if (!Own.LastStore && !Own.FirstLoad)
          Own.FirstLoad = &Each;
      }
    return Histories;
  }

  /// For those that are volatile or opaque, each one counts.
  std::optional<Difference> compareEffects(const Segment &Own,
                                           const Segment &Other) const {
    auto Counts = [](const Access &Each) {
      return !Each.Size || (Each.IsVolatile && Each.Is == Zone::Heap);
    };
    if (none_of(Own.Accesses, Counts))
      return std::nullopt;
    bool HasValues = none_of(Old.Accesses, [](const Access &Each) {
      return Each.IsStore && Each.Value.Undefined && Each.Is == Zone::Heap;
    });
    auto KeyOf = [&](const Access &Each, unsigned At) {
      return mix(Each.Address + At,
                 !HasValues
                     ? 0
                     : (Each.Size ? Each.Value.byte(At) : Each.Value).hash()) >>
             1;
    };
    DenseMap<uint64_t, int> Left;
    for (const Access &Each : Other.Accesses)
      for (unsigned At = 0; Each.IsStore && (!At || At < Each.Size); ++At)
        ++Left[KeyOf(Each, At)];
    for (const Access &Each : Own.Accesses)
      for (unsigned At = 0; Counts(Each) && (!At || At < Each.Size); ++At)
        if (!Left[KeyOf(Each, At)]--)
          return Difference{Each.Size ? Symptom::InMemory
                                      : Symptom::OpaqueEffect,
                            Index,
                            Old.of(&Own == &Old ? &Each : nullptr),
                            New.of(&Own == &New ? &Each : nullptr),
                            {},
                            Each.Address};
    return std::nullopt;
  }

  std::optional<Difference> compareMemory() {
    if (haveSameStores())
      return std::nullopt;
    std::array Histories{historiesOf(Old), historiesOf(New)};
    for (bool IsOld : {true, false})
      for (const Access &Each : (IsOld ? Old : New).Accesses) {
        // A pass may learn that a store is an argument, and never the reverse.
        if (!isVisible(Each) ||
            (IsOld ? !New.Instr : Each.Is == Zone::Outgoing))
          continue;
        uint64_t Shift = Each.Is == Zone::Outgoing
                             ? New.stackPointer() - Old.stackPointer()
                             : 0;
        for (uint64_t Address = Each.Address;
             Address != Each.Address + Each.Size; ++Address) {
          ByteHistory From = Histories[0].lookup(Address & lowBits(63)),
                      To = Histories[1].lookup((Address + Shift) & lowBits(63));
          // A store of what was there changes nothing.
          const Access *Was = From.LastStore ? From.LastStore : To.FirstLoad;
          const Access *Is = To.LastStore ? To.LastStore : From.FirstLoad;
          if ((IsOld ? From : To).LastStore != &Each ||
              (!IsOld && From.LastStore))
            continue;
          Bits Wanted = Was ? Was->Value.byte(Address - Was->Address) : Bits();
          if (Wanted.Undefined != 0xFF &&
              !(Was && Is &&
                Is->Value.byte(Address + Shift - Is->Address).refines(Wanted)))
            return Difference{
                Symptom::InMemory,    Index, Old.of(From.LastStore),
                New.of(To.LastStore), {},    Each.Address};
        }
      }
    std::optional<Difference> Lost =
        New.Instr ? compareEffects(Old, New) : std::nullopt;
    return Lost ? Lost : compareEffects(New, Old);
  }

  Segment Old, New;
  size_t Index;
  Agreement &Result;
};

} // namespace

Agreement compareRuns(const Machine &Old, const Machine &New) {
  Agreement Result;
  for (size_t &Index = Result.NumObservations;
       Index != Old.Run.Observations.size(); ++Index) {
    Result.Differs = SegmentComparison(Old, New, Index, Result).run();
    if (Result.Differs || Index == New.Run.Observations.size())
      break;
  }
  return Result;
}

} // namespace mirfix::values
