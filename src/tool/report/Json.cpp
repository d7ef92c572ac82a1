#include "report/Json.h"

#include "report/Reports.h"

namespace mirfix {

/// A place names its file only if that is not the one being reported.
static void writePlace(JsonWriter &Out, const Location &Where,
                       const FileReport &File) {
  if (Where.Path != File.Path)
    Out.text("path", Where.Path);
  Out.attribute("line", Where.Line);
  Out.attribute("column", Where.Column);
}

static void writeRemark(JsonWriter &Out, const Remark &Said,
                        const FileReport &File) {
  writePlace(Out, Said.Where, File);
  Out.text("message", Said.Message);
  if (Said.IsWarning)
    Out.attribute("severity", "warning");
}

static void writeWitness(JsonWriter &Out, const Witness &Run) {
  Out.attribute("exact", Run.IsExact);
  Out.objects("inputs", llvm::zip(Run.Inputs, Run.Values),
              [](auto &Out, const auto &Input) {
                Out.text("place", std::get<0>(Input));
                Out.text("value", std::get<1>(Input));
              });
  Out.attribute("blocks", llvm::json::Array(Run.Path));
  Out.text("before", Run.Before);
  Out.text("after", Run.After);
}

static void writeFinding(JsonWriter &Out, const Diagnostic &Found,
                         const FileReport &File) {
  Out.attribute("rule", Found.Rule);
  Out.attribute("severity", nameOf(Found.Level));
  Out.attribute("repair", nameOf(Found.Trust));
  Out.text("message", Found.Message);
  Out.text("function", Found.Function);
  Out.attribute("block", Found.Block);
  Out.text("register", Found.Register);
  writePlace(Out, Found.Where, File);
  if (Found.Source.Line)
    Out.attributeObject("source", [&] {
      Out.text("path", Found.Source.Path);
      Out.attribute("line", Found.Source.Line);
      Out.attribute("column", Found.Source.Column);
    });
  Out.objects("notes", Found.Notes, writeRemark, File);
  if (!Found.Run.Path.empty())
    Out.attributeObject("witness", [&] { writeWitness(Out, Found.Run); });
  Out.text("advice", Found.RepairSummary);
  Out.attribute("repaired", Found.Result == Outcome::Repaired);
  if (Found.Blame.Pass.empty())
    return;
  Out.text("pass", Found.Blame.guiltyPass());
  if (const DumpRange &Range = Found.Blame.Range)
    Out.attributeObject("range", [&] {
      if (!Range.Clean.empty())
        Out.text("clean", Range.Clean);
      Out.text("faulty", Range.Faulty);
    });
  Out.texts("before", Found.Blame.Before);
  Out.texts("after", Found.Blame.After);
  Out.texts("reproduce", Found.Blame.Commands);
  if (!Found.Blame.Reduce.empty())
    Out.text("reduce", Found.Blame.Reduce);
  if (!Found.Blame.RunLines.empty())
    Out.attribute("runs", llvm::json::Array(Found.Blame.RunLines));
}

static void writeReads(JsonWriter &Out, const ReadCounts &Reads) {
  Out.attribute("same", Reads.Same);
  Out.attribute("changed", Reads.Changed);
  Out.attribute("unknown", Reads.Unknown);
}

static void writeRunOutcome(JsonWriter &Out, const RunOutcome &Run) {
  Out.attribute("line", Run.Where.Line);
  Out.text("target", Run.Target);
  Out.attribute("checked", Run.Reason.empty());
  if (!Run.Reason.empty())
    Out.text("reason", Run.Reason);
}

static void writeTotals(JsonWriter &Out, const Report &Findings) {
  Totals Sum(Findings);
  Out.attribute("files", Sum.Files);
  Out.attribute("checked", Sum.Functions);
  Out.attribute("skipped", Sum.Skipped);
  Out.attribute("unchecked", Sum.Unchecked);
  Out.attribute("errors", Sum.Errors);
  Out.attribute("warnings", Sum.Warnings);
  Out.attribute("repaired", Sum.Repaired);
  Out.attributeObject("rules", [&] {
    for (const auto &[Name, Count] : Sum.ByRule)
      Out.attribute(Name, Count);
  });
  Out.attributeObject("reads", [&] { writeReads(Out, Sum.Reads); });
  if (Sum.Runs || Sum.RunsLeftOut)
    Out.attributeObject("runs", [&] {
      Out.attribute("checked", Sum.Runs);
      Out.attributeObject("not_checked", [&] {
        for (const auto &[Reason, Count] : Sum.RunsByReason)
          Out.attribute(Reason, Count);
      });
    });
  if (Findings.ListsPasses)
    Out.objects("passes", Sum.ByPass, [](auto &Out, const PassReads &Each) {
      Out.text("pass", Each.Pass);
      writeReads(Out, Each.Reads);
    });
}

void writeFileStatus(JsonWriter &Out, const FileReport &File) {
  Out.text("path", File.Path);
  if (File.Problems.empty()) {
    Out.attribute("error", nullptr);
  } else {
    const auto &[Where, Message, IsWarning] = File.Problems.front();
    Out.text("error", Where.Path + lineAndColumn(Where) + ": " + Message);
  }
  Out.attribute("checked", File.Checked);
  Out.objects("skipped", File.Skipped, [&](JsonWriter &Out, const Skip &Each) {
    Out.text("function", Each.Function);
    Out.text("reason", Each.Reason);
    writePlace(Out, Each.Where, File);
  });
  Out.objects("unchecked", File.Unchecked, writeRemark, File);
  Out.objects("problems", File.Problems, writeRemark, File);
  Out.objects("notes", File.Notes, writeRemark, File);
}

void writeJson(raw_ostream &Stream, const Report &Findings) {
  JsonWriter Out(Stream);
  Out.attribute("version", 1);
  Out.objects("files", Findings.Files, [](auto &Out, const FileReport &File) {
    writeFileStatus(Out, File);
    if (!File.Runs.empty())
      Out.objects("runs", File.Runs, writeRunOutcome);
    Out.objects("findings", File.Findings, writeFinding, File);
  });
  Out.attributeObject("summary", [&] { writeTotals(Out, Findings); });
  if (Findings.HasBaseline)
    Out.attributeObject("baseline", [&] {
      Out.attribute("known", Findings.Known);
      Out.objects("stale", Findings.Stale, writeBaselineEntry,
                  /*WithEmptyKeys=*/true);
    });
}

} // namespace mirfix
