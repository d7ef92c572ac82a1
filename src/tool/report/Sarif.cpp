// SARIF 2.1.0.

#include "report/Json.h"
#include "report/Reports.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"

using llvm::json::Array;
using llvm::json::Object;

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

Object message(StringRef Text) { return Object{{"text", escaped(Text)}}; }

Object artifact(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char C : Path == "-" ? "stdin" : Path) {
    if (llvm::isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += formatted("%{:02X}", uint8_t(C));
  }
  return Object{{"uri", Uri}};
}

/// SARIF counts characters, not bytes.
int64_t columnOf(const Location &Where, unsigned Offset = 0) {
  int64_t Column = int64_t(Where.Column) + Offset;
  return Column -
         llvm::count_if(StringRef(Where.SourceLine).take_front(Column - 1),
                        [](char C) { return (C & 0xC0) == 0x80; });
}

Object location(const Location &Where) {
  Object Physical{{"artifactLocation", artifact(Where.Path)}};
  if (Where.Line)
    Physical["region"] = Object{{"startLine", Where.Line},
                                {"startColumn", columnOf(Where)},
                                {"endColumn", columnOf(Where, Where.Length)}};
  return Object{{"physicalLocation", std::move(Physical)}};
}

Object fix(const Diagnostic &Found) {
  Array Replacements;
  for (const Replacement &Each : Found.Fix)
    Replacements.push_back(
        Object{{"deletedRegion", Object{{"startLine", Each.Begin.Line},
                                        {"startColumn", columnOf(Each.Begin)},
                                        {"endLine", Each.End.Line},
                                        {"endColumn", columnOf(Each.End)}}},
               {"insertedContent", Object{{"text", validText(Each.Text)}}}});
  Object Change{{"artifactLocation", artifact(Found.Where.Path)},
                {"replacements", std::move(Replacements)}};
  return Object{{"description", message(describeRepair(Found))},
                {"artifactChanges", Array{std::move(Change)}}};
}

Object result(const Diagnostic &Found) {
  Object Place = location(placeOf(Found));
  Place["logicalLocations"] =
      Array{Object{{"name", validText(Found.Function)}, {"kind", "function"}}};
  Array Related;
  // Viewers show only the related locations that the message links.
  std::string Text = escaped(Found.Message);
  for (const Remark &Note : notesOf(Found)) {
    Text += formatted("\n[{}]({})", escaped(Note.Message), Related.size());
    Object Each = location(Note.Where);
    Each["id"] = Related.size();
    Each["message"] = message(Note.Message);
    Related.push_back(std::move(Each));
  }
  Object Properties{{"register", validText(Found.Register)},
                    {"repair", nameOf(Found.Trust)}};
  if (!Found.Blame.Pass.empty())
    Properties["pass"] = validText(Found.Blame.Pass);
  Object Result{{"ruleId", Found.Rule},
                {"level", nameOf(Found.Level)},
                {"message", Object{{"text", Text}}},
                {"locations", Array{std::move(Place)}},
                {"relatedLocations", std::move(Related)},
                {"properties", std::move(Properties)}};
  // A quoted complaint of the verifier has no rule.
  if (const Rule *Own = findRule(Found.Rule))
    Result["ruleIndex"] = llvm::find(allRules(), Own) - allRules().begin();
  if (!Found.Fix.empty())
    Result["fixes"] = Array{fix(Found)};
  return Result;
}

Object driver(StringRef Version) {
  Array Rules;
  for (const Rule *Each : allRules())
    Rules.push_back(Object{
        {"id", Each->Name},
        {"shortDescription", message(Each->Summary)},
        {"fullDescription", message(Each->Explanation)},
        {"help", message(explain(*Each))},
        {"defaultConfiguration",
         Object{{"enabled", Each->Level != Severity::Pedantic},
                {"level",
                 Each->Level == Severity::Error ? "error" : "warning"}}}});
  return Object{
      {"name", "mirfix"}, {"version", Version}, {"rules", std::move(Rules)}};
}

Object invocation(const Report &Findings) {
  Array Notifications;
  auto Add = [&](StringRef Level, const Location &Where, StringRef Text) {
    Notifications.push_back(Object{{"level", Level},
                                   {"message", message(Text)},
                                   {"locations", Array{location(Where)}}});
  };
  for (const FileReport &File : Findings.Files) {
    for (const Remark &Problem : File.Problems)
      Add("error", Problem.Where, Problem.Message);
    for (const Skip &Each : File.Skipped)
      Add("note", Each.Where,
          formatted("skipped '{}': {}", Each.Function, Each.Reason));
    for (const Remark &Note : File.Notes)
      Add("note", Note.Where, Note.Message);
  }
  for (const BaselineEntry &Entry : Findings.Stale)
    Add("note", {Entry.Path, 0, 0, 0, {}}, describeStale(Entry));
  return Object{{"executionSuccessful", Totals(Findings).Problems == 0},
                {"toolExecutionNotifications", std::move(Notifications)}};
}

} // namespace

void writeSarif(raw_ostream &Out, const Report &Findings, StringRef Version) {
  Array Results;
  for (const FileReport &File : Findings.Files)
    for (const Diagnostic &Found : File.Findings)
      Results.push_back(result(Found));
  Object Run{{"tool", Object{{"driver", driver(Version)}}},
             {"columnKind", "unicodeCodePoints"},
             {"invocations", Array{invocation(Findings)}},
             {"results", std::move(Results)}};
  llvm::json::OStream(Out, 2).value(Object{
      {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                  "schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", Array{std::move(Run)}}});
  Out << '\n';
}

} // namespace mirfix
