// SARIF 2.1.0.

#include "report/Json.h"
#include "report/Reports.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"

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

void writeMessage(JsonWriter &Out, StringRef Key, StringRef Text) {
  Out.attributeObject(Key, [&] { Out.attribute("text", escaped(Text)); });
}

/// An array of one object.
void writeOne(JsonWriter &Out, StringRef Key, JsonWriter::Block Members) {
  Out.attributeArray(Key, [&] { Out.object(Members); });
}

void writeArtifact(JsonWriter &Out, StringRef Path) {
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

void writeLocation(JsonWriter &Out, const Location &Where) {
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

void writeReplacement(JsonWriter &Out, const Replacement &Change) {
  Out.attributeObject("deletedRegion", [&] {
    Out.attribute("endColumn", columnOf(Change.End));
    Out.attribute("endLine", Change.End.Line);
    Out.attribute("startColumn", columnOf(Change.Begin));
    Out.attribute("startLine", Change.Begin.Line);
  });
  Out.attributeObject("insertedContent",
                      [&] { Out.text("text", Change.Text); });
}

void writeFix(JsonWriter &Out, const Diagnostic &Found) {
  writeOne(Out, "artifactChanges", [&] {
    writeArtifact(Out, Found.Where.Path);
    Out.objects("replacements", Found.Fix, writeReplacement);
  });
  writeMessage(Out, "description", describeRepair(Found));
}

void writeResult(JsonWriter &Out, const Diagnostic &Found) {
  if (!Found.Fix.empty())
    writeOne(Out, "fixes", [&] { writeFix(Out, Found); });
  Out.attribute("level", nameOf(Found.Level));
  writeOne(Out, "locations", [&] {
    writeOne(Out, "logicalLocations", [&] {
      Out.attribute("kind", "function");
      Out.text("name", Found.Function);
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
      Out.text("pass", Found.Blame.guiltyPass());
    Out.text("register", Found.Register);
    Out.attribute("repair", nameOf(Found.Trust));
  });
  Out.objects("relatedLocations", Notes, [&](auto &Out, const Remark &Note) {
    Out.attribute("id", &Note - Notes.data());
    writeMessage(Out, "message", Note.Message);
    writeLocation(Out, Note.Where);
  });
  Out.attribute("ruleId", Found.Rule);
  // A quoted complaint of the verifier has no rule.
  if (const Rule *Known = findRule(Found.Rule))
    Out.attribute("ruleIndex",
                  llvm::find(allRules(), Known) - allRules().begin());
}

void writeRule(JsonWriter &Out, const Rule *Each) {
  Out.attributeObject("defaultConfiguration", [&] {
    Out.attribute("enabled", Each->Level != Severity::Pedantic);
    Out.attribute("level",
                  Each->Level == Severity::Error ? "error" : "warning");
  });
  writeMessage(Out, "fullDescription", Each->Explanation);
  writeMessage(Out, "help", explain(*Each));
  Out.attribute("id", Each->Name);
  writeMessage(Out, "shortDescription", Each->Summary);
}

void writeNotifications(JsonWriter &Out, const Report &Findings) {
  auto Add = [&](StringRef Level, const Remark &Said) {
    Out.object([&] {
      Out.attribute("level", Level);
      writeOne(Out, "locations", [&] { writeLocation(Out, Said.Where); });
      writeMessage(Out, "message", Said.Message);
    });
  };
  for (const FileReport &File : Findings.Files) {
    for (const Remark &Problem : File.Problems)
      Add("error", Problem);
    for (const Remark &Note : notesOf(File))
      Add(Note.IsWarning ? "warning" : "note", Note);
  }
  for (const BaselineEntry &Entry : Findings.Stale)
    Add("note", staleNote(Entry));
}

void writeRun(JsonWriter &Out, const Report &Findings, StringRef Version) {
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
    Out.attributeObject("driver", [&] {
      Out.attribute("name", "mirfix");
      Out.objects("rules", allRules(), writeRule);
      Out.attribute("version", Version);
    });
  });
}

} // namespace

void writeSarif(raw_ostream &Stream, const Report &Findings,
                StringRef Version) {
  JsonWriter Out(Stream);
  Out.attribute("$schema",
                "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                "schemas/sarif-schema-2.1.0.json");
  writeOne(Out, "runs", [&] { writeRun(Out, Findings, Version); });
  Out.attribute("version", "2.1.0");
}

} // namespace mirfix
