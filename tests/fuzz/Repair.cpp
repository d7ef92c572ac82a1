// The whole job: loader, analyses, rules and repair.

#include "Fuzz.h"

#include "commands/FileJob.h"

void mirfix::test::fuzz(StringRef Input) {
  // LLVM itself aborts on some attributes and options, which workers contain.
  if (Input.contains("target-") || Input.contains("RUN:"))
    return;
  FileOptions Options;
  Options.Target.Triple = Input.contains("$noreg")  ? "thumbv7-none-eabihf"
                          : Input.contains("$rets") ? "bfin"
                                                    : "hexagon";
  Options.Rules.Pedantic = Options.Rules.Strict = Input.size() % 2;
  Options.Rules.AssumeUndef = Input.size() % 3 == 0;
  Options.LowerVirtual = Options.InferLiveness = true;
  Options.Makes = FileOptions::RepairedText;
  FileResult Result =
      processFile(Source("fuzz.mir", Input), "fuzz.mir", Options);
  require(Result.Changed || !Result.Report.Checked || Result.Output == Input);
}
