// What the rules return: findings and their repairs, as plain data.

#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace mirfix {

/// A place in a function, by position, so that it means the same in memory and
/// in text. Debug and CFI instructions are not counted.
struct Site {
  static constexpr unsigned None = ~0U;

  unsigned Block = None;   ///< In layout order. None: the function's header.
  unsigned Instr = None;   ///< From the function's start. None: the block.
  unsigned Operand = None; ///< Of the instruction, or else of the live-in list.

  auto operator<=>(const Site &) const = default;
};

enum class Severity { Pedantic, Warning, Error };

enum class Grade {
  None,   ///< No edit of the annotations is right.
  Safe,   ///< Every path has a value, and only one can have been meant.
  Assumed ///< A path has no value, or another may have been meant.
};

/// One change to a function. The members that its action does not name keep
/// their defaults.
struct Edit {
  enum Kind {
    AddFlag,       ///< Flag.
    RemoveFlag,    ///< Flag.
    AddOperand,    ///< An implicit one: Reg and IsDef.
    RemoveOperand, ///< The one at the site.
    AddLiveIn,     ///< Reg.
    ReplaceLiveIn, ///< Reg and Lanes. No register removes the entry.
    InsertInstr,   ///< An IMPLICIT_DEF of Reg; on a block, at its end.
    ReplaceInstr,  ///< Instrs.
    SetProperty,   ///< Property and Value. A missing key counts as false.
  };
  enum FlagKind { NoFlag, Dead, Internal, Killed, Undef };
  enum PropertyKind { NoProperty, IsSSA, TracksRegLiveness };
  static constexpr uint64_t AllLanes = ~uint64_t(0);

  Kind Action;
  Site Where;
  std::string Text = {}; ///< The operand, flag, entry or lines, spelt as MIR.

  FlagKind Flag = NoFlag;
  unsigned Reg = 0; ///< The id of an llvm::Register.
  uint64_t Lanes = AllLanes;
  bool IsDef = false;
  PropertyKind Property = NoProperty;
  bool Value = false;
  std::vector<std::string> Instrs = {}; ///< As MIR.

  auto operator<=>(const Edit &) const = default;
};

struct Repair {
  Grade Trust = Grade::None;
  std::string Summary;
  std::vector<Edit> Edits;
  /// It assumes more than that nothing was meant to write what nothing writes:
  /// a value may have been lost, and the repair would hide that.
  bool AssumesStale = false;
};

struct Note {
  Site Where;
  std::string Message;
  bool InEarlierDump = false;
};

/// How the reads after a pass compare with those before it.
struct ReadCounts {
  uint64_t Same = 0, Changed = 0, Unknown = 0;

  uint64_t total() const { return Same + Changed + Unknown; }
  ReadCounts &operator+=(const ReadCounts &More) {
    Same += More.Same;
    Changed += More.Changed;
    Unknown += More.Unknown;
    return *this;
  }
};

/// A run on which the function before a pass and the one after it differ.
struct Witness {
  /// Otherwise the run was forced, or went through an opcode without a meaning.
  bool IsExact = false;
  /// What came from outside, such as "$r0" or "[0x3f000040] after call 1".
  std::vector<std::string> Inputs;
  std::vector<std::string> Values; ///< One for each input.
  std::vector<unsigned> Path; ///< The numbers of the blocks. Empty: no witness.
  std::string Before, After;  ///< What was seen to differ.
};

/// One cause, placed where its repair belongs.
struct Finding {
  std::string Rule;
  Severity Level = Severity::Error;
  Site Where;
  std::string Register; ///< The narrowest that covers what is missing.
  std::string Message;
  std::vector<Note> Notes;
  Repair Fix;

  std::vector<Site> Reads;     ///< The reads that suffer.
  std::vector<unsigned> Units; ///< The register units that they miss.
  std::vector<unsigned> Path;  ///< Blocks from the cause to the first read.

  /// Of the instruction or, for a finding on a block, of the first read.
  std::string Opcode = {};
  /// The places before the pass that match those of the finding.
  std::vector<Site> Counterparts = {};
  Witness Run = {};
};

} // namespace mirfix
