// Runs other programs: clang, llc and llvm-reduce.

#pragma once

#include "support/LLVM.h"

namespace mirfix {

struct ProgramResult {
  int Status = -1;     ///< Negative if it did not exit.
  std::string Printed; ///< Its output and its errors.
  std::string Trouble; ///< Why it did not exit.
  bool WasStopped = false;
};

/// The program and its children are killed after \p Seconds, unless that is
/// zero, or once \p GoesOn says no. They form a group of their own, so that
/// Ctrl-C is for mirfix to act on.
ProgramResult runProgram(ArrayRef<std::string> Words, unsigned Seconds,
                         llvm::function_ref<bool()> GoesOn = {});

/// The line that best says why a program failed.
std::string reasonIn(const ProgramResult &Run);

/// Has this process killed when \p Parent ends, whatever ends it.
void dieWith(int Parent);

/// The file of this program.
std::string ownProgram();

} // namespace mirfix
