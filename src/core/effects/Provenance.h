// What a MachineFunction does not record about the text that it came from.

#pragma once

#include <optional>
#include <vector>

namespace mirfix {

struct Provenance {
  /// The numbers in the text, by block and by virtual register. Empty if they
  /// are the numbers in memory.
  std::vector<unsigned> BlockIds;
  std::vector<unsigned> VirtualIds;

  std::optional<bool> TracksSubRegisters;

  /// Attributes, frame and callee-saved information are unknown.
  bool FromLog = false;
};

} // namespace mirfix
