// The whole job: loader, analyses, rules and repair.

#include "Fuzz.h"

#include "repair/FileJob.h"

void mirfix::test::fuzzRepair(StringRef Input) {
  std::optional<TargetSpec> Target = targetFor(Input);
  if (!Target)
    return;
  FileOptions Options;
  Options.Target = *Target;
  Options.Rules.Pedantic = Options.Rules.Strict = Input.size() % 2;
  Options.Rules.AssumeUndef = Input.size() % 3 == 0;
  Options.LowerVirtual = Options.InferLiveness = true;
  Options.Makes = FileOptions::RepairedText;
  FileResult Result =
      processFile(Source("fuzz.mir", Input), "fuzz.mir", Options);
  require(Result.Changed || !Result.Report.Checked || Result.Output == Input);
}
