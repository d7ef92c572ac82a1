#include "values/Matching.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;

namespace mirfix {
namespace {

struct Side {
  const Snapshot &Function;
  IndexedVector<OpIndex, Pairing> &Pairs;
  bool IsOld;
  std::vector<OpIndex> Left = {}; ///< Those without a partner.
  IndexedVector<BlockIndex, unsigned> Regions = {};

  const Operation &operator[](OpIndex Op) const { return Function.Ops[Op]; }
  unsigned regionOf(OpIndex Op) const {
    return Regions[Function.Ops[Op].Block];
  }
  void dropPaired() {
    erase_if(Left, [&](OpIndex Op) { return Pairs[Op].Partner.isValid(); });
  }
};

/// Unpaired operations in a row, and what stands before and after them.
struct Run {
  IndexRange<OpIndex> Ops;
  uint64_t Above, Below;
};

class Matcher {
public:
  Matcher(const Snapshot &Before, const Snapshot &After, Matching &Out)
      : Old{Before, Out.Old, true}, New{After, Out.New, false},
        KeptEdges(Before.Edges == After.Edges &&
                  Before.BlockNumbers.size() == After.BlockNumbers.size()) {}

  void run() {
    if (KeptEdges)
      pairUnchangedEnds();
    for (Side *Each : {&Old, &New}) {
      append_range(Each->Left, Each->Function.Ops.indices());
      Each->dropPaired();
    }
    auto Hash = [](unsigned Level) {
      return [Level](const Side &S, OpIndex Op) { return S[Op].Hashes[Level]; };
    };
    auto InRegion = [](auto Key) {
      return [Key](const Side &S, OpIndex Op) {
        return mix(Key(S, Op), S.regionOf(Op));
      };
    };
    auto Registers = [](const Side &S, OpIndex Op) {
      return mix(S[Op].ReadCells, S[Op].WrittenCells);
    };

    auto AndRegisters = [&](auto Key) {
      return InRegion([=](const Side &S, OpIndex Op) {
        return mix(Key(S, Op), Registers(S, Op));
      });
    };
    pairBy(Hash(3), Unique);
    if (!KeptEdges)
      pairBy(Hash(2), Unique);
    Anchoring = false;
    findRegions();
    pairBy(AndRegisters(Hash(3)), InOrder);
    pairBy(InRegion(Hash(3)), InOrder);
    if (KeptEdges)
      pairBy(AndRegisters(Hash(0)), InOrder);
    for (unsigned Level : {2, 1})
      pairBy(InRegion(Hash(Level)), InOrder);
    pairBy(Hash(3), InOrder);
    pairBy(InRegion([](const Side &S, OpIndex Op) {
             // Those without inputs have nothing in common.
             return !S[Op].Inputs ? mix(S.IsOld, Op.number())
                                  : mix(S[Op].Inputs, S[Op].WrittenCells);
           }),
           InOrder);
    pairBy(AndRegisters(Hash(0)), InOrder);
    pairBy(AndRegisters([](const Side &S, OpIndex Op) { return S[Op].Opcode; }),
           InOrder);
    pairBy(InRegion(Hash(0)), InOrder);
    pairBy(Hash(1), Unique);

    linkRuns(/*WithRewritten=*/true, [&](const Run &Was, const Run &Is) {
      for (OpIndex Op : Was.Ops)
        Old.Pairs[Op].Hunk = Was.Ops.End.number();
      for (OpIndex Op : Is.Ops)
        New.Pairs[Op].Hunk = Was.Ops.End.number();
    });
    auto InHunk = [](auto Key) {
      return [Key](const Side &S, OpIndex Op) {
        return mix(mix(Key(S, Op), S.Pairs[Op].Hunk), S.regionOf(Op));
      };
    };
    pairBy(InHunk(Registers), InOrder);
    pairBy(InRegion(Registers), InOrder);
    pairBy(InHunk([](const Side &S, OpIndex Op) {
             return mix(S[Op].Opcode, S[Op].WrittenCells);
           }),
           InOrder);
    // The allocator may fold a spill into an instruction.
    auto CanReplace = [&](OpIndex A, OpIndex B) {
      return Old.Function.HasVirtual ||
             (Old[A].Loads == New[B].Loads && Old[A].Stores == New[B].Stores);
    };
    linkRuns(/*WithRewritten=*/false, [&](const Run &Was, const Run &Is) {
      if (Was.Ops.size() == Is.Ops.size() && Was.Above == Is.Above &&
          Was.Below == Is.Below &&
          !Old.Pairs[Was.Ops.Begin].Partner.isValid() &&
          std::equal(Was.Ops.begin(), Was.Ops.end(), Is.Ops.begin(),
                     CanReplace))
        for (auto [A, B] : zip(Was.Ops, Is.Ops))
          pair(A, B);
    });
    for (OpIndex Op : New.Pairs.indices())
      if (OpIndex Partner = New.Pairs[Op].Partner; Partner.isValid())
        New.Pairs[Op].IsPlaced =
            KeptEdges ? Old[Partner].Block == New[Op].Block
                      : Anchored.contains({Old[Partner].Block, New[Op].Block});
  }

private:
  enum Choice { Unique, InOrder };

