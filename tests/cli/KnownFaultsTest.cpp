// The reproducers of docs/llvm-faults.md. If one fails, LLVM may have fixed it.

#include "Shell.h"

#include <catch2/catch.hpp>

using namespace mirfix::test;

TEST_CASE("The documented faults of LLVM reproduce and pass its verifier") {
  struct Fault {
    std::string Source, Target, Level, Rule, Register, Pass;
  };
  const Fault Known = GENERATE(
      Fault{"outliner-implicit-use.c", "thumbv7em-none-eabihf", "-Oz",
            "missing-def", "$s16", "machine-outliner"},
      Fault{"atomic-live-in.c", "riscv32-linux-gnu", "-O2", "missing-live-in",
            "$x11", "riscv-expand-atomic-pseudo"},
      Fault{"atomic-live-in.c", "loongarch64-linux-gnu", "-O2",
            "missing-live-in", "$r5", "loongarch-expand-atomic-pseudo"},
      Fault{"atomic-live-in.c", "mips-linux-gnu", "-O2", "missing-live-in",
            "$a1", "Mips pseudo instruction expansion pass"});
  INFO(Known.Target);
  Run Clang =
      run({"clang-22", "-target", Known.Target, Known.Level, "-S", "-emit-llvm",
           "-o", "-", projectPath("tests/data/" + Known.Source)});
  REQUIRE(Clang.Status == 0);
  CHECK(runLLC({"-verify-machineinstrs", "-filetype=null"}, Clang.Out).Status ==
        0);

  Run Blame = runMirfix({"blame", "--format=json", "-"}, Clang.Out);
  REQUIRE(Blame.Status == 1);
  llvm::json::Value Report = Blame.json();
  const llvm::json::Object &File =
      *Report.getAsObject()->getArray("files")->front().getAsObject();
  const llvm::json::Object &First =
      *File.getArray("findings")->front().getAsObject();
  CHECK(First.getString("rule")->str() == Known.Rule);
  CHECK(First.getString("register")->str() == Known.Register);
  CHECK(First.getString("pass")->str() == Known.Pass);
}
