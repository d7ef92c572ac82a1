#include "report/Json.h"

#include "report/Reports.h"
#include "support/Format.h"

using llvm::json::OStream;

namespace mirfix {
namespace {

/// A place names its file only if that is not the one being reported.
void writePlace(OStream &Out, const Location &Where, const FileReport &File) {
  if (Where.Path != File.Path)
    Out.attribute("path", validText(Where.Path));
  Out.attribute("line", Where.Line);
  Out.attribute("column", Where.Column);
}

void writeRemarks(OStream &Out, StringRef Key, ArrayRef<Remark> Remarks,
                  const FileReport &File) {
  Out.attributeArray(Key, [&] {
    for (const Remark &Each : Remarks)
      Out.object([&] {
        writePlace(Out, Each.Where, File);
        Out.attribute("message", validText(Each.Message));
        if (Each.IsWarning)
          Out.attribute("severity", "warning");
      });
  });
}

void writeFinding(OStream &Out, const Diagnostic &Found,
                  const FileReport &File) {
  Out.attribute("rule", Found.Rule);
  Out.attribute("severity", nameOf(Found.Level));
  Out.attribute("repair", nameOf(Found.Trust));
  Out.attribute("message", validText(Found.Message));
  Out.attribute("function", validText(Found.Function));
  Out.attribute("block", Found.Block);
  Out.attribute("register", validText(Found.Register));
  writePlace(Out, Found.Where, File);
  if (Found.Source.Line)
    Out.attributeObject("source", [&] {
      Out.attribute("path", validText(Found.Source.Path));
      Out.attribute("line", Found.Source.Line);
      Out.attribute("column", Found.Source.Column);
    });
  writeRemarks(Out, "notes", Found.Notes, File);
  Out.attribute("advice", validText(Found.RepairSummary));
  Out.attribute("repaired", Found.Result == Outcome::Repaired);
  if (Found.Blame.Pass.empty())
    return;
  Out.attribute("pass", validText(Found.Blame.guiltyPass()));
  if (const DumpRange &Range = Found.Blame.Range)
    Out.attributeObject("range", [&] {
      if (!Range.Clean.empty())
        Out.attribute("clean", validText(Range.Clean));
      Out.attribute("faulty", validText(Range.Faulty));
    });
  writeTexts(Out, "before", Found.Blame.Before);
  writeTexts(Out, "after", Found.Blame.After);
  writeTexts(Out, "reproduce", Found.Blame.Commands);
  if (!Found.Blame.Reduce.empty())
    Out.attribute("reduce", validText(Found.Blame.Reduce));
}

void writeReads(OStream &Out, const ReadCounts &Reads) {
  Out.attribute("same", Reads.Same);
  Out.attribute("changed", Reads.Changed);
  Out.attribute("unknown", Reads.Unknown);
}

void writeTotals(OStream &Out, const Report &Findings) {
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
  if (Findings.ListsPasses)
    Out.attributeArray("passes", [&] {
      for (const PassReads &Each : Sum.ByPass)
        Out.object([&] {
          Out.attribute("pass", validText(Each.Pass));
          writeReads(Out, Each.Reads);
        });
    });
}

} // namespace

void writeFileStatus(OStream &Out, const FileReport &File) {
  Out.attribute("path", validText(File.Path));
  if (File.Problems.empty()) {
    Out.attribute("error", nullptr);
  } else {
    const auto &[Where, Message, IsWarning] = File.Problems.front();
    Out.attribute("error",
                  validText(Where.Line
                                ? formatted("{}:{}:{}: {}", Where.Path,
                                            Where.Line, Where.Column, Message)
                                : formatted("{}: {}", Where.Path, Message)));
  }
  Out.attribute("checked", File.Checked);
  Out.attributeArray("skipped", [&] {
    for (const Skip &Each : File.Skipped)
      Out.object([&] {
        Out.attribute("function", validText(Each.Function));
        Out.attribute("reason", validText(Each.Reason));
        writePlace(Out, Each.Where, File);
      });
  });
  writeRemarks(Out, "unchecked", File.Unchecked, File);
  writeRemarks(Out, "problems", File.Problems, File);
  writeRemarks(Out, "notes", File.Notes, File);
}

void writeJson(raw_ostream &Stream, const Report &Findings) {
  OStream Out(Stream, 2);
  Out.object([&] {
    Out.attribute("version", 1);
    Out.attributeArray("files", [&] {
      for (const FileReport &File : Findings.Files)
        Out.object([&] {
          writeFileStatus(Out, File);
          Out.attributeArray("findings", [&] {
            for (const Diagnostic &Found : File.Findings)
              Out.object([&] { writeFinding(Out, Found, File); });
          });
        });
    });
    Out.attributeObject("summary", [&] { writeTotals(Out, Findings); });
    if (Findings.HasBaseline)
      Out.attributeObject("baseline", [&] {
        Out.attribute("known", Findings.Known);
        Out.attributeArray("stale", [&] {
          for (const BaselineEntry &Entry : Findings.Stale)
            writeBaselineEntry(Out, Entry);
        });
      });
  });
  Stream << '\n';
}

} // namespace mirfix
