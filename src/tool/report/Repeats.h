// One cause, such as an opcode of another release, is told once.

#pragma once

#include "report/Report.h"

#include "llvm/ADT/ArrayRef.h"

namespace mirfix {

/// The problems of the files. One that comes again and again at some line
/// stands once, with its count and its next places.
std::vector<Remark> distinctProblems(llvm::ArrayRef<FileReport> Files);

/// What the file has to say beside its findings: the skipped functions, of
/// which those that share a reason have one note, what went unchecked, and its
/// notes.
std::vector<Remark> notesOf(const FileReport &File);

} // namespace mirfix
