// The line by which a pass manager says what it prints, or does not print.

#pragma once

#include "support/LLVM.h"

#include <optional>

namespace mirfix {

struct Banner {
  enum Kind {
    None,
    Before,
    After,
    Changed,   ///< After a pass, from -print-changed.
    Unchanged, ///< The pass ran and left the function as it was.
    Filtered,  ///< The pass ran, and what it did is not shown.
    Verified,  ///< The verifier's, which has only the pass's title.
  };

  Kind Is = None;
  StringRef Pass;
  StringRef Function;      ///< If it names one.
  bool IsArgument = false; ///< llc's -stop-after takes this name of the pass.
};

/// \p Line is a line of a plain log, without the blanks around it.
std::optional<Banner> scanBanner(StringRef Line);

} // namespace mirfix
