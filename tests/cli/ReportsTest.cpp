// The report as text, JSON, SARIF and GitHub annotations.

#include "Findings.h"

using namespace mirfix::test;
using Catch::Contains;

namespace {

const std::string HostileFile = "a %#,\n::error::\x1B[31m\"é.mir";
const std::string HostileName = "a\n::error::\x1B[31m\"%0A\\";
const std::string Hostile = named(Broken, R"("a\n::error::\e[31m\"%0A\\")");

/// SARIF's columns count code points.
size_t offsetOf(const std::string &Text, int Line, int Column) {
  size_t At = 0;
  while (--Line)
    At = Text.find('\n', At) + 1;
  while (--Column)
    for (++At; (Text[At] & 0xC0) == 0x80;)
      ++At;
  return At;
}

std::string withFixesApplied(std::string Text, const llvm::json::Value &Sarif) {
  std::vector<std::tuple<size_t, size_t, std::string>> Edits;
  for (const std::string &Each :
       pick(Sarif,
            "runs.0.results.*.fixes.0.artifactChanges.0.replacements.*")) {
    llvm::json::Value Edit = llvm::cantFail(llvm::json::parse(Each));
    auto Offset = [&](const std::string &Side) {
      std::string Key = "deletedRegion." + Side;
      return offsetOf(Text, std::stoi(field(Edit, Key + "Line")),
                      std::stoi(field(Edit, Key + "Column")));
    };
    Edits.emplace_back(Offset("start"), Offset("end"),
                       field(Edit, "insertedContent.text"));
  }
  llvm::sort(Edits, std::greater());
  for (const auto &[Begin, End, New] : Edits)
    Text.replace(Begin, End - Begin, New);
  return Text;
}

} // namespace

TEST_CASE("The text report reads like clang's") {
  Workplace Here;
  Here.write("a.mir", replaced(Fixed, "addi $r1", "addi killed $r1"));
  Run Result = runMirfix({"check", "a.mir"});
  CHECK(Result.Status == 1);
  CHECK(Result.Err.empty());
  CHECK(Result.Out == R"(a.mir: in function 'f':
a.mir:9:19: error: $r1 is killed here but read later [early-kill]
    9 |     $r2 = A2_addi killed $r1, 1
      |                   ^~~~~~~~~~
a.mir:10:30: note: read here
   10 |     $r0 = A2_add killed $r0, $r1
      |                              ^~~
a.mir:9:19: note: repair (safe): remove 'killed'
1 file, 1 function checked, 0 skipped: 1 error, 0 warnings (1 early-kill)
)");
}

TEST_CASE("Colour is for terminals unless asked otherwise") {
  Workplace Here;
  Here.write("a.mir", Broken);
  auto [Script, Coloured] = GENERATE(table<std::string, bool>({
      {R"("$MIRFIX" check a.mir)", true},
      {R"("$MIRFIX" a.mir >out.mir)", true},
      {R"("$MIRFIX" check a.mir | cat)", false},
      {R"("$MIRFIX" check a.mir --color=always | cat)", true},
      {R"("$MIRFIX" check a.mir --color=never)", false},
      {R"("$MIRFIX" check a.mir --format=json)", false},
      {R"(NO_COLOR=1 "$MIRFIX" check a.mir)", false},
      {R"(NO_COLOR= "$MIRFIX" check a.mir)", true},
      {R"(TERM=dumb "$MIRFIX" check a.mir)", false},
  }));
  std::string Shown = runOnTerminal(Script).Out;
  CAPTURE(Script, Shown);
  CHECK_THAT(Shown, Contains("early-kill"));
  CHECK(llvm::StringRef(Shown).contains('\x1B') == Coloured);
}

TEST_CASE("The JSON report has the documented fields") {
  Workplace Here;
  Here.write("a.mir", Broken);
  llvm::json::Value Json = checkAsJson({"a.mir"}).json();
  CHECK(field(Json, "version") == "1");
  for (const auto &[Path, Expected] :
       std::vector<std::pair<std::string, std::string>>{
           {"path", "a.mir"},
           {"error", "null"},
           {"checked", "1"},
           {"skipped", "[]"},
           {"findings.*.severity", "error error error"},
           {"findings.*.repair", "safe assumed safe"},
           {"findings.*.function", "f f f"},
           {"findings.*.block", "0 0 2"},
           {"findings.*.line", "9 11 19"},
           {"findings.*.column", "19 5 5"},
           {"findings.0.message", "$r1 is killed here but read later"},
           {"findings.0.notes.*.line", "10"},
           {"findings.0.notes.*.column", "30"},
           {"findings.0.notes.*.message", "read here"}})
    CHECK(field(Json, "files.0." + Path) == Expected);
}

TEST_CASE("A repair's JSON report says which repairs were made") {
  Run Result = runMirfix({"-", "--format=json", "--safe-only"}, Broken);
  CHECK(Result.Out == SafelyFixed);
  Result.Out = Result.Err;
  CHECK(field(Result.json(), "files.0.findings.*.repaired") ==
        "true false true");
}

TEST_CASE("SARIF has rule help and related locations") {
  Run Result = runMirfix({"check", "-", "--format=sarif"}, Broken);
  llvm::json::Value Sarif = Result.json();
  CHECK(Result.Status == 1);
  CHECK(field(Sarif, "version") == "2.1.0");
  CHECK(field(Sarif, "runs.0.invocations.0.executionSuccessful") == "true");
  CHECK(field(Sarif, "runs.0.results.*.locations.0.physicalLocation.region."
                     "startLine") == "9 11 19");
  CHECK(field(Sarif, "runs.0.results.*.relatedLocations.*.physicalLocation."
                     "region.startLine") == "10 21 16 9 20");
  Words Rules;
  for (const std::string &Index : pick(Sarif, "runs.0.results.*.ruleIndex")) {
    std::string Rule = "runs.0.tool.driver.rules." + Index;
    Rules.push_back(field(Sarif, Rule + ".id"));
    CHECK_THAT(field(Sarif, Rule + ".help.text"), Contains("Wrong"));
  }
  CHECK(Rules == Words{"early-kill", "missing-def", "missing-live-in"});
  CHECK(Rules == pick(Sarif, "runs.0.results.*.ruleId"));
}

TEST_CASE("Applying SARIF's fixes gives the repaired text") {
  auto [Old, New] = GENERATE(table<std::string, std::string>({
      {"\n", "\n"},
      {"\n", "\r\n"},
      {"A2_addi ", "A2_addi\t/* größe 😀 */ "},
  }));
  std::string Text = replacedAll(Broken + named(Broken, "g"), Old, New);
  Run Result = runMirfix({"check", "-", "--format=sarif"}, Text);
  CHECK(withFixesApplied(Text, Result.json()) ==
        replacedAll(Fixed + named(Fixed, "g"), Old, New));
}

TEST_CASE("GitHub annotations carry the place and the notes") {
  Workplace Here;
  Here.write("a.mir", replaced(Broken, "$r0, $r2\n", "$r0, $r2, $r4\n"));
  Run Result = runMirfix({"check", "a.mir", "--format=github", "--pedantic"});
  CHECK(Result.Status == 1);
  CHECK(lineAt(Result.Out, 1) ==
        "::error file=a.mir,line=9,col=19,title=early-kill::in 'f': $r1 is "
        "killed here but read later%0Aa.mir:10: read here%0Arepair (safe): "
        "remove 'killed'");
  CHECK_THAT(Result.Out, Contains("\n::warning file=a.mir,line=15,"));
}

TEST_CASE("A file that cannot be checked shows in the formats for CI") {
  Run Sarif = runMirfix({"check", "gone.mir", "--format=sarif"});
  CHECK(Sarif.Status == 2);
  CHECK(field(Sarif.json(), "runs.0.invocations.0.executionSuccessful") ==
        "false");
  CHECK_THAT(Sarif.Out, Contains("gone.mir") && Contains("No such file"));
  Run GitHub = runMirfix({"check", "gone.mir", "--format=github"});
  CHECK(GitHub.Status == 2);
  CHECK_THAT(GitHub.Out, Catch::StartsWith("::error file=gone.mir"));
}

TEST_CASE("Hostile names stay text in every format") {
  Workplace Here;
  Here.write(HostileFile, replaced(Hostile, "$r1, 1", "$r1, 1 ; \x1B[2J"));
  Here.write("\xFF.mir", Broken);
  std::string Format = GENERATE("text", "json", "sarif", "github");
  Run Result = runMirfix({"check", "--format=" + Format, HostileFile,
                          "\xFF.mir", "gone" + HostileFile});
  std::string Shown = Result.Out + Result.Err;
  CAPTURE(Format, Shown);
  CHECK(Result.Status == 2);
  CHECK(llvm::json::isUTF8(Shown));
  CHECK_THAT(Shown, !Contains("\x1B") && !Contains("\n::error::"));
  if (Format == "text") {
    CHECK_THAT(Shown, Contains(R"(in function 'a\x0A::error::\x1B[31m)"));
  } else if (Format == "json") {
    CHECK(field(Result.json(), "files.0.path") == HostileFile);
    CHECK(field(Result.json(), "files.0.findings.0.function") == HostileName);
  } else if (Format == "sarif") {
    std::string Place = "runs.0.results.0.locations.0.";
    CHECK(field(Result.json(), Place + "logicalLocations.0.name") ==
          HostileName);
    CHECK(
        field(Result.json(), Place + "physicalLocation.artifactLocation.uri") ==
        "a%20%25%23%2C%0A%3A%3Aerror%3A%3A%1B%5B31m%22%C3%A9.mir");
  } else {
    CHECK_THAT(Shown, Contains("file=a %25#%2C%0A%3A%3Aerror%3A%3A") &&
                          Contains("\"%250A"));
  }
}
