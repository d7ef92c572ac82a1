#include "cli/Invocation.h"
#include "report/Reports.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <CLI/CLI.hpp>

namespace mirfix {
namespace {

constexpr const char *Footer = R"(Examples:
  mirfix in.mir -o out.mir     repair a dump
  mirfix check dumps/          report on every .mir file below a folder
  mirfix blame in.ll           find the pass that breaks a value or a flag
  mirfix blame -p build        the same for a project, in its own clang
  mirfix reduce in.ll -o t.mir make a regression test of its first error

Exit status: 0 no error is left, 1 errors remain, 2 could not check.)";

constexpr const char *BlameFooter = R"(Examples:
  mirfix blame in.ll more/             compile IR as llc would
  mirfix blame llvm/test/CodeGen/ARM   follow the RUN lines of lit tests
  mirfix blame -p build                check a project in its own clang
  mirfix blame -- clang -O2 -c in.c    check one compile command
  mirfix blame -- llc -load my.so -run-pass=my-pass in.mir)";

constexpr const char *ReduceFooter = R"(Examples:
  mirfix reduce in.ll -o test.mir              a test for the guilty pass
  mirfix reduce -o test.mir -- clang -c in.c   the same from a compile command
  mirfix reduce faulty.mir -o small.mir        the least that has the finding

Exit status: 0 the test is written, 2 it is not.)";

constexpr StringRef TargetFlags[] = {"--mtriple",
                                     "--march",
                                     "--mcpu",
                                     "--mattr",
                                     "--relocation-model",
                                     "--frame-pointer",
                                     "--target-abi",
                                     "--enable-subreg-liveness"};

struct CommandsFirst : CLI::Formatter {
  std::string make_usage(const CLI::App *App, std::string Name) const override {
    return Formatter::make_usage(App, std::move(Name)) +
           Formatter::make_subcommands(App, CLI::AppFormatMode::Normal);
  }

  std::string make_subcommands(const CLI::App *,
                               CLI::AppFormatMode) const override {
    return {};
  }
};

/// Takes the words after "--". A single one is a file, as for other commands.
std::vector<std::string> takeCompileCommand(std::vector<std::string> &Words) {
  auto Dashes = llvm::find(Words, "--");
  if (Words.end() - Dashes < 3 || (Words[0] != "blame" && Words[0] != "reduce"))
    return {};
  std::vector<std::string> Command(Dashes + 1, Words.end());
  Words.erase(Dashes, Words.end());
  return Command;
}

/// llc writes its long options with one dash. A value that begins with a dash
/// must not be taken for an option.
std::vector<std::string> normalized(std::vector<std::string> Words) {
  constexpr StringRef TakeDashes[] = {"--mllvm", "--mattr", "--llvm-option"};
  constexpr StringRef Others[] = {"--mllvm", "--help", "--version"};
  std::vector<std::string> Result;
  for (std::string &Word : Words) {
    if (!Result.empty() && llvm::is_contained(TakeDashes, Result.back())) {
      Result.back() += "=" + Word;
      continue;
    }
    std::string Long = "-" + Word.substr(0, Word.find('='));
    if (llvm::is_contained(TargetFlags, Long) ||
        llvm::is_contained(Others, Long))
      Word.insert(0, "-");
    else if (Word.starts_with("-O="))
      Word.erase(2, 1);
    Result.push_back(std::move(Word));
  }
  return Result;
}

CLI::Option *addPath(CLI::App &App, const char *Name, const char *Kind,
                     std::string &Into, const char *Help) {
  return App.add_option(Name, Into, Help)->type_name(Kind);
}

