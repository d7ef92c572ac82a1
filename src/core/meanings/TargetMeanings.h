// A target's table and its registers, which take longer to set up than a small
// function takes to compare.

#pragma once

#include "meanings/RegisterFile.h"
#include "meanings/Table.h"

namespace mirfix::values {

struct TargetMeanings {
  /// Shared among the functions of a thread.
  static std::shared_ptr<TargetMeanings> of(const MachineFunction &MF,
                                            ArrayRef<MeaningsFile> Extra);

  RegisterFile Registers;
  std::unique_ptr<Table> Entries = {};
  /// Why the user's tables are left out, if they are.
  std::string Complaint = {};
  std::vector<uint8_t> WidthOfRegister = {}, WidthOfClass = {};
  /// Entries as they are for given immediates and sizes, by a hash of those.
  llvm::DenseMap<uint64_t, const Node *> Specialized{0};
  std::deque<Node> Nodes = {};
};

} // namespace mirfix::values
