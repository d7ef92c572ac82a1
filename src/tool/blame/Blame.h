// The first pass after which each finding is there.

#pragma once

#include "llc/CompileCommand.h"
#include "llc/Targets.h"
#include "llc/TestRuns.h"
#include "mirfix/Check.h"
#include "report/Report.h"
#include "system/Paths.h"

namespace mirfix {

struct BlameOptions {
  /// The target and the level that the user asks for. completed() adds those of
  /// one run.
  LlcOptions Llc;
  /// The user's. Unless a compiler is to take them, this process has set them.
  std::vector<std::string> LLVMOptions;
  CheckOptions Rules;
  std::string DumpFolder;
  bool ShowProgress = false;
  unsigned Seconds = 0;
  /// For the outputs of other programs. Its owner outlives the workers.
  std::string ScratchFolder = {};
  /// The plugin's absolute path or, if it is missing, what to say.
  std::string Plugin = {}, NoPlugin = {};

  // What a first compile has taught; see compileTwice.
  std::vector<std::string> Suspects = {}; ///< If any, only these are watched.
  std::string FatalPass = {}, FatalError = {};
  bool SkipsVerifier = false;

  bool loadsPasses() const { return llvm::any_of(LLVMOptions, loadsCode); }
};

/// Each function's dumps, in order.
FileReport blameLog(Source Log, const BlameOptions &Options);

/// Runs IR, bitcode or MIR through mirfix's own code generator, as llc would.
/// If nothing could be checked, the report's one run says why.
FileReport blameCompile(const Source &Code, const BlameOptions &Options);

/// The same in the llc of \p Words, which name neither input nor output.
FileReport blameLlc(const Source &Code, std::vector<std::string> Words,
                    const BlameOptions &Options);

/// One report for each file that the command compiles. It changes the working
/// directory, so call it in a worker.
std::vector<FileReport> blameClang(const CompileCommand &Command,
                                   const BlameOptions &Options);

struct CompiledIR {
  std::string Bitcode;            ///< As the code generator gets it.
  std::vector<std::string> Words; ///< Of `clang -cc1`.
};

/// \p Index is that of a report of blameClang, which must have been called.
Expected<CompiledIR> compileToIR(const CompileCommand &Command, size_t Index,
                                 const BlameOptions &Options);

/// One compile by llc or in its manner, and what it has shown.
struct Compile {
  BlameOptions Options;
  std::optional<Source> Code; ///< As llc reads it, if it has got that far.
  FileReport Report;
};

/// Watches the user's command, which runs llc.
Compile watchLlc(ArrayRef<std::string> Command, BlameOptions Options);

/// Those of the RUN lines that the options choose, or else one for the file as
/// it is. More is asked of a file in a folder, as lit would.
std::vector<TestRun> runsToFollow(const Source &Test, bool IsInFolder,
                                  const BlameOptions &Given);
Compile followRun(const Source &Test, const TestRun &Run,
                  const BlameOptions &Given);

/// Follows all its runs, and gives each finding once.
FileReport blameTest(const Source &Test, bool IsInFolder,
                     const BlameOptions &Given);

struct Project {
  /// IR, MIR, logs and folders. With a database: the sources to select.
  std::vector<std::string> Paths;
  std::string Database;             ///< A compile_commands.json, or its folder.
  std::vector<std::string> Command; ///< One compile command.

  bool runsCompiler() const { return !Database.empty() || !Command.empty(); }
};

/// The files that \p Paths stand for, without the dumps of an earlier blame.
std::vector<InputPath> blamedFiles(ArrayRef<std::string> Paths);

/// Of a project that runs a compiler.
std::vector<CompileCommand> commandsOf(const Project &Inputs,
                                       std::vector<Remark> &Problems);

/// The order of the reports does not depend on \p Jobs.
std::vector<FileReport>
blameProject(const Project &Inputs, const BlameOptions &Options, unsigned Jobs);

} // namespace mirfix
