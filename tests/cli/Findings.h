// A faulty function, and ways to read what mirfix says about it.

#pragma once

#include "Shell.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <catch2/catch.hpp>
#include <filesystem>
#include <fmt/format.h>

namespace mirfix::test {

/// One fault for each kind of edit: a flag, a new line and a live-in list.
const std::string Broken = R"(# RUN: llc -mtriple=hexagon %s -o -
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    successors: %bb.1, %bb.2
    liveins: $r0, $r1, $p0
    $r2 = A2_addi killed $r1, 1
    $r0 = A2_add killed $r0, $r1
    J2_jumpt killed $p0, %bb.2, implicit-def $pc

  bb.1:
    successors: %bb.2
    liveins: $r0, $r2
    $r3 = A2_tfrsi 3

  bb.2:
    liveins: $r0, $r3
    $r0 = A2_add killed $r0, killed $r2
    $r0 = A2_add killed $r0, killed $r3
    PS_jmpret $r31, implicit-def dead $pc, implicit $r0
...
)";

const Words Faults = {"early-kill $r1", "missing-def $r3",
                      "missing-live-in $r2"};

const std::string SafelyFixed =
    replaced(replaced(Broken, "killed $r1", "$r1"), "liveins: $r0, $r3",
             "liveins: $r0, $r3, $r2");

const std::string Fixed = replaced(SafelyFixed, "    J2_jumpt",
                                   "    $r3 = IMPLICIT_DEF\n    J2_jumpt");

/// A scratch folder that is the current one while it lasts.
class Workplace : public Scratch {
public:
  Workplace() { std::filesystem::current_path(path()); }
  ~Workplace() {
    std::error_code Ignored;
    std::filesystem::current_path(Previous, Ignored);
  }

private:
  std::filesystem::path Previous = std::filesystem::current_path();
};

/// Runs a shell script, which finds the program in $MIRFIX.
inline Run runScript(const std::string &Script) {
  return run({"env", "MIRFIX=" + mirfixPath(), "sh", "-c", Script});
}

/// The same on a terminal, where both streams arrive as standard output.
inline Run runOnTerminal(const std::string &Script) {
  return run({"env", "-u", "NO_COLOR", "TERM=xterm", "SHELL=/bin/sh",
              "MIRFIX=" + mirfixPath(), "script", "-qec", Script, "/dev/null"});
}

inline Words joined(Words First, const Words &Second) {
  First.insert(First.end(), Second.begin(), Second.end());
  return First;
}

inline std::string replacedAll(const std::string &Text, llvm::StringRef Old,
                               llvm::StringRef New) {
  return llvm::join(llvm::split(Text, Old), New);
}

/// \p Text with its function called \p Name.
inline std::string named(const std::string &Text, const std::string &Name) {
  return replaced(Text, "name: f", "name: " + Name);
}

/// Lines count from 1.
inline std::string lineAt(llvm::StringRef Text, unsigned Number) {
  while (--Number)
    Text = Text.split('\n').second;
  return Text.split('\n').first.str();
}

/// All that a path such as "files.0.findings.*.rule" leads to. What is not a
/// string comes as JSON.
inline Words pick(const llvm::json::Value &From, llvm::StringRef Path) {
  if (Path.empty())
    return {From.getAsString() ? From.getAsString()->str()
                               : llvm::formatv("{0}", From).str()};
  auto [Key, Rest] = Path.split('.');
  Words Found;
  if (const llvm::json::Object *Object = From.getAsObject()) {
    if (const llvm::json::Value *Member = Object->get(Key))
      Found = pick(*Member, Rest);
  } else if (const llvm::json::Array *Array = From.getAsArray()) {
    for (size_t Index = 0; Index != Array->size(); ++Index)
      if (Key == "*" || Key == std::to_string(Index))
        Found = joined(Found, pick((*Array)[Index], Rest));
  }
  return Found;
}

/// The same, as one line.
inline std::string field(const llvm::json::Value &From, llvm::StringRef Path) {
  return llvm::join(pick(From, Path), " ");
}

/// The rule and the register of each finding of a JSON report.
inline Words faultsIn(const Run &Report) {
  llvm::json::Value Json = Report.json();
  Words Found = pick(Json, "files.*.findings.*.rule");
  Words Registers = pick(Json, "files.*.findings.*.register");
  for (size_t Index = 0; Index != Found.size(); ++Index)
    Found[Index] += " " + Registers.at(Index);
  return Found;
}

inline Run checkAsJson(const Words &Arguments, const std::string &Input = "") {
  return runMirfix(joined({"check", "--format=json"}, Arguments), Input);
}

/// mirfix could not do its job, and gave this \p Reason.
inline void checkRefusal(const Run &Result, const std::string &Reason) {
  INFO(Result.Out << Result.Err);
  CHECK(Result.Status == 2);
  CHECK_THAT(Result.Err, Catch::Contains(Reason));
}

} // namespace mirfix::test
