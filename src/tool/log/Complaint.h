// What LLVM's verifier writes into a log after "*** Bad machine code".

#pragma once

#include "support/LLVM.h"

#include <optional>
#include <string>

namespace mirfix {

struct Complaint {
  StringRef Message;
  StringRef Function;
  std::optional<unsigned> Block;
  StringRef Instruction;
  std::string Register; ///< Such as "$r0" or "%5", if it names one.

  bool isAboutLiveness() const;
  /// The verifier says such things only of a register that is not reserved.
  bool provesUnreserved() const;
};

/// Reads the complaint that \p Line starts, if any. \p Rest follows that line.
std::optional<Complaint> scanComplaint(StringRef Line, StringRef Rest);

} // namespace mirfix
