// What comparing two functions has come to.

#pragma once

#include "values/Program.h"
#include "values/World.h"

#include <set>

namespace mirfix::values {

enum class Verdict : uint8_t {
  Same,
  // Unknown, and why.
  NotReached,
  OutOfBudget,
  NotSelected,
  OnlyWhenForced,
  OnlyWhenInexact,
  OtherValue, ///< It got one, and no run showed that to matter.
  Changed,
};

/// Why a verdict is unknown.
const char *reasonFor(Verdict Unknown);

/// How a difference shows.
enum class Symptom : uint8_t {
  Callee,     ///< It calls or returns to another place, or not at all.
  InRegister, ///< An argument, a result or a register of the caller's.
  InMemory,
  OpaqueEffect, ///< Of an instruction that has no meaning.
};

/// A place in each function that is invalid is the entry, or does not exist.
struct Cause {
  enum Kind : uint8_t {
    OtherInput,    ///< Reader gets another value in Reg.
    NoInput,       ///< It gets none on any path, and there is no run.
    OtherResult,   ///< It has the same inputs.
    OtherMemory,   ///< It loads from the same address, after other stores.
    OtherWay,      ///< It branches or is skipped differently.
    ExtraEffect,   ///< Nothing did this before the pass.
    MissingEffect, ///< Reader is the call or return that comes without it.
  };

  Kind Is = OtherResult;
  InstrIndex Reader, OldReader;
  unsigned Operand = Site::None;
  Register Reg;
  Bits OldValue, NewValue;
  InstrIndex OldProducer, NewProducer;
  /// It overwrites the value on its way to the reader.
  InstrIndex Destroyer;
  Register Destroyed;

  // The run.
  Symptom Shows = Symptom::Callee;
  InstrIndex Shown; ///< Where the difference is seen.
  Register ShownIn;
  uint64_t Address = 0;
  std::optional<Bits> Wanted, Seen;
  bool IsExact = false;
  struct Given {
    Input Asked;
    Register Reg;
    uint64_t Value;
  };
  std::vector<Given> Inputs;
  std::vector<BlockIndex> Path;
};

/// A call or return that no longer names what it did. The program is the same,
/// until a later pass believes that.
struct Omission {
  InstrIndex Old, New;
  Register Reg; ///< None for the register mask.

  auto operator<=>(const Omission &Other) const {
    return std::pair(New, Reg.id()) <=> std::pair(Other.New, Other.Reg.id());
  }
};

struct Outcome {
  IndexedVector<InstrIndex, Verdict> Verdicts; ///< Of the later function.
  std::optional<Cause> Found = {};
  std::set<Omission> Omissions = {};
};

} // namespace mirfix::values
