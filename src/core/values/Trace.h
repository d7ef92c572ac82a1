// What a run did. Everything names its step, so that a run can be rewound, and
// a value can be followed back to where it came from.

#pragma once

#include "values/Frame.h"
#include "values/World.h"

namespace mirfix::values {

using StepIndex = uint32_t; ///< Step 0 stands for what nothing wrote.

struct Byte {
  uint8_t Value = 0, Undefined = 0;
  StepIndex Writer = 0;
};

/// One instruction as it ran, or one thing that came in at the entry.
struct Executed {
  InstrIndex Instr;
  uint32_t FirstSource = 0, FirstUndo = 0, FirstLever = 0;
  /// It depends on an unknown function, a forced answer or what is unsure.
  bool IsInexact = false;
  /// It depends on a broken promise, or an address that a pass may change.
  bool IsUnsure = false;
  bool IsSkipped = false; ///< Its predicate was false.
  bool Decides = false;   ///< It tested a predicate, or could have branched.
  bool IsGuard = false;   ///< It decides only whether it runs itself.
  bool IsOpaque = false;
  bool WritesAnywhere = false;   ///< Where it stores is inexact.
  uint8_t NumAddressSources = 0; ///< They come first.
  bool Continues = false;        ///< The packet or the call of the step before.
  uint64_t Signature = 0; ///< A hash of its kind, its inputs and its results.
};

/// A value that a step has read.
struct Source {
  static constexpr uint16_t FromMemory = values::Operand::None;

  StepIndex Writer;
  uint16_t Operand; ///< Its place among those of the Instruction.
  Register Reg;
  Bits Value;
};

struct Access {
  StepIndex Step;
  Zone Is;
  uint8_t Size;
  bool IsStore, IsVolatile;
  uint64_t Address;
  Bits Value;
};

/// Something that could have gone another way.
struct Lever {
  enum Kind : uint8_t {
    FromOutside,
    Comparison,
    FloatComparison,
    Choice,
    Switch
  };

  StepIndex Step;
  Kind Is;
  uint8_t Width = 0;
  bool IsForced = false;
  uint32_t Answer = 0;
  uint64_t A = 0, B = 0; ///< The input's value, or what is compared.
  uint64_t Key = 0;      ///< The question, or who asks for the input.
  Input Asked = {};
  StepIndex FirstStep = 0; ///< That may have seen the input.
  Register Reg = {};
};

/// A call or a return, with what it hands over.
struct Observation {
  struct Item {
    enum Kind : uint8_t { Target, Argument, Owed, StackPointer } Is;
    Register Reg;
    unsigned Operand;
    ByteRange Bytes;
    Bits Value;
    uint32_t FirstSource, NumSources;
  };

  StepIndex Step;
  uint32_t FirstItem, NumAccesses;
};

enum class Stop : uint8_t {
  Running,
  Returned,
  Unreachable, ///< It trapped, or fell off a block.
  Undefined,   ///< It depends on an undefined value for where to go or write.
  Overrun,     ///< It left a stack object.
  Lost,        ///< It jumped to an address that is no block.
  OutOfSteps,
};

struct Trace {
  ArrayRef<Source> sourcesOf(StepIndex Step) const {
    size_t End =
        Step + 1 < Steps.size() ? Steps[Step + 1].FirstSource : Sources.size();
    return ArrayRef(Sources).slice(Steps[Step].FirstSource,
                                   End - Steps[Step].FirstSource);
  }
  ArrayRef<Observation::Item> itemsOf(size_t Index) const {
    size_t End = Index + 1 < Observations.size()
                     ? Observations[Index + 1].FirstItem
                     : Items.size();
    return ArrayRef(Items).slice(Observations[Index].FirstItem,
                                 End - Observations[Index].FirstItem);
  }
  ArrayRef<Lever> leversOf(StepIndex Step) const {
    return ArrayRef(Levers)
        .drop_front(Steps[Step].FirstLever)
        .take_while([&](const Lever &Each) { return Each.Step == Step; });
  }
  /// Those that come before an observation, and after the one before it.
  ArrayRef<Access> accessesBefore(size_t Index) const {
    size_t Begin = Index ? Observations[Index - 1].NumAccesses : 0;
    size_t End = Index < Observations.size() ? Observations[Index].NumAccesses
                                             : Accesses.size();
    return ArrayRef(Accesses).slice(Begin, End - Begin);
  }
  /// The step of an observation, or the end if there is none.
  StepIndex stepOf(size_t Index) const {
    return Index < Observations.size() ? Observations[Index].Step
                                       : Steps.size();
  }

  std::vector<Executed> Steps;
  std::vector<Source> Sources;
  /// What each write replaced.
  struct Replaced {
    uint32_t Where;
    Byte Was;
  };
  llvm::SmallVector<Replaced, 0> Undo;
  std::vector<Access> Accesses;
  std::vector<Lever> Levers;
  std::vector<Observation> Observations;
  std::vector<Observation::Item> Items;
  /// Each block, with the first step that came after entering it.
  std::vector<std::pair<StepIndex, BlockIndex>> Path;
  Stop End = Stop::Running;
};

} // namespace mirfix::values
