#include "commands/Reproduce.h"

#include "mir/LlcOptions.h"
#include "support/Format.h"
#include "system/Output.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace mirfix {
namespace {

/// The llc of the LLVM that mirfix is built with. A plain `llc` is often that
/// of another release.
std::string findLlc() {
  std::string Versioned = formatted("llc-{}", LLVM_VERSION_MAJOR);
  if (!sys::fs::can_execute(MIRFIX_OWN_LLC))
    return Versioned;
  for (const std::string &Name : {Versioned, std::string("llc")})
    if (ErrorOr<std::string> Found = sys::findProgramByName(Name);
        Found && sys::fs::equivalent(*Found, MIRFIX_OWN_LLC))
      return Name;
  return shellWord(MIRFIX_OWN_LLC);
}

} // namespace

BlameOptions completed(BlameOptions Given, const LlcOptions &Own) {
  Given.Target = overridden(Own.Target, chooseTarget(Given.Target, {}, ""));
  if (!Given.OptLevel)
    Given.OptLevel = Own.OptLevel ? Own.OptLevel : '2';
  std::vector<std::string> Added;
  for (const std::string &Word : Own.Others)
    if (!is_contained(map_range(Given.LLVMOptions, optionName),
                      optionName(Word)))
      Added.push_back(Word);
  append_range(Given.LLVMOptions, Added);
  return Given;
}

std::vector<std::string> commandsFor(const Accusation &Charge,
                                     const BlameOptions &Options) {
  if (Charge.Pass.StopAfter.empty())
    return {};
  std::string ForLlc, ForCheck;
  for (const std::string &Word : Options.Target.arguments())
    ForLlc += " " + shellWord(Word);
  ForCheck = ForLlc;
  for (const std::string &Word : Options.LLVMOptions) {
    ForLlc += " " + shellWord(Word);
    ForCheck += " " + shellWord("--llvm-option=" + Word);
  }
  if (Options.Rules.Strict)
    ForCheck += " --strict";
  if (Options.Rules.Pedantic)
    ForCheck += " --pedantic";
  for (const auto &Rule : Options.Rules.DisabledRules)
    ForCheck += " --disable=" + shellWord(Rule);

  static const std::string Llc = findLlc();
  std::string Input = shellWord(
      (StringRef(Charge.Input).starts_with("-") ? "./" : "") + Charge.Input);
  auto Compile = [&](const std::string &Stop, StringRef Output) {
    return formatted("{} -O{}{} {} {} -o {}", Llc, Options.OptLevel, ForLlc,
                     shellWord(Stop), Input, Output);
  };
  return {Compile(Charge.Pass.StopBefore, "before.mir"),
          Compile(Charge.Pass.StopAfter, "after.mir"),
          formatted("mirfix check{} after.mir --before before.mir", ForCheck)};
}

} // namespace mirfix
