#include "values/Aliasing.h"

#include "values/Slices.h"

#include <bitset>
#include <unordered_map>

using namespace llvm;

namespace mirfix::values {

/// For each step, the sum of the names of the inputs in its address.
static std::vector<uint64_t> basesOf(const Machine &Side) {
  const Trace &Run = Side.Run;
  std::vector<uint64_t> OfAddress(Run.Steps.size()), OfResult(Run.Steps.size());
  for (StepIndex Step = 0; Step != Run.Steps.size(); ++Step) {
    const Instruction *Instr = Side.instrAt(Step);
    bool Loads = false;
    for (auto [At, Each] : enumerate(Run.sourcesOf(Step))) {
      Loads |= !Each.Reg;
      if (!Each.Reg || Each.Operand != Instr->Tested)
        (At < Run.Steps[Step].NumAddressSources ? OfAddress : OfResult)[Step] +=
            OfResult[Each.Writer];
    }
    for (const Lever &Each : Run.leversOf(Step))
      if (Each.Is == Lever::FromOutside) {
        OfResult[Step] += Each.Asked.name();
        Loads = true;
      }
    // A base that is written back stays one.
    if (Instr && Side.Code.numDefs(*Instr) > Loads)
      OfResult[Step] += OfAddress[Step];
  }
  return OfAddress;
}

namespace {

/// What the two runs did to a byte of memory.
struct Traffic {
  static constexpr int Load = -1;

  /// Whether they first differ in the order of accesses, or by one that is left
  /// out, and not in what is stored.
  bool isReordered() const {
    auto [Old, New] = std::ranges::mismatch(Accesses[0], Accesses[1]);
    if (Old == Accesses[0].end() || New == Accesses[1].end())
      return Old != Accesses[0].end() || New != Accesses[1].end();
    return std::find(Old, Accesses[0].end(), *New) != Accesses[0].end() ||
           std::find(New, Accesses[1].end(), *Old) != Accesses[1].end() ||
           *Old == Load || *New == Load;
  }

  /// Whether the same accesses are there, and no pass may reorder them.
  bool hasToKeepOrder(Promises &Known) const {
    return Accesses[0].size() == Accesses[1].size() &&
           all_of(Storers, [&](InstrIndex Store) {
             return all_of(Users, [&](InstrIndex Each) {
               return Known.mayMeet(Store, Each);
             });
           });
  }

