#include "mir/InputFile.h"

#include "log/Log.h"
#include "system/Workers.h"

namespace mirfix {

std::unique_ptr<InputFile> InputFile::open(Expected<Source> Text,
                                           StringRef Path,
                                           const TargetSpec &Flags,
                                           std::vector<Remark> &Problems) {
  if (!Text) {
    Problems.push_back({{Path.str()}, toString(Text.takeError())});
    return nullptr;
  }
  std::optional<Source> Saved;
  bool IsLog = classifyInput(Text->text()).Kind == InputKind::Log;
  if (IsLog)
    if (std::optional<std::string> Plain = plainLog(Text->text()))
      Saved = std::exchange(*Text, Source(Text->path(), *Plain));
  std::unique_ptr<InputFile> File(
      new InputFile{std::move(*Text), std::move(Saved), {}, {}, {}});
  // scanDocuments also says what is wrong with a binary file.
  StringRef Plain = File->Text.text();
  File->Docs =
      IsLog && !Plain.contains('\0') ? scanLog(Plain) : scanDocuments(Plain);
  TextProblem Problem = File->Docs.Problem.value_or(TextProblem());
  if (!File->Docs.Problem)
    File->Functions = Loader::create(File->Docs, Flags, Problem);
  if (File->Functions)
    return File;
  Problems.push_back(File->Text.locate(Problem));
  return nullptr;
}

void InputFile::noteLimits(FileReport &Report) const {
  if (Docs.IsLog)
    Report.addNote(
        "a log has no attributes, so these are not checked: return "
        "conventions, callee-saved registers that may be reserved, and "
        "restores where it does not show what the prologue saves");
  for (StringRef End : Docs.StrayEnds)
    Report.Unchecked.push_back(
        {Text.locate(End), "the dump that ends here has no title line, so it "
                           "is not checked"});
}

std::optional<LoadedFunction> InputFile::load(const FunctionDocument &Document,
                                              FileReport &Report,
                                              bool TakeUntracked) {
  LoadedFunction Loaded = Functions->load(Document);
  if (!Docs.IsLog && !Loaded.Name.empty())
    if (auto [First, IsNew] = Seen.try_emplace(Loaded.Name, Loaded.NameText);
        !IsNew)
      Loaded.Problems = {
          {Loaded.NameText,
           formatted("duplicate function '{}'; the first is at line {}",
                     Loaded.Name, Text.locate(First->second).Line)}};

  for (const TextProblem &Each : Loaded.Problems)
    Report.Problems.push_back(Text.locate(Each));
  if (!Loaded.Problems.empty()) {
    const TextProblem &First = Loaded.Problems.front();
    if (!Loaded.Name.empty())
      Report.Skipped.push_back(
          {Loaded.Name, First.Message, Text.locate(First.Where), true});
    return std::nullopt;
  }
  auto Skip = [&](const char *Reason) {
    Report.Skipped.push_back(
        {Loaded.Name, Reason, Text.locate(Loaded.NameText)});
    return std::nullopt;
  };
  if (Docs.IsLog && Loaded.MF->empty())
    return Skip("its dump has no block");
  if (Loaded.Note)
    Report.Notes.push_back(Text.locate(*Loaded.Note));
  if (!TakeUntracked && !Loaded.MF->getRegInfo().tracksLiveness())
    return Skip(Docs.IsLog
                    ? "it does not track liveness"
                    : "it lacks 'tracksRegLiveness: true'; --infer-liveness "
                      "adds that and the live-in lists");
  ++Report.Checked;
  setActivity("checking the function '" + Loaded.Name + "'");
  return Loaded;
}

} // namespace mirfix