void addTargetOptions(CLI::App &App, Invocation &Asked) {
  TargetSpec &Target = Asked.Files.Target;
  const char *Group = "Target, as in llc";
  auto Add = [&](const char *Name, std::string &Into, const char *Help) {
    return App.add_option(Name, Into, Help)->group(Group)->take_last();
  };
  Add("--mtriple", Target.Triple,
      "Default: from the RUN line, then from the IR");
  Add("--march", Target.Arch, "The architecture");
  Add("--mcpu", Target.CPU, "The processor");
  Add("--mattr", Target.Features, "Features, such as +mve,-neon")
      ->multi_option_policy(CLI::MultiOptionPolicy::Join)
      ->delimiter(',');
  Add("--relocation-model", Target.RelocationModel, "rwpi reserves r9 on ARM");
  Add("--frame-pointer", Target.FramePointer, "Whether it is reserved")
      ->check(CLI::IsMember(
          {"all", "non-leaf", "non-leaf-no-reserve", "reserved", "none"}));
  Add("--target-abi", Target.ABI, "The calling convention's name");
  App.add_flag_function(
         "--enable-subreg-liveness",
         [&Target](int64_t Count) { Target.SubRegLiveness = Count > 0; },
         "Add =false to turn it off")
      ->group(Group);
  App.add_option("--llvm-option,--mllvm", Asked.LLVMOptions,
                 "Any other option of LLVM; may be repeated")
      ->allow_extra_args(false)
      ->group(Group);
}

void addCommonOptions(CLI::App &App, Invocation &Asked,
                      const std::vector<std::string> &Formats) {
  if (!Formats.empty())
    App.add_option("--format", Asked.Format, "The form of the report")
        ->check(CLI::IsMember(Formats));
  App.add_option("--color", Asked.Color,
                 "Default: on a terminal, unless NO_COLOR is set")
      ->check(CLI::IsMember({"auto", "always", "never"}));
  App.add_option("--timeout", Asked.Limits.Seconds,
                 "Seconds for one file (default 600; 0 is no limit)");
  App.add_option("-j,--jobs", Asked.Limits.Jobs,
                 "Files in parallel (default: all cores)")
      ->check(CLI::Range(0U, 4096U).description(""));
  addTargetOptions(App, Asked);
}

std::string complaintAboutRule(const std::string &Name) {
  return findRule(Name) ? ""
                        : "there is no rule '" + Name + "'; see 'mirfix rules'";
}

