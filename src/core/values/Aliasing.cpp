#include "values/Aliasing.h"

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

  std::array<SmallVector<int>, 2>
      Accesses; ///< A load, or the value of a store.
  std::array<std::bitset<256>, 2> Loaded;
  std::array<uint64_t, 2> Base = {}; ///< Of the last access.
  bool HasMixedBases = false, IsStoredTo = false;
};

} // namespace

bool restsOnCoincidence(const Machine &Old, const Machine &New,
                        const Difference &Found,
                        std::pair<StepIndex, StepIndex> Fork, bool IsExact) {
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
        Byte.HasMixedBases |=
            Each.Is == Zone::Dynamic ||
            (!IsExact && (Each.Is != Zone::Heap || Old.Code.HasAllocas));
        Byte.IsStoredTo |= Each.IsStore;
        Byte.Accesses[Own].push_back(Each.IsStore ? Value : Traffic::Load);
        if (!Each.IsStore)
          Byte.Loaded[Own].set(Value);
      }
  }
  return any_of(ByAddress, [&](const auto &Each) {
    const auto &[Address, Byte] = Each;
    bool IsSeen = Found.Is == Symptom::InMemory &&
                  Address - Found.Address < 8 && !Fork.first;
    return Byte.HasMixedBases && Byte.IsStoredTo &&
           (IsSeen || Byte.Loaded[0] != Byte.Loaded[1]) &&
           !Byte.Accesses[0].empty() && !Byte.Accesses[1].empty() &&
           Byte.isReordered();
  });
}

} // namespace mirfix::values