  SmallVector<InstrIndex, 2> Users, Storers; ///< In the earlier function.
  std::array<SmallVector<int>, 2>
      Accesses; ///< A load, or the value of a store.
  std::array<std::bitset<256>, 2> Loaded;
  std::array<uint64_t, 2> Base = {}; ///< Of the last access.
  bool HasMixedBases = false, MayBeStray = false, IsStoredTo = false;
};

} // namespace

bool restsOnCoincidence(const Machine &Old, const Machine &New,
                        const Difference &Found,
                        std::pair<StepIndex, StepIndex> Fork, bool IsExact,
                        Promises &Known) {
  std::unordered_map<uint64_t, Traffic> ByAddress;
  for (const Machine *Side : {&Old, &New}) {
    std::vector<uint64_t> Bases = basesOf(*Side);
    size_t Own = Side == &New;
    StepIndex End = !Fork.first ? Side->Run.stepOf(Found.Observation)
                    : Own       ? Fork.second
                                : Fork.first;
    for (const Access &Each : Side->Run.Accesses)
      for (unsigned At = 0;
           At != Each.Size && Each.Is != Zone::Spill && Each.Step <= End;
           ++At) {
        Traffic &Byte = ByAddress[Each.Address + At];
        uint8_t Value = Each.Value.byte(At).Value;
        Byte.HasMixedBases |= std::exchange(Byte.Base[Own], Bases[Each.Step]) !=
                                  Bases[Each.Step] &&
                              !Byte.Accesses[Own].empty();
        // Arrays of variable size may be empty, and then lie on each other.
        Byte.MayBeStray |=
            Each.Is == Zone::Dynamic ||
            (!IsExact && (Each.Is != Zone::Heap || Old.Code.HasAllocas));
        Byte.IsStoredTo |= Each.IsStore;
        InstrIndex Instr = Side->Run.Steps[Each.Step].Instr;
        if (!Own && !is_contained(Byte.Users, Instr))
          Byte.Users.push_back(Instr);
        if (!Own && Each.IsStore && !is_contained(Byte.Storers, Instr))
          Byte.Storers.push_back(Instr);
        Byte.Accesses[Own].push_back(Each.IsStore ? Value : Traffic::Load);
        if (!Each.IsStore)
          Byte.Loaded[Own].set(Value);
      }
  }
  return any_of(ByAddress, [&](const auto &Each) {
    const auto &[Address, Byte] = Each;
    bool IsSeen = Found.Is == Symptom::InMemory &&
                  Address - Found.Address < 8 && !Fork.first;
    return (Byte.HasMixedBases || Byte.MayBeStray) && Byte.IsStoredTo &&
           (IsSeen || Byte.Loaded[0] != Byte.Loaded[1]) &&
           !Byte.Accesses[0].empty() && !Byte.Accesses[1].empty() &&
           Byte.isReordered() &&
           (Byte.MayBeStray || Byte.Storers.empty() ||
            !Byte.hasToKeepOrder(Known));
  });
}

/// How many accesses ahead one is looked for.
constexpr size_t MaxOvertaken = 32;
/// How far from a pointer its object is taken to reach.
constexpr uint64_t ObjectSpan = 0x10000;

static bool isOnHeap(const Access &Each) {
  return Each.Is == Zone::Heap && Each.Size;
}

std::optional<std::pair<Access, Access>> findReordered(const Machine &Old,
                                                       const Machine &New,
                                                       size_t NumObservations,
                                                       Promises &Known) {
  auto InstrOf = [&](const Access &Each) {
    return Old.Run.Steps[Each.Step].Instr;
  };
  for (size_t Index : seq(NumObservations)) {
    SmallVector<const Access *, 16> Left;
    for (const Access &Each : reverse(Old.Run.accessesBefore(Index)))
      if (isOnHeap(Each))
        Left.push_back(&Each);
    for (const Access &Now :
         make_filter_range(New.Run.accessesBefore(Index), isOnHeap)) {
      auto Last = Left.rbegin() + std::min(Left.size(), MaxOvertaken);
      auto Was = std::find_if(Left.rbegin(), Last, [&](const Access *Each) {
        return Each->Address == Now.Address && Each->IsStore == Now.IsStore &&
               Each->Size == Now.Size;
      });
      // The pass has merged or split it, so those that are left say nothing.
      if (Was == Last)
        break;
      for (const Access *Overtaken : make_range(Left.rbegin(), Was))
        if ((Overtaken->IsStore || Now.IsStore) &&
            Overtaken->Step != (*Was)->Step &&
            Known.mayMeet(InstrOf(*Overtaken), InstrOf(**Was)))
          return std::pair(*Overtaken, **Was);
      Left.erase(std::prev(Was.base()));
    }
  }
  return std::nullopt;
}

bool moveAccess(const Machine &Old, const Access &Moved, uint64_t To,
                World &Outside) {
  const Trace &Run = Old.Run;
  std::vector<StepIndex> Writers;
  for (const Source &Each :
       Run.sourcesOf(Moved.Step)
           .take_front(Run.Steps[Moved.Step].NumAddressSources))
    Writers.push_back(Each.Writer);
  auto IsNear = [&](uint64_t Address) {
    return Address - Moved.Address + ObjectSpan < 2 * ObjectSpan;
  };
  uint64_t Shift = To - Moved.Address;
  Writers = closureOf(Run, Writers);
  for (StepIndex Step : reverse(Writers))
    for (const Lever &Pointer : Run.leversOf(Step)) {
      if (Pointer.Is != Lever::FromOutside || !IsNear(Pointer.A) ||
          Pointer.Asked.Bytes.Size != Old.Code.PointerBytes)
        continue;
      for (Lever Each : Run.Levers)
        if (Each.Is == Lever::FromOutside && Each.Asked.Is == Input::Memory &&
            IsNear(Each.Asked.Address)) {
          Each.Asked.Address += Shift;
          Outside.write(Each.Asked, Each.A, 0,
                        Outside.read(Each.Asked).Unfiled);
        }
      Outside.write(Pointer.Asked, Pointer.A + Shift, 0);
      return true;
    }
  return false;
}

} // namespace mirfix::values