void addMeaningsOption(CLI::App &App, Invocation &Asked) {
  App.add_option("--meanings", Asked.Tables,
                 "A table of what further opcodes compute; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

void addRuleOptions(CLI::App &App, Invocation &Asked,
                    const std::vector<std::string> &Formats = {
                        "text", "json", "sarif", "github"}) {
  CheckOptions &Rules = Asked.Files.Rules;
  addCommonOptions(App, Asked, Formats);
  App.add_flag("--pedantic", Rules.Pedantic,
               "Also show the pedantic rules, as warnings");
  App.add_flag("--strict", Rules.Strict,
               "Warnings become errors, and skips fail the run");
  App.add_option("--disable", Rules.DisabledRules,
                 "Leave out a rule; may be repeated")
      ->type_name("RULE")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(complaintAboutRule);
  addMeaningsOption(App, Asked);
  App.add_flag("--list-unknown", Rules.ListUnknown,
               "Warn where the value check cannot tell, and say why");
}

void addRepairOptions(CLI::App &App, Invocation &Asked) {
  FileOptions &Files = Asked.Files;
  addRuleOptions(App, Asked);
  addPath(App, "--before", "FILE", Files.Before,
          "The dump from before the pass, as evidence");
  auto *SafeOnly =
      App.add_flag("--safe-only", Files.SafeOnly, "Make no 'assumed' repair");
  App.add_flag("--assume-stale", Files.AssumeStale,
               "Also make the repairs that have a second reading")
      ->excludes(SafeOnly);
  App.add_flag("--assume-undef", Files.Rules.AssumeUndef,
               "Allow IMPLICIT_DEF for a clobbered value too");
  App.add_flag("--expand-copies", Files.ExpandCopies,
               "Lower to the target's own moves instead of COPY");
  App.add_flag("--lower-virtual", Files.LowerVirtual,
               "Also lower sub-register pseudos on virtual registers");
  App.add_flag("--infer-liveness", Files.InferLiveness,
               "Give untracked functions live-in lists, and turn tracking on");
}

void addBaselineOptions(CLI::App &App, Invocation &Asked) {
  auto *Read = addPath(App, "--baseline", "FILE", Asked.Baseline,
                       "Hide the findings it lists");
  addPath(App, "--write-baseline", "FILE", Asked.NewBaseline,
          "Record all findings as known")
      ->excludes(Read);
}

void addCompileOptions(CLI::App &App, Invocation &Asked) {
  App.add_flag("--thorough", Asked.Files.Rules.Thorough,
               "Run each changed function as often as for a pair of dumps");
  addPath(App, "-p", "BUILD", Asked.Blamed.Database,
          "Run the commands of BUILD/compile_commands.json");
  App.add_option("-O", Asked.OptLevel,
                 "The optimisation level (default: the RUN line's, or 2)")
      ->check(CLI::IsMember({"0", "1", "2", "3"}));
}

void addReduceOptions(CLI::App &App, Invocation &Asked) {
  App.footer(ReduceFooter);
  App.add_option("input", Asked.Blamed.Paths,
                 "IR, bitcode, a MIR test or faulty MIR. With -p: the source")
      ->expected(0, 1);
  App.add_option("-o,--output", Asked.Output, "Default: standard output");
  App.add_option("--function", Asked.Function,
                 "Take a finding in this function");
  App.add_option("--rule", Asked.Rule,
                 "Take a finding of this rule (default: the first error)")
      ->check([](const std::string &Name) {
        return Name == FatalErrorRule ? "" : complaintAboutRule(Name);
      });
  // llvm-reduce calls back with this.
  App.add_option("--probe", Asked.Probe)->group("");
  addCompileOptions(App, Asked);
  addRuleOptions(App, Asked, {});
  App.get_option("--timeout")
      ->description("Seconds until the best so far is written (default 600; 0 "
                    "is no limit)");
  App.get_option("--jobs")->description(
      "Candidates in parallel (default: all cores)");
}

void describeCommands(CLI::App &App, Invocation &Asked) {
  App.footer(Footer);
  App.formatter(std::make_shared<CommandsFirst>());
  App.get_formatter()->label("SUBCOMMAND", "COMMAND");
  App.set_version_flag("--version", "mirfix " MIRFIX_VERSION
                                    " (LLVM " LLVM_VERSION_STRING ")");
  App.require_subcommand(0, 1);
  App.add_option("input", Asked.Paths,
                 "The .mir file to repair, or - for standard input. With -i or "
                 "--diff: files and folders");
  auto *Output =
      App.add_option("-o,--output", Asked.Output, "Default: standard output");
  auto *InPlace =
      App.add_flag("-i,--in-place", Asked.InPlace, "Rewrite the inputs");
  App.add_flag("--diff", Asked.Diff, "Print a patch that 'git apply' takes")
      ->excludes(Output, InPlace);
  InPlace->excludes(Output);
  App.add_flag("--keep-going", Asked.KeepGoing,
               "Write the output even if some functions cannot be read");
  addRepairOptions(App, Asked);

  auto Command = [&](const char *Name, const char *Help,
                     auto Which) -> CLI::App & {
    CLI::App &Sub = *App.add_subcommand(Name, Help);
    Sub.footer("")
        ->group("Commands (without one, it repairs)")
        ->preparse_callback([&Asked, Which](size_t) { Asked.Command = Which; });
    return Sub;
  };

  CLI::App &Check =
      Command("check", "Report, and change nothing", Invocation::Check);
  Check.add_option("paths", Asked.Paths,
                   "Files, logs, folders, or - for standard input");
  addPath(Check, "--files-from", "FILE", Asked.FileList,
          "A list of paths, one on each line");
  addRepairOptions(Check, Asked);
  addBaselineOptions(Check, Asked);

  CLI::App &Live =
      Command("live", "Show live-in and live-out sets", Invocation::Live);
  Live.add_option("file", Asked.Input, "A .mir file or a log")->required();
  Live.add_option("--function", Asked.Sets.Function, "Only this function");
  Live.add_option("--register", Asked.Sets.Register,
                  "Follow one register, such as r1 or %5");
  Live.add_flag("--instructions", Asked.Sets.Instructions,
                "Show the set at each instruction");
  addCommonOptions(Live, Asked, {"text", "json", "dot"});

  CLI::App &Blame = Command(
      "blame", "Find the pass that miscompiles, breaks liveness or dies",
      Invocation::Blame);
  Blame.footer(BlameFooter);
  Blame.add_option(
      "paths", Asked.Blamed.Paths,
      "IR, bitcode, MIR tests, -print-after-all logs, or folders. With "
      "-p: the sources to check (default: all)");
  addCompileOptions(Blame, Asked);
  addPath(Blame, "--save-dumps", "DIR", Asked.DumpFolder,
          "Write the function from before and after each guilty pass");
  Blame.add_flag(
      "--reads-by-pass", Asked.ListsPasses,
      "List how many reads each pass left the same, changed and unknown");
  addRuleOptions(Blame, Asked);
  addBaselineOptions(Blame, Asked);

  addReduceOptions(Command("reduce",
                           "Make the smallest test that shows a finding",
                           Invocation::Reduce),
                   Asked);

  CLI::App &Meanings = Command(
      "meanings", "List the opcodes that lack a meaning", Invocation::Meanings);
  Meanings.add_option("paths", Asked.Paths, ".mir files, logs or folders");
  Meanings.add_flag("--list", Asked.ListsEntries,
                    "List those of --mtriple that have an entry instead");
  addMeaningsOption(Meanings, Asked);
  addCommonOptions(Meanings, Asked, {});

  Command("rules", "List the rules, or explain one", Invocation::Rules)
      .add_option("name", Asked.Input, "The rule to explain");
}

void refuseIf(bool IsWrong, const llvm::Twine &Complaint) {
  if (IsWrong)
    throw CLI::ValidationError(Complaint.str());
}

void checkBlameUsage(const CLI::App &Blame, const Project &Inputs) {
  bool HasFiles = !Inputs.Paths.empty() || !Inputs.Database.empty();
  StringRef Files = Blame.get_name() == "blame" ? "files, folders" : "a file";
  refuseIf(HasFiles == !Inputs.Command.empty(),
           "give either " + Files +
               " or -p BUILD, or a compile command after --");
  SmallVector<StringRef> ForIR{"-O"};
  llvm::append_range(ForIR, TargetFlags);
  for (StringRef Name : ForIR)
    refuseIf(Inputs.runsCompiler() && Blame.count(Name.str()),
             Name + " is for IR; a compile command has its own options");
}

void checkRepairUsage(const Invocation &Asked) {
  refuseIf(Asked.Paths.empty(), "give a .mir file to repair, or a command");
  refuseIf(Asked.InPlace && llvm::is_contained(Asked.Paths, "-"),
           "-i needs a file, not standard input");
  StringRef First = Asked.Paths[0];
  bool HasMore = Asked.Paths.size() > 1;
  refuseIf(HasMore && !First.contains('.') && First != "-" &&
               !llvm::sys::fs::exists(First),
           "'" + First + "' is no command");
  refuseIf(
      !Asked.InPlace && !Asked.Diff &&
          (HasMore || (First != "-" && llvm::sys::fs::is_directory(First))),
      "a folder or several files need -i, --diff or 'mirfix check'");
}

void checkUsage(const CLI::App &App, const Invocation &Asked) {
  if (Asked.Command == Invocation::Repair)
    return checkRepairUsage(Asked);
  if (Asked.Command == Invocation::Blame || Asked.Command == Invocation::Reduce)
    checkBlameUsage(*App.get_subcommands()[0], Asked.Blamed);
  for (const char *Name : {"input", "-o", "-i", "--diff"})
    refuseIf(App.count(Name), "the command must come first, and only a repair "
                              "takes -o, -i or --diff");
  refuseIf(Asked.Command == Invocation::Meanings &&
               Asked.Paths.empty() != Asked.ListsEntries,
           "give either files or --list");
  refuseIf(Asked.Command == Invocation::Check && Asked.Paths.empty() &&
               Asked.FileList.empty(),
           "give files or folders to check, or - for standard input");
}

} // namespace

std::optional<ExitCode> parseArguments(std::vector<std::string> Words,
                                       Invocation &Asked) {
  CLI::App App("Verifies and repairs register liveness in LLVM machine IR.",
               "mirfix");
  describeCommands(App, Asked);
  Asked.Blamed.Command = takeCompileCommand(Words);
  Words = normalized(std::move(Words));
  std::reverse(Words.begin(), Words.end());
  try {
    App.parse(Words);
    checkUsage(App, Asked);
  } catch (const CLI::Success &Request) {
    App.exit(Request);
    return Clean;
  } catch (const CLI::ParseError &Complaint) {
    llvm::errs() << "mirfix: error: " << printable(Complaint.what())
                 << "\nRun 'mirfix --help' for the commands and options.\n";
    return CouldNotCheck;
  }
  return std::nullopt;
}

} // namespace mirfix
