#include "tables/Tables.h"

#include "dataflow/Analyses.h"
#include "llc/Targets.h"
#include "mir/InputFile.h"
#include "repair/FileJob.h"
#include "support/Format.h"
#include "system/Paths.h"
#include "system/Workers.h"
#include "values/Program.h"

#include "llvm/MC/MCInstrInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {

Expected<std::string> listEntries(const TargetSpec &Target,
                                  ArrayRef<MeaningsFile> Extra) {
  std::unique_ptr<TargetMachine> TM;
  std::unique_ptr<values::Table> Entries;
  if (Error Failure = createTargetMachine(Target).moveInto(TM))
    return Failure;
  const MCInstrInfo &Opcodes = *TM->getMCInstrInfo();
  if (Error Failure = values::Table::read(TM->getTargetTriple(), Opcodes,
                                          *TM->getMCRegisterInfo(), Extra)
                          .moveInto(Entries))
    return Failure;
  std::string List;
  for (unsigned Opcode : seq(Opcodes.getNumOpcodes()))
    if (Entries->of(Opcode))
      List += formatted("{}\n", Opcodes.getName(Opcode));
  return List;
}

Expected<MeaningsFile> readMeanings(StringRef Path,
                                    std::vector<MeaningsFile> Earlier) {
  Expected<Source> File = Source::read(Path);
  if (!File)
    return failure("{}: {}", Path, toString(File.takeError()));
  // A compile command runs in a folder of its own.
  Earlier.push_back({resolvedPath(Path, "."), withoutBOM(File->text()).str()});
  SmallVector<StringRef> Triples = values::targetsOf(Earlier.back().Text);
  if (Triples.empty())
    return failure("{}:1: a table begins with 'target TRIPLE'", Path);
  for (StringRef Triple : Triples) {
    TargetSpec Target;
    Target.Triple = Triple;
    if (Error Failure = createTargetMachine(Target).takeError())
      return failure("{}: {}", Path, toString(std::move(Failure)));
    if (Error Failure = listEntries(Target, Earlier).takeError())
      return Failure;
  }
  return std::move(Earlier.back());
}

static OpcodeCensus countOpcodes(StringRef Path, const TargetSpec &Target,
                                 ArrayRef<MeaningsFile> Extra) {
  OpcodeCensus Census;
  auto File = InputFile::open(Path, Target, Census.Failures.Problems);
  if (!File)
    return Census;
  File->Functions->keepAll();
  for (const FunctionDocument &Document : File->Docs.Functions)
    if (auto Loaded =
            File->load(Document, Census.Failures, /*TakeUntracked=*/true)) {
      Analyses Facts(*Loaded->MF, Loaded->Origin);
      values::Program Code(Facts.effects(), Facts.declared(), Extra);
      for (InstrIndex Each : Code.Instrs.indices()) {
        Census.Instructions +=
            Code.Instrs[Each].Is != values::Instruction::Nothing;
        if (Code.Instrs[Each].Is == values::Instruction::Opaque)
          Census.Lacking.emplace_back(opcodeName(Facts.effects().instr(Each)));
      }
    }
  return Census;
}

OpcodeCensus takeCensus(ArrayRef<std::string> Paths, const TargetSpec &Target,
                        ArrayRef<MeaningsFile> Extra, unsigned Seconds) {
  OpcodeCensus All;
  for (const InputPath &File : expandPaths(Paths, {".mir"})) {
    auto [Own, Crash] = runWorker(
        [&] { return countOpcodes(File.Path, Target, Extra); }, Seconds);
    if (!Crash.empty())
      Own.Failures = failedReport(File.Path, "mirfix " + Crash);
    append_range(All.Failures.Problems, Own.Failures.Problems);
    append_range(All.Lacking, Own.Lacking);
    All.Instructions += Own.Instructions;
  }
  return All;
}

std::string OpcodeCensus::text() const {
  std::map<StringRef, size_t> Counts;
  for (const std::string &Opcode : Lacking)
    ++Counts[Opcode];
  std::vector<std::pair<StringRef, size_t>> Ranked(Counts.begin(),
                                                   Counts.end());
  stable_sort(Ranked,
              [](const auto &A, const auto &B) { return A.second > B.second; });
  std::string Text;
  for (auto [Opcode, Count] : Ranked)
    Text += formatted("{:8} {}\n", Count, Opcode);
  return Text + formatted("{} of {} instructions have a meaning\n",
                          Instructions - Lacking.size(), Instructions);
}

} // namespace mirfix
