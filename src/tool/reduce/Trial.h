// Whether a case still shows the fault. llc runs as it will in the test, and
// mirfix checks what goes in and what comes out.

#pragma once

#include "llc/LlcOptions.h"
#include "mirfix/Check.h"
#include "report/Report.h"
#include "system/Archive.h"
#include "watch/PassHook.h"

namespace mirfix {

/// It is a public type, so it has no fields().
inline void pack(std::string &Bytes, MeaningsFile &Table) {
  pack(Bytes, Table.Name);
  pack(Bytes, Table.Text);
}
inline bool unpack(StringRef &Bytes, MeaningsFile &Table) {
  return unpack(Bytes, Table.Name) && unpack(Bytes, Table.Text);
}

struct Symptom {
  std::string Function;
  Identity Key; ///< At first only the rule, since IR cannot fix a register.
  PassBounds Pass;
  CheckOptions Rules;
  std::string FatalError = {}; ///< What the pass says, if it dies with a word.

  bool isCrash() const { return Key.Rule == FatalErrorRule; }
  bool matches(const Diagnostic &Found) const;

  auto fields() {
    return std::tie(Function, Key, Pass, Rules.Pedantic, Rules.Strict,
                    Rules.DisabledRules, Rules.Meanings, Rules.ListUnknown,
                    Rules.Thorough, FatalError);
  }
};

enum class CaseKind {
  PassInput, ///< MIR without errors, for the pass alone.
  IR,        ///< For the pipeline up to the pass.
  Passes,    ///< MIR, for the passes of its test up to this one.
  Faulty,    ///< MIR that has the fault.
};

struct Evidence {
  Diagnostic Found;
  std::string Output;   ///< What the pass made.
  std::string Repaired; ///< Empty unless a repair mends every error.
  /// What a smaller case may lose but not gain, lest it show another fault.
  std::vector<std::string> Defects;
  bool HasBefore = false;

  auto fields() {
    return std::tie(Found, Output, Repaired, Defects, HasBefore);
  }
};

struct Trial {
  Symptom Goal;
  CaseKind Kind;
  std::string Folder; ///< For its files.
  unsigned Seconds;

  /// Fails with the reason why the case does not show the fault. LLVM's crashes
  /// and hangs are such reasons.
  Expected<Evidence> run(StringRef Case) const;

  /// The MIR that the pass gets from IR or bitcode, with its errors repaired.
  Expected<std::string> inputOfPass(ArrayRef<std::string> Options,
                                    StringRef IR) const;

  bool runsEarlierPasses() const {
    return Kind == CaseKind::IR || Kind == CaseKind::Passes;
  }
  /// llc's option that runs the pass, or stops after it. A compile that
  /// dies may have none.
  std::string passOption() const;
};

/// Makes a lit test, and runs it. It fails today, and if it has CHECK lines,
/// those pass on the repaired output.
Expected<std::string> makeTest(StringRef Case, const Trial &Plan);

/// Sets LLVM's options for good, so call it in a worker.
Expected<LlcOptions> adoptOptions(ArrayRef<std::string> Words);

} // namespace mirfix
