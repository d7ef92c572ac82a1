// Findings tied to lines of a file: everything that a report prints.

#pragma once

#include "check/Identity.h"
#include "source/Source.h"

namespace mirfix {

// fields() lists what crosses from a worker process; see system/Archive.h.

struct Replacement {
  Location Begin;
  Location End;
  std::string Text;

  auto fields() { return std::tie(Begin, End, Text); }
};

enum class Outcome {
  Reported, ///< No repair was tried.
  Repaired,
  Withheld, ///< Assumed, and --safe-only was given.
  Refused,  ///< It has a second reading, and --assume-stale was not given.
  Undone,   ///< It did not hold, or the file was not written.
};

/// The dumps of a log between which a fault came, such as "after 'greedy'".
struct DumpRange {
  std::string Clean; ///< Empty if the function's first dump has the fault.
  std::string Faulty;

  explicit operator bool() const { return !Faulty.empty(); }
  auto fields() { return std::tie(Clean, Faulty); }
};

/// The pass that `blame` holds responsible for a finding.
struct Culprit {
  std::string Pass;
  std::vector<std::string> Before; ///< The instructions concerned.
  std::vector<std::string> After;
  std::vector<std::string> Commands; ///< How to reproduce it.
  std::string Reduce;                ///< The command that makes a test of it.
  std::string StopBefore, StopAfter; ///< llc's options, if it has any.
  /// If there is one, no pass is known to be guilty, and Pass only tells the
  /// finding from others in a baseline.
  DumpRange Range;
  std::string DumpBefore = {}; ///< Its path, if it is saved.
  bool HasDied = false;
  std::string FatalError =
      {}; ///< What LLVM said, if the pass died with a word.
  std::vector<unsigned> RunLines = {}; ///< Of the runs that show the finding.

  std::string guiltyPass() const { return Range ? "unknown" : Pass; }

  auto fields() {
    return std::tie(Pass, Before, After, Commands, Reduce, StopBefore,
                    StopAfter, Range, DumpBefore, HasDied, FatalError,
                    RunLines);
  }
};

/// A compile that has died is reported under this name, which is no rule's.
constexpr llvm::StringLiteral FatalErrorRule = "fatal-error";

/// A baseline compares no more of an instruction, and no more reads, than this.
constexpr size_t LongestOperands = 1024, MaxReads = 8;

/// An instruction as a baseline has it.
inline std::string instructionText(std::string_view Opcode,
                                   const std::string &Operands) {
  return std::string(Opcode) + (Operands.empty() ? "" : " ") + Operands;
}

struct ReportedWitness : Witness {
  auto fields() {
    return std::tie(IsExact, Inputs, Values, Path, Before, After);
  }
};

struct Diagnostic {
  std::string Rule;
  Severity Level = Severity::Error;
  std::string Function;
  unsigned Block = 0;
  std::string Register;
  std::string Message;
  Location Where;
  Location Source; ///< What it was compiled from, if that has a line.
  std::vector<Remark> Notes;
  ReportedWitness Run;

  Grade Trust = Grade::None;
  std::string RepairSummary;
  std::vector<Replacement> Fix;
  Outcome Result = Outcome::Reported;

  // What a baseline knows it by.
  Identity Key;
  std::string Operands;
  std::vector<std::string> Reads;
  /// Its own place is only where a repair would go, which edits move.
  bool IsKnownByReads = false;
  /// A hash of each instruction. Only a function's first finding has them.
  std::vector<uint64_t> Code;

  Culprit Blame;

  bool isOpenError() const {
    return Level == Severity::Error && Result != Outcome::Repaired;
  }

  void undoRepair() {
    if (Result == Outcome::Repaired)
      Result = Outcome::Undone;
  }

  auto fields() {
    return std::tie(Rule, Level, Function, Block, Register, Message, Where,
                    Source, Notes, Run, Trust, RepairSummary, Fix, Result, Key,
                    Operands, Reads, IsKnownByReads, Code, Blame);
  }
};

struct Skip {
  std::string Function;
  std::string Reason;
  Location Where;
  bool Unreadable = false; ///< A problem of the file says why.

  auto fields() { return std::tie(Function, Reason, Where, Unreadable); }
};

struct PassReads {
  std::string Pass; ///< Empty with --before.
  ReadCounts Reads;

  auto fields() { return std::tie(Pass, Reads); }
};

/// Keeps the passes in the order in which they first come.
inline void addReads(std::vector<PassReads> &To, const PassReads &More) {
  if (!More.Reads.total())
    return;
  auto Known = std::ranges::find(To, More.Pass, &PassReads::Pass);
  if (Known == To.end())
    To.push_back(More);
  else
    Known->Reads += More.Reads;
}

/// A run of llc that a test asks for.
struct RunOutcome {
  Location Where; ///< Its RUN line.
  std::string Target;
  /// Why it was not checked, if so: a few words that like runs share, then
  /// ": " and a sentence, unless a problem tells it.
  std::string Reason;

  std::string kind() const { return StringRef(Reason).split(": ").first.str(); }
  std::string sentence() const {
    return StringRef(Reason).split(": ").second.str();
  }
  auto fields() { return std::tie(Where, Target, Reason); }
};

struct FileReport {
  std::string Path;
  unsigned Checked = 0;
  std::vector<Remark> Problems = {}; ///< What could not be checked, and why.
  std::vector<Skip> Skipped = {};
  std::vector<Diagnostic> Findings = {};
  std::vector<Remark> Notes = {};
  /// What a check left out, and why. Each fails the run under --strict.
  std::vector<Remark> Unchecked = {};
  std::vector<PassReads> Reads = {};
  std::vector<RunOutcome> Runs = {};
  std::string Triple = {}; ///< Of a compile.

  // Of the file as a whole.
  void addProblem(std::string Message) {
    Problems.push_back({{Path}, std::move(Message)});
  }
  void addNote(std::string Message) {
    Notes.push_back({{Path}, std::move(Message)});
  }

  void addUnchecked(const Location &Where, StringRef Function,
                    const std::vector<std::string> &Reasons) {
    for (const std::string &Reason : Reasons)
      // What holds for a whole target is said of its first function.
      if (!Reason.starts_with("the target ") ||
          llvm::none_of(Unchecked, [&](const Remark &Each) {
            return Each.Message.ends_with(Reason);
          }))
        Unchecked.push_back(
            {Where, ("in '" + Function + "', " + Reason).str()});
  }

  auto fields() {
    return std::tie(Path, Checked, Problems, Skipped, Findings, Notes,
                    Unchecked, Reads, Runs, Triple);
  }
};

/// A known fault, as a baseline stores it. What it leaves out is empty.
struct BaselineEntry {
  std::string Path;
  std::string Function;
  Identity Key;
  std::string Operands;
  std::string Read; ///< From format 3. The instruction itself if it has none.
  std::string Pass;

  auto operator<=>(const BaselineEntry &) const = default;
};

struct Report {
  std::vector<FileReport> Files;
  bool ListsPasses = false; ///< Show the reads of each pass.
  bool HasBaseline = false;
  unsigned Known = 0;               ///< Findings that the baseline hid.
  std::vector<BaselineEntry> Stale; ///< Its entries that no longer occur.
};

} // namespace mirfix
