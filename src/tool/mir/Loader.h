// Text to MachineFunction, one function at a time.
//
// MIRParser::parseMachineFunctions cannot be the way in: it runs the verifier
// and aborts on the very files that mirfix is for, and it cannot read many of
// llc's own dumps. The loader uses the pieces of that library instead, on just
// what liveness needs.

#pragma once

#include "effects/Provenance.h"
#include "llc/Targets.h"
#include "report/Report.h"
#include "syntax/FunctionText.h"

namespace llvm {
class MachineFunction;
class Module;
class Register;
} // namespace llvm

namespace mirfix {

struct LoadedFunction {
  LoadedFunction();
  LoadedFunction(LoadedFunction &&) noexcept;
  LoadedFunction &operator=(LoadedFunction &&) noexcept;
  ~LoadedFunction();

  std::string Name;
  StringRef NameText;
  /// Null if there are problems. It must not outlive its loader.
  std::unique_ptr<llvm::MachineFunction> MF;
  Provenance Origin;
  bool DeclaresArguments = true; ///< It has a 'liveins:' key, or is from a log.
  std::vector<TextProblem> Problems;
  std::optional<TextProblem> Note; ///< It was read, but may not be whole.
};

/// Owns LLVM's objects for one file.
class Loader {
public:
  /// \p Docs must outlive it. Returns null, with \p Problem set, if the target
  /// or the IR is unusable.
  static std::unique_ptr<Loader>
  create(const Documents &Docs, const TargetSpec &Flags, TextProblem &Problem);
  ~Loader();

  /// From now on, also loads what only a comparison needs: jump tables, the
  /// constant pool, symbols, all flags and all memory operands. A nameless
  /// global is named for its number. A constant that is no IR, like all in a
  /// log, becomes the address of a global named "constant TEXT".
  void keepAll();

  /// The document is one of the file's, or an edited copy of one.
  LoadedFunction load(const FunctionDocument &Document);

  std::string nameOf(const FunctionDocument &Document) const;
  const TargetSpec &target() const;
  bool isLog() const;
  /// For a name such as "$r0", once a function is loaded. Otherwise none.
  llvm::Register physicalRegister(StringRef Name) const;

  struct State;

private:
  explicit Loader(std::unique_ptr<State> File);

  void settleCalleeSaved(const FunctionDocument &Dump, LoadedFunction &Result);

  std::unique_ptr<State> File;
};

} // namespace mirfix
