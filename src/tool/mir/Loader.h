// Text to MachineFunction, one function at a time.
//
// MIRParser::parseMachineFunctions cannot be the way in: it runs the verifier
// and aborts on the very files that mirfix is for, and it cannot read many of
// llc's own dumps. The loader uses the pieces of that library instead, on just
// what liveness needs.

#pragma once

#include "mir/Reading.h"

namespace mirfix {

/// Owns LLVM's objects for one file.
class Loader {
public:
  /// \p Docs must outlive it. Returns null, with \p Problem set, if the target
  /// or the IR is unusable.
  static std::unique_ptr<Loader>
  create(const Documents &Docs, const TargetSpec &Flags, TextProblem &Problem);

  /// From now on, also loads what only a comparison needs: jump tables, the
  /// constant pool, symbols, all flags and all memory operands. A nameless
  /// global is named for its number. A constant that is no IR, like all in a
  /// log, becomes the address of a global named "constant TEXT".
  void keepAll() { File.KeepsAll = true; }

  /// The document is one of the file's, or an edited copy of one.
  LoadedFunction load(const FunctionDocument &Document);

  std::string nameOf(const FunctionDocument &Document) const;
  const TargetSpec &target() const { return File.Spec; }
  bool isLog() const { return File.Docs->IsLog; }
  /// For a name such as "$r0", once a function is loaded. Otherwise none.
  Register physicalRegister(StringRef Name) const;

private:
  void settleCalleeSaved(const FunctionDocument &Dump, LoadedFunction &Result);

  FileState File;
};

} // namespace mirfix
