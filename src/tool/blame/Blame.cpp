#include "blame/Blame.h"

#include "source/InputKind.h"
#include "support/Format.h"
#include "system/Workers.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace mirfix {
FileReport blame(StringRef Path, const BlameOptions &Options) {
  FileReport Report;
  Report.Path = Path;
  auto Fail = [&](std::string Message) {
    Report.Problems.push_back({{Path.str(), 0, 0, 0, {}}, std::move(Message)});
    return Report;
  };
  Expected<Source> Input = Source::read(Path);
  if (!Input)
    return Fail(toString(Input.takeError()));
  if (!Options.DumpFolder.empty())
    if (std::error_code Code = sys::fs::create_directories(Options.DumpFolder))
      return Fail(formatted("cannot make the folder {}: {}", Options.DumpFolder,
                            Code.message()));
  auto [Kind, Problem] = classifyInput(Input->text());
  if (Kind == InputKind::Empty)
    return Fail(Problem->Message);
  if (Problem) {
    Report.Problems.push_back(Input->locate(*Problem));
    return Report;
  }
  if (Kind == InputKind::MIR)
    return Fail("this is MIR, the state after one pass; run 'mirfix check' on "
                "it, or give 'blame' the IR");
  if (Kind != InputKind::Log)
    return blameCompile(*Input, Options);

  auto Result = runWorker([&] { return blameLog(std::move(*Input), Options); },
                          Options.Seconds);
  return Result.Failure.empty() ? Result.Value
                                : Fail("mirfix " + Result.Failure);
}

} // namespace mirfix
