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

struct Edit {
  enum Kind {
    AddFlag,
    RemoveFlag,
    AddOperand,
    RemoveOperand,
    AddLiveIn,
    ReplaceLiveIn, ///< An empty text removes the entry.
    InsertInstr,   ///< Before the instruction, or else at the block's end.
    ReplaceInstr,  ///< The text has one line per new instruction.
    SetProperty,   ///< The text is "key: value". A missing key counts as false.
  };

  Kind Action;
  Site Where;
  std::string Text;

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
};

} // namespace mirfix
