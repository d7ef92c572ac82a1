// The library's entry point: check a MachineFunction that is in memory.

#pragma once

#include "mirfix/model/Finding.h"

#include <memory>
#include <optional>

namespace llvm {
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace mirfix {

/// A table of what a fork's own opcodes compute. See docs/values.md.
struct MeaningsFile {
  std::string Name; ///< For errors.
  std::string Text;
};

struct CheckOptions {
  bool Pedantic = false;    ///< Report the pedantic rules, as warnings.
  bool Strict = false;      ///< Warnings become errors.
  bool AssumeUndef = false; ///< Offer IMPLICIT_DEF for a clobbered value.
  std::vector<std::string> DisabledRules = {};
  std::vector<MeaningsFile> Meanings = {};
  bool ListUnknown = false; ///< Warn where the value check cannot tell.
  /// Run a changed function as often as for a pair of dumps, which is slower.
  bool Thorough = false;
};

/// Changes nothing. The findings are in the order of the function; there are
/// none if it does not track liveness.
std::vector<Finding> checkFunction(const llvm::MachineFunction &MF,
                                   const CheckOptions &Options = {});

struct PassResult {
  std::vector<Finding> Findings; ///< Those that the pass brought.
  ReadCounts Reads;              ///< None if it changed nothing.
  /// What a check leaves out from this pass on, and why.
  std::vector<std::string> Unchecked = {};
};

class Watcher;

/// Follows one function through its passes, and also checks that each read gets
/// the same value after a pass as before it.
class PassChecker {
public:
  explicit PassChecker(const CheckOptions &Options = {});
  PassChecker(PassChecker &&) noexcept;
  PassChecker &operator=(PassChecker &&) noexcept;
  ~PassChecker();

  /// Call it before the first pass of interest, and after each. Changes
  /// nothing.
  PassResult passHasRun(const llvm::MachineFunction &MF);

private:
  std::unique_ptr<Watcher> Impl;
};

/// The instruction that \p Where names, or null if it names none.
const llvm::MachineInstr *instructionAt(const llvm::MachineFunction &MF,
                                        Site Where);

} // namespace mirfix
