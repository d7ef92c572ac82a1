// Makes up a World by running one of the two functions, so that it goes where a
// Navigator wants it. When the run goes elsewhere, the explorer finds the
// comparison behind that, and rewinds. Then it changes an input by what the
// comparison was off, or else forces the comparison's answer.

#pragma once

#include "values/Machine.h"
#include "values/Navigator.h"

namespace mirfix::values {

/// What inputs are like, unless their use calls for something else.
enum class Inputs : uint8_t { Wide, Small, Tiny, Mixed, Pointers, Floats };

struct Strategy {
  uint64_t Seed;
  Inputs Numbers;
  bool MayForce;
  size_t MaxSteps;
  bool KeepsInputs = false;
};

class Explorer {
public:
  Explorer(Machine &Runner, const IndexSet<BlockIndex> &Changed,
           Navigator::EdgeFilter IsGoal);

  /// It leaves the run in the machine. Rewinding may have left that stale, so a
  /// difference has to be confirmed by a run from the start.
  void explore(World &Into, const Strategy &NewWay);

  /// For a run that has used up its steps in a world that the other function
  /// made. It forces the way to an exit, and changes no input.
  void bringHome(World &In, size_t MaxSteps);

  Machine &Runner;
  Navigator Goals;

private:
  /// Runs on after a rewind, and says whether the run now does what is wanted.
  using Replay = llvm::function_ref<bool()>;

  // Explorer.cpp
  void begin(World &In, const Strategy &NewWay);
  void drive();
  bool finishBlock(size_t Depth);
  void exerciseGuard(StepIndex Step);
  void tryBoundary(StepIndex Step);
  bool steer(size_t Depth, BlockIndex Wanted);
  uint64_t makeInput(uint64_t Asker, unsigned Size, Extension Promise);
  bool refit();

  // Flips.cpp
  SmallVector<Lever, 8> leversBehind(ArrayRef<StepIndex> Steps) const;
  bool flip(ArrayRef<StepIndex> Decisions, Replay Works,
            BlockIndex Wanted = {});
  SmallVector<Lever, 8> inputsOf(const Lever &Test) const;
  bool adjustInputs(const Lever &Test, ArrayRef<Lever> Candidates,
                    ArrayRef<uint64_t> Values, Replay Works);
  std::optional<double> slopeOf(const Lever &Test, const Lever &From,
                                Replay Works);
  bool tryInput(const Lever &From, uint64_t Value, Replay Works);
  bool force(const Lever &Test, ArrayRef<uint64_t> Answers, Replay Works);
  bool wasAskedBefore(const Lever &Test);

  const Trace &Run;
  World *Outside = nullptr;
  Strategy Way = {};
  Dice Chance;
  llvm::DenseMap<uint64_t, Inputs> Uses; ///< By who asks for an input.
  IndexedVector<InstrIndex, uint8_t>
      Outcomes; ///< That a guard has yet to have.

  // Of the run at hand.
  StepIndex Settled = 0; ///< A flip before this step would undo a guard's.
  StepIndex Stale = 0;   ///< From here on a failed flip has spoilt the run.
  llvm::DenseMap<uint64_t, unsigned> FirstAsked; ///< By key: among the levers.
  size_t NumAsked = 0;
};

} // namespace mirfix::values