  void pair(OpIndex Was, OpIndex Is) {
    assert(!Old.Pairs[Was].Partner.isValid() &&
           !New.Pairs[Is].Partner.isValid());
    Old.Pairs[Was].Partner = Is;
    New.Pairs[Is].Partner = Was;
    Old.Pairs[Was].IsExact = New.Pairs[Is].IsExact =
        Old[Was].shape() == New[Is].shape();
    if (!KeptEdges && Anchoring)
      Anchored.insert({Old[Was].Block, New[Is].Block});
  }

  /// Most of most functions is as it was.
  void pairUnchangedEnds() {
    auto NextBlock = [](const Side &S, OpIndex First, BlockIndex Block) {
      IndexRange<OpIndex> Ops{First, First};
      while (Ops.End != S.Function.Ops.next() && S[Ops.End].Block == Block)
        ++Ops.End;
      return Ops;
    };
    auto AreAlike = [&](OpIndex A, OpIndex B) {
      return Old[A].Hashes.back() == New[B].Hashes.back() &&
             (Old[A].WrittenCells == New[B].WrittenCells ||
              Old.Function.HasVirtual != New.Function.HasVirtual);
    };
    OpIndex NextOld(0), NextNew(0);
    for (BlockIndex Block : Old.Function.BlockNumbers.indices()) {
      IndexRange Were = NextBlock(Old, NextOld, Block),
                 Are = NextBlock(New, NextNew, Block);
      NextOld = Were.End;
      NextNew = Are.End;
      for (; !Were.empty() && !Are.empty() && AreAlike(Were.Begin, Are.Begin);
           ++Were.Begin, ++Are.Begin)
        pair(Were.Begin, Are.Begin);
      while (!Were.empty() && !Are.empty() && AreAlike(Were.back(), Are.back()))
        pair(--Were.End, --Are.End);
    }
  }

  template <typename Key> void pairBy(Key KeyOf, Choice How) {
    if (Old.Left.empty() || New.Left.empty())
      return;
    auto Sorted = [&](const Side &S) {
      std::vector<std::pair<uint64_t, OpIndex>> Keyed;
      Keyed.reserve(S.Left.size());
      for (OpIndex Op : S.Left)
        Keyed.emplace_back(KeyOf(S, Op), Op);
      std::sort(Keyed.begin(), Keyed.end());
      return Keyed;
    };
    auto AllOld = Sorted(Old), AllNew = Sorted(New);
    for (ArrayRef Were(AllOld), Are(AllNew); !Were.empty() && !Are.empty();) {
      uint64_t Least = std::min(Were[0].first, Are[0].first);
      auto HasLeast = [&](const auto &Each) { return Each.first == Least; };
      size_t NumOld = Were.take_while(HasLeast).size(),
             NumNew = Are.take_while(HasLeast).size();
      if (NumOld == NumNew && (How == InOrder || NumOld == 1))
        for (size_t Index = 0; Index != NumOld; ++Index)
          pair(Were[Index].second, Are[Index].second);
      Were = Were.drop_front(NumOld);
      Are = Are.drop_front(NumNew);
    }
    Old.dropPaired();
    New.dropPaired();
  }

