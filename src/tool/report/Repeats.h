// One cause, such as an opcode of another release, is told once.

#pragma once

#include "model/Report.h"

#include "llvm/ADT/ArrayRef.h"

namespace mirfix {

/// The problems of the files. One that comes again and again at some line
/// stands once, with its count and its next places.
std::vector<Remark> distinctProblems(llvm::ArrayRef<FileReport> Files);

/// A note for each skipped function, or for all that share a reason.
std::vector<Remark> distinctSkips(const FileReport &File);

} // namespace mirfix
