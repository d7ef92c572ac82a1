#include "blame/WithPlugin.h"

#include "blame/PipelineCheck.h"
#include "log/Log.h"
#include "repair/FileJob.h"

#include "llvm/Support/Program.h"

using namespace llvm;

namespace mirfix {

Error findCompiler(StringRef Program) {
  ErrorOr<std::string> Path =
      Program.empty() ? std::string() : sys::findProgramByName(Program);
  if (Path && sys::fs::can_execute(*Path))
    return Error::success();
  return failure("cannot find the compiler '{}'; install it, or put it on "
                 "the PATH",
                 Program);
}

Error checkRelease(StringRef Program, StringRef Printed, StringRef Banner) {
  StringRef Version = Printed.split(Banner).second;
  unsigned Major = 0;
  if (Version.consumeInteger(10, Major))
    return failure("'{}' is not clang; build with clang {}, as with cmake "
                   "-DCMAKE_C_COMPILER=clang-{}, or give a command of llc",
                   Program, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
  if (Major != LLVM_VERSION_MAJOR)
    return failure("'{}' is {} {}, and cannot load a plugin for LLVM {}; "
                   "build mirfix against the LLVM of that compiler",
                   Program, Banner.split(' ').first, Major, LLVM_VERSION_MAJOR);
  return Error::success();
}

std::string adviceOn(const ProgramResult &Run, StringRef Program) {
  if (Run.WasStopped)
    return "the compile did not finish in time; raise --timeout";
  if (Run.Status < 0)
    return formatted("the compiler crashed ({}); if the command works by "
                     "itself, build mirfix against the LLVM of that compiler",
                     Run.Trouble);
  std::string Reason = reasonIn(Run);
  if (StringRef(Reason).contains("unable to load plugin") ||
      (StringRef(Reason).starts_with("Error opening") &&
       StringRef(Reason).contains("mirfix-plugin")) ||
      (!Run.Status && !StringRef(Reason).contains("error")))
    return formatted("'{}' cannot load the plugin ({}); build mirfix against "
                     "the LLVM of that compiler",
                     Program, Reason);
  if (StringRef(Reason).contains("LLVM option parsing"))
    return formatted("{}; correct --llvm-option or -mllvm",
                     StringRef(Reason).split(".  Try:").first);
  return formatted("the command fails ({}); make it compile by itself first",
                   Reason);
}

static std::vector<std::string> pluginOptions(const BlameOptions &Options) {
  std::vector<std::string> Words;
  auto Add = [&](StringRef Name, StringRef Value) {
    if (!Value.empty())
      Words.push_back(formatted("-mirfix-{}={}", Name, Value));
  };
  const CheckOptions &Rules = Options.Rules;
  Add("dumps", Options.DumpFolder);
  Add("fatal-pass", Options.FatalPass);
  Add("fatal-error", Options.FatalError);
  for (const std::string &Name : Options.Suspects)
    Words.push_back("-mirfix-function=" + Name);
  Add("disable", join(Rules.DisabledRules, ","));
  for (const MeaningsFile &Each : Rules.Meanings)
    Add("meanings", Each.Name);
  Add("list-unknown", Rules.ListUnknown ? "1" : "");
  Add("thorough", Rules.Thorough ? "1" : "");
  Add("strict", Rules.Strict ? "1" : "");
  Add("pedantic", Rules.Pedantic ? "1" : "");
  if (Options.SkipsVerifier)
    Words.emplace_back("-verify-machineinstrs=0");
  return Words;
}

static FileReport runOnce(std::vector<std::string> Words, bool IsClang,
                          StringRef Path, const std::string &ReportFile,
                          const BlameOptions &Options) {
  Words.insert(Words.end(), {"-load", Options.Plugin});
  std::vector<std::string> More = pluginOptions(Options);
  More.push_back("-mirfix-report=" + ReportFile);
  More.emplace_back("-disable-symbolication");
  for (const std::string &Option : More) {
    if (IsClang)
      Words.emplace_back("-mllvm");
    Words.push_back(Option);
  }
  std::ignore = sys::fs::remove(ReportFile);
  ProgramResult Run = runProgram(Words, Options.Seconds);
  passOn(Run.Printed, Options);

  auto Bytes = expectedToOptional(Source::read(ReportFile));
  FileReport Report;
  if (Bytes)
    if (Error Damaged = unpacked<FileReport>(Bytes->text()).moveInto(Report))
      return failedReport(Path, "cannot read the plugin's report: " +
                                    toString(std::move(Damaged)));
  renameFile(Report, std::string(Report.Path), Path);

  std::optional<Crash> Said = crashIn(Run.Printed);
  bool HasDied =
      !Report.Findings.empty() && Report.Findings.back().Blame.HasDied;
  if (HasDied || (Run.Status && Said && !Said->Reason.empty()))
    reportCrash(Report, Run.Printed, formatted("crashed ({})", Run.Trouble));
  else if (Run.Status || !Bytes)
    Report.addProblem(adviceOn(Run, Words[0]));
  return Report;
}

FileReport runWithPlugin(const std::vector<std::string> &Words, bool IsClang,
                         StringRef Path, StringRef Folder,
                         const BlameOptions &Options) {
  if (Options.Plugin.empty())
    return failedReport(Path, Options.NoPlugin);
  return compileTwice(Options, [&](const BlameOptions &Each) {
    return runOnce(Words, IsClang, Path, Folder.str() + "/report", Each);
  });
}

} // namespace mirfix