  /// Blocks without an anchor all share one region.
  void findRegions() {
    unsigned NumOld = Old.Function.BlockNumbers.size(),
             NumNew = New.Function.BlockNumbers.size();
    IntEqClasses Shared(NumOld + NumNew);
    BitVector IsAnchored(NumOld + NumNew);
    auto Join = [&](unsigned Was, unsigned Is) {
      Shared.join(Was, NumOld + Is);
      IsAnchored.set(Was).set(NumOld + Is);
    };
    for (unsigned Block = 0; KeptEdges && Block != NumOld; ++Block)
      Join(Block, Block);
    for (OpIndex Op : Old.Pairs.indices())
      if (OpIndex Partner = Old.Pairs[Op].Partner;
          !KeptEdges && Partner.isValid())
        Join(Old[Op].Block.number(), New[Partner].Block.number());
    Shared.compress();
    for (unsigned Block = 0; Block != NumOld + NumNew; ++Block)
      (Block < NumOld ? Old : New)
          .Regions.push_back(IsAnchored[Block] ? Shared[Block] + 1 : 0);
  }

  static std::vector<Run> runsOf(const Side &S, bool WithRewritten) {
    std::vector<Run> Runs;
    for (OpIndex Op : S.Pairs.indices()) {
      if (WithRewritten ? S.Pairs[Op].IsExact : S.Pairs[Op].Partner.isValid())
        continue;
      if (Runs.empty() || Runs.back().Ops.End != Op ||
          S[Op - 1].Block != S[Op].Block)
        Runs.push_back({{Op, Op}, 0, 0});
      ++Runs.back().Ops.End;
    }
    // A neighbour goes by its old index, and a block's end by its region.
    for (Run &Each : Runs) {
      auto [First, End] = Each.Ops;
      auto Neighbour = [&](bool Exists, OpIndex Op) -> uint64_t {
        if (!Exists || S[Op].Block != S[Each.Ops.Begin].Block)
          return uint64_t(1) << 32 | S.regionOf(Each.Ops.Begin);
        return (S.IsOld ? Op : S.Pairs[Op].Partner).number();
      };
      Each.Above = Neighbour(First != OpIndex(0),
                             First == OpIndex(0) ? First : First - 1);
      Each.Below = Neighbour(End != S.Function.Ops.next(), End);
    }
    return Runs;
  }

  void linkRuns(bool WithRewritten,
                function_ref<void(const Run &, const Run &)> Link) {
    std::vector<Run> Were = runsOf(Old, WithRewritten),
                     Are = runsOf(New, WithRewritten);
    DenseMap<uint64_t, const Run *> ByAbove, ByBelow;
    for (const Run &Each : Were) {
      ByAbove[Each.Above] = &Each;
      ByBelow[Each.Below] = &Each;
    }
    // A neighbour says more than the top of a block.
    for (const Run &Each : Are) {
      const Run *Above = ByAbove.lookup(Each.Above),
                *Below = ByBelow.lookup(Each.Below);
      if (const Run *Was =
              Above && !(Below && Each.Above >> 32) ? Above : Below)
        Link(*Was, Each);
    }
  }

  Side Old, New;
  bool KeptEdges, Anchoring = true;
  DenseSet<std::pair<BlockIndex, BlockIndex>> Anchored;
};

} // namespace

Matching::Matching(const Snapshot &Before, const Snapshot &After)
    : Old(Before.Ops.size()), New(After.Ops.size()) {
  Matcher(Before, After, *this).run();
}

} // namespace mirfix
