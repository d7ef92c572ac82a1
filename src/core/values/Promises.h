// What a pass can know of whether two accesses overlap: their memory operands,
// and what LLVM's alias analyses make of those. A dump has no IR to ask, so
// there any memory operand may stand for a promise.

#pragma once

#include "values/Program.h"

namespace mirfix::values {

class Promises {
public:
  explicit Promises(const Program &Code);
  ~Promises();

  /// Whether it is sure that nothing tells the two apart, so that no pass may
  /// reorder them if one is a store.
  bool mayMeet(InstrIndex First, InstrIndex Second);

private:
  struct Analyses;

  bool mayAlias(const llvm::MachineMemOperand &First,
                const llvm::MachineMemOperand &Second);

  const Program &Code;
  std::unique_ptr<Analyses> OfIR; ///< Built for the first question.
  llvm::DenseMap<std::pair<unsigned, unsigned>, bool> Answers;
};

} // namespace mirfix::values
