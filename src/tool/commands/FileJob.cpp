#include "commands/FileJob.h"

#include "commands/Complaints.h"
#include "dataflow/Analyses.h"
#include "fix/Repairer.h"

#include "support/Format.h"
#include "system/Paths.h"
#include "system/Workers.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {
namespace {

class FileJob {
public:
  FileJob(InputFile &File, InputFile *BeforeFile, const FileOptions &Options,
          FileReport &Report)
      : File(File), BeforeFile(BeforeFile), Options(Options), Report(Report) {
    // A log has many dumps of a function; the last is the nearest.
    if (BeforeFile)
      for (const FunctionDocument &Document : BeforeFile->Docs.Functions)
        BeforeDocuments[BeforeFile->Functions->nameOf(Document)] = &Document;
  }

  /// Returns patches of whole lines.
  std::vector<Patch> run() {
    std::vector<Patch> Patches;
    bool Infers = Options.InferLiveness && !File.Docs.IsLog;
    for (const FunctionDocument &Document : File.Docs.Functions) {
      std::optional<LoadedFunction> Loaded =
          File.load(Document, Report, Infers);
      if (!Loaded)
        continue;
      size_t Offset = Document.Text.begin() - File.Text.text().begin();
      for (Patch &Each : processFunction(Document, std::move(*Loaded)))
        Patches.push_back(
            {Offset + Each.Begin, Offset + Each.End, std::move(Each.Text)});
    }
    return Patches;
  }

private:
  std::unique_ptr<EarlierFunction> loadEarlier(const LoadedFunction &Later) {
    const FunctionDocument *Document = BeforeDocuments.lookup(Later.Name);
    if (!Document) {
      Report.Notes.push_back(
          {BeforeFile->Text.locate(StringRef()),
           formatted("there is no function '{}' here, so whether its reads got "
                     "other values cannot be told",
                     Later.Name)});
      return nullptr;
    }
    LoadedFunction Loaded = BeforeFile->Functions->load(*Document);
    if (Loaded.MF && &Loaded.MF->getTarget().getTarget() !=
                         &Later.MF->getTarget().getTarget())
      Loaded.Problems.push_back(
          {Loaded.NameText, "this dump is for another target"});
    for (const TextProblem &Each : Loaded.Problems)
      Report.Problems.push_back(BeforeFile->Text.locate(Each));
    if (!Loaded.Problems.empty())
      return nullptr;
    Analyses Facts(*Loaded.MF, Loaded.Origin);
    return std::unique_ptr<EarlierFunction>(new EarlierFunction{
        Snapshot(Facts.effects(), Facts.declared()),
        {BeforeFile->Text, *Document, Loaded.Name, BeforeFile->Docs.IsLog}});
  }

  std::vector<Patch> processFunction(const FunctionDocument &Document,
                                     LoadedFunction Loaded) {
    auto Earlier = BeforeFile ? loadEarlier(Loaded) : nullptr;
    bool Applies = Options.Makes != FileOptions::Nothing && !File.Docs.IsLog;
    return checkAndRepair(File, Document, std::move(Loaded), Earlier.get(),
                          Options, Applies, Report);
  }

  InputFile &File;
  InputFile *BeforeFile;
  const FileOptions &Options;
  FileReport &Report;
  StringMap<const FunctionDocument *> BeforeDocuments;
};

} // namespace

FileResult processFile(Expected<Source> Text, StringRef Path,
                       const FileOptions &Options) {
  FileResult Result;
  FileReport &Report = Result.Report;
  Report.Path = Path;
  auto File =
      InputFile::open(std::move(Text), Path, Options.Target, Report.Problems);
  if (!File)
    return Result;
  std::unique_ptr<InputFile> Before;
  if (!Options.Before.empty()) {
    Before = InputFile::open(Options.Before, File->Functions->target(),
                             Report.Problems);
    if (!Before)
      return Result;
  }
  File->noteLimits(Report);
  if (File->Docs.IsLog && Options.Makes != FileOptions::Nothing)
    Report.Problems.push_back(
        {File->Text.locate(StringRef()),
         "a log is never repaired; run 'mirfix check' on it, "
         "or make a dump with 'llc -stop-after=PASS'"});

  std::vector<Patch> Patches =
      FileJob(*File, Before.get(), Options, Report).run();
  quoteComplaints(*File, Options.Rules, Report);
  Result.Changed = !Patches.empty();
  if (Options.Makes == FileOptions::Diff) {
    Result.Output =
        unifiedDiff(Path == "-" ? "stdin.mir" : relativePath(Path, "."),
                    File->Text.text(), Patches);
  } else if (Options.Makes == FileOptions::RepairedText) {
    PatchedText Whole(File->Text.text());
    Whole.apply(Patches);
    Result.Output = Whole.text();
  }
  // The process is about to end, which frees the target's tables faster.
  if (isInsideTask())
    BuryPointer(std::move(File));
  return Result;
}

} // namespace mirfix
