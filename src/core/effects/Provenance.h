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

  /// Registers of which the text does not tell whether they are reserved or
  /// pristine. They count as reserved.
  std::vector<unsigned> Untracked;

  /// Attributes are unknown, and the frame is known only in part.
  bool FromLog = false;
  std::optional<bool> UsesIPRA; ///< If an option says.

  /// Registers that bring arguments, although the text does not list them.
  struct Arguments {
    std::vector<unsigned> Registers;
    bool AgainstKey = false; ///< The function's own list leaves them out.
  } Inferred;

  bool isFromText() const { return !BlockIds.empty(); }
};

} // namespace mirfix
