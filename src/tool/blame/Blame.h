// The first pass after which each finding is there.

#pragma once

#include "llc/CompileCommand.h"
#include "llc/Targets.h"
#include "mirfix/Check.h"
#include "report/Report.h"

namespace mirfix {

struct BlameOptions {
  TargetSpec Target;
  CheckOptions Rules;
  char OptLevel = '2';
  std::vector<std::string> LLVMOptions; ///< For the commands that reproduce it.
  std::string DumpFolder;
  bool ShowProgress = false;
  unsigned Seconds = 0;
  /// For the outputs of a compiler. Its owner outlives the workers.
  std::string ScratchFolder = {};
  /// If there are any, only these functions are watched.
  std::vector<std::string> Suspects = {};
};

/// Each function's dumps, in order.
FileReport blameLog(Source Log, const BlameOptions &Options);

/// Compiles IR or bitcode as llc would.
FileReport blameCompile(const Source &IR, const BlameOptions &Options);

/// One report for each file that the command compiles. It changes the working
/// directory, so call it in a worker. \p Plugin is an absolute path.
std::vector<FileReport> blameCommand(const CompileCommand &Command,
                                     StringRef Plugin,
                                     const BlameOptions &Options);

struct CompiledIR {
  std::string Bitcode;            ///< As the code generator gets it.
  std::vector<std::string> Words; ///< Of `clang -cc1`.
};

/// \p Index is that of a report of blameCommand, which must have been called.
Expected<CompiledIR> compileToIR(const CompileCommand &Command, size_t Index,
                                 const BlameOptions &Options);

struct Project {
  /// IR, logs and folders of IR. With a database: the sources to select.
  std::vector<std::string> Paths;
  std::string Database;             ///< A compile_commands.json, or its folder.
  std::vector<std::string> Command; ///< One compile command.

  bool runsCompiler() const { return !Database.empty() || !Command.empty(); }
};

/// Of a project that runs a compiler.
std::vector<CompileCommand> commandsOf(const Project &Inputs,
                                       std::vector<Remark> &Problems);

/// The order of the reports does not depend on \p Jobs. \p Plugin is needed
/// only to run a compiler.
std::vector<FileReport> blameProject(const Project &Inputs, StringRef Plugin,
                                     const BlameOptions &Options,
                                     unsigned Jobs);

} // namespace mirfix
