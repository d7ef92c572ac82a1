// Reads what LLVM's verifier prints.

#pragma once

#include "source/Documents.h"

namespace mirfix {

constexpr llvm::StringLiteral ComplaintStart = "*** Bad machine code: ";

/// Reads the complaint that \p Line starts, if any. \p Rest follows that line.
std::optional<Complaint> scanComplaint(StringRef Line, StringRef Rest);

std::vector<Complaint> complaintsIn(StringRef Printed);

} // namespace mirfix
