// SARIF 2.1.0.

#include "report/Json.h"
#include "report/Repeats.h"
#include "report/Reports.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"

using llvm::json::OStream;

namespace mirfix {
namespace {

/// In a message, brackets make links and braces make placeholders.
std::string escaped(StringRef Text) {
  std::string Escaped;
  for (char C : validText(Text)) {
    if (C == '[' || C == ']' || C == '\\')
      Escaped += '\\';
    Escaped.append(C == '{' || C == '}' ? 2 : 1, C);
  }
  return Escaped;
}

void writeMessage(OStream &Out, StringRef Key, StringRef Text) {
  Out.attributeObject(Key, [&] { Out.attribute("text", escaped(Text)); });
}

/// An array of one object.
void writeOne(OStream &Out, StringRef Key, OStream::Block Members) {
  Out.attributeArray(Key, [&] { Out.object(Members); });
}

void writeArtifact(OStream &Out, StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char C : Path == "-" ? "stdin" : Path) {
    if (llvm::isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += formatted("%{:02X}", uint8_t(C));
  }
  Out.attributeObject("artifactLocation", [&] { Out.attribute("uri", Uri); });
}

/// SARIF counts characters, not bytes.
int64_t columnOf(const Location &Where) {
  return Where.Column - Where.ExtraBefore;
}

void writeLocation(OStream &Out, const Location &Where) {
  Out.attributeObject("physicalLocation", [&] {
    writeArtifact(Out, Where.Path);
    if (Where.Line)
      Out.attributeObject("region", [&] {
        Out.attribute("endColumn",
                      columnOf(Where) + Where.Length - Where.ExtraWithin);
        Out.attribute("startColumn", columnOf(Where));
        Out.attribute("startLine", Where.Line);
      });
  });
}

void writeReplacement(OStream &Out, const Replacement &Change) {
  Out.attributeObject("deletedRegion", [&] {
    Out.attribute("endColumn", columnOf(Change.End));
    Out.attribute("endLine", Change.End.Line);
    Out.attribute("startColumn", columnOf(Change.Begin));
    Out.attribute("startLine", Change.Begin.Line);
  });
  Out.attributeObject("insertedContent",
                      [&] { Out.attribute("text", validText(Change.Text)); });
}

void writeFix(OStream &Out, const Diagnostic &Found) {
  writeOne(Out, "artifactChanges", [&] {
    writeArtifact(Out, Found.Where.Path);
    Out.attributeArray("replacements", [&] {
      for (const Replacement &Each : Found.Fix)
        Out.object([&] { writeReplacement(Out, Each); });
    });
  });
  writeMessage(Out, "description", describeRepair(Found));
}

void writeResult(OStream &Out, const Diagnostic &Found) {
  if (!Found.Fix.empty())
    writeOne(Out, "fixes", [&] { writeFix(Out, Found); });
  Out.attribute("level", nameOf(Found.Level));
  writeOne(Out, "locations", [&] {
    writeOne(Out, "logicalLocations", [&] {
      Out.attribute("kind", "function");
      Out.attribute("name", validText(Found.Function));
    });
    writeLocation(Out, placeOf(Found));
  });
  // Viewers show only the related locations that the message links.
  std::vector<Remark> Notes = notesOf(Found);
  std::string Text = escaped(Found.Message);
  for (auto [Id, Note] : llvm::enumerate(Notes))
    Text += formatted("\n[{}]({})", escaped(Note.Message), Id);
  if (Found.Blame.Range)
    Text += "\n" + escaped(describeCulprit(Found.Blame));
  Out.attributeObject("message", [&] { Out.attribute("text", Text); });
  Out.attributeObject("properties", [&] {
    if (!Found.Blame.Pass.empty())
      Out.attribute("pass", validText(Found.Blame.guiltyPass()));
    Out.attribute("register", validText(Found.Register));
    Out.attribute("repair", nameOf(Found.Trust));
  });
  Out.attributeArray("relatedLocations", [&] {
    for (size_t Id = 0; Id != Notes.size(); ++Id)
      Out.object([&] {
        Out.attribute("id", Id);
        writeMessage(Out, "message", Notes[Id].Message);
        writeLocation(Out, Notes[Id].Where);
      });
  });
  Out.attribute("ruleId", Found.Rule);
  // A quoted complaint of the verifier has no rule.
  if (const Rule *Own = findRule(Found.Rule))
    Out.attribute("ruleIndex",
                  llvm::find(allRules(), Own) - allRules().begin());
}

void writeRule(OStream &Out, const Rule &Own) {
  Out.attributeObject("defaultConfiguration", [&] {
    Out.attribute("enabled", Own.Level != Severity::Pedantic);
    Out.attribute("level", Own.Level == Severity::Error ? "error" : "warning");
  });
  writeMessage(Out, "fullDescription", Own.Explanation);
  writeMessage(Out, "help", explain(Own));
  Out.attribute("id", StringRef(Own.Name));
  writeMessage(Out, "shortDescription", Own.Summary);
}

void writeDriver(OStream &Out, StringRef Version) {
  Out.attribute("name", "mirfix");
  Out.attributeArray("rules", [&] {
    for (const Rule *Each : allRules())
      Out.object([&] { writeRule(Out, *Each); });
  });
  Out.attribute("version", Version);
}

void writeNotifications(OStream &Out, const Report &Findings) {
  auto Add = [&](StringRef Level, const Location &Where, StringRef Text) {
    Out.object([&] {
      Out.attribute("level", Level);
      writeOne(Out, "locations", [&] { writeLocation(Out, Where); });
      writeMessage(Out, "message", Text);
    });
  };
  for (const FileReport &File : Findings.Files) {
    for (const Remark &Problem : File.Problems)
      Add("error", Problem.Where, Problem.Message);
    for (const Remark &Note : notesOf(File))
      Add(Note.IsWarning ? "warning" : "note", Note.Where, Note.Message);
  }
  for (const BaselineEntry &Entry : Findings.Stale)
    Add("note", {Entry.Path, 0, 0, 0, {}}, describeStale(Entry));
}

void writeRun(OStream &Out, const Report &Findings, StringRef Version) {
  Out.attribute("columnKind", "unicodeCodePoints");
  writeOne(Out, "invocations", [&] {
    Out.attribute("executionSuccessful", Totals(Findings).Problems == 0);
    Out.attributeArray("toolExecutionNotifications",
                       [&] { writeNotifications(Out, Findings); });
  });
  Out.attributeArray("results", [&] {
    for (const FileReport &File : Findings.Files)
      for (const Diagnostic &Found : File.Findings)
        Out.object([&] { writeResult(Out, Found); });
  });
  Out.attributeObject("tool", [&] {
    Out.attributeObject("driver", [&] { writeDriver(Out, Version); });
  });
}

} // namespace

void writeSarif(raw_ostream &Stream, const Report &Findings,
                StringRef Version) {
  OStream Out(Stream, 2);
  Out.object([&] {
    Out.attribute("$schema",
                  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                  "schemas/sarif-schema-2.1.0.json");
    writeOne(Out, "runs", [&] { writeRun(Out, Findings, Version); });
    Out.attribute("version", "2.1.0");
  });
  Stream << '\n';
}

} // namespace mirfix
