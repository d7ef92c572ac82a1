// What a compiler gets by loading mirfix-plugin.so: the options, and a pass in
// each code generator that it builds.

#include "Diagnoser.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/IR/Module.h"
#include "llvm/Plugins/PassPlugin.h"

#include <dlfcn.h>
#endif

using namespace llvm;

namespace mirfix {
namespace {

// Loading runs nothing but the constructors of these globals.
// NOLINTBEGIN(bugprone-throwing-static-initialization)
cl::OptionCategory Category("mirfix options");
cl::opt<bool> Warn("mirfix-warn", cl::cat(Category),
                   cl::desc("Report every finding as a warning"));
cl::opt<bool> Strict("mirfix-strict", cl::cat(Category),
                     cl::desc("Report every finding as an error"));
cl::opt<bool> Pedantic("mirfix-pedantic", cl::cat(Category),
                       cl::desc("Run the pedantic rules too"));
cl::list<std::string> Disable("mirfix-disable", cl::cat(Category),
                              cl::CommaSeparated, cl::value_desc("rule,..."),
                              cl::desc("Do not run these rules"));
cl::opt<std::string> Baseline("mirfix-baseline", cl::cat(Category),
                              cl::value_desc("file"),
                              cl::desc("Hide the findings of this baseline"));
cl::opt<std::string> Dumps("mirfix-dumps", cl::cat(Category),
                           cl::value_desc("folder"),
                           cl::desc("Write dumps and reports here"));
cl::opt<std::string> ReportFile("mirfix-report", cl::cat(Category), cl::Hidden,
                                cl::value_desc("file"),
                                cl::desc("Report only to 'mirfix blame'"));

cl::list<std::string> Suspects("mirfix-function", cl::cat(Category), cl::Hidden,
                               cl::desc("Watch only these functions"));

PluginOptions givenOptions() {
  PluginOptions Options{{}, Warn, Baseline, ReportFile};
  Options.Checks.Rules = {Pedantic, Strict, /*AssumeUndef=*/false, Disable};
  Options.Checks.DumpFolder = Dumps;
  Options.Checks.Suspects = Suspects;
  return Options;
}

struct CheckPass : Diagnoser, PassHook {
  CheckPass()
      : Diagnoser(givenOptions()), PassHook(static_cast<Diagnoser &>(*this)) {}
};

RegisterPass<CheckPass> Registered("mirfix", "Check each machine pass");

RegisterTargetPassConfigCallback
    Callback([](TargetMachine &, PassManagerBase &Passes, TargetPassConfig *) {
      Passes.add(new CheckPass);
    });

#if LLVM_VERSION_MAJOR >= 22
cl::Option *optionNamed(StringRef Name) {
  return cl::getRegisteredOptions().lookup(Name);
}

bool isGiven(StringRef Name) {
  return optionNamed(Name) && optionNamed(Name)->getNumOccurrences();
}

/// llc makes that callback only for a whole pipeline of legacy passes.
bool beforeCodeGen(Module &M, TargetMachine &, CodeGenFileType,
                   raw_pwrite_stream &) {
  static bool IsDone = false;
  if (!optionNamed("run-pass") || std::exchange(IsDone, true))
    return false;
  if (isGiven("passes") || isGiven("enable-new-pm"))
    M.getContext().diagnose(DiagnosticInfoGeneric(
        "mirfix: nothing is checked under the new pass manager; run llc with "
        "-print-before-all -print-after-all, and pipe that log into 'mirfix "
        "blame -'",
        Strict && !Warn ? DS_Error : DS_Warning));
  else if (isGiven("run-pass"))
    optionNamed("run-pass")->addOccurrence(0, "run-pass", "mirfix");
  return false;
}

/// llc tells only a pass plugin what it is about to do, so -load makes it one.
const bool IsPassPlugin = [] {
  Dl_info Self;
  return optionNamed("run-pass") && optionNamed("load-pass-plugin") &&
         dladdr(&Category, &Self) &&
         !optionNamed("load-pass-plugin")
              ->addOccurrence(0, "load-pass-plugin", Self.dli_fname);
}();
#endif
// NOLINTEND(bugprone-throwing-static-initialization)

} // namespace
} // namespace mirfix

#if LLVM_VERSION_MAJOR >= 22
extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "mirfix", "", nullptr,
          mirfix::beforeCodeGen};
}
#endif
