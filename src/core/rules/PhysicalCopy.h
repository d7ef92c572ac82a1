// How the rules ask for a target's move without changing the function.

#pragma once

#include <functional>
#include <string>
#include <vector>

namespace mirfix {

struct PhysicalCopy {
  unsigned To, From;
  bool KillsSource, RenamableTo, RenamableFrom;

  auto operator<=>(const PhysicalCopy &) const = default;
};

/// Gives the target's instructions for a copy as MIR, or none if it has none.
using CopyExpander =
    std::function<std::vector<std::string>(const PhysicalCopy &)>;

} // namespace mirfix
