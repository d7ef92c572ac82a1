// Runs tests/cases/ by the expectations in each file. See its README.

#include "Lowerings.h"

#include <catch2/catch.hpp>

using namespace mirfix::test;
using namespace mirfix::test::mir;
namespace fs = std::filesystem;

namespace {

/// The lines that are not blank, with live-ins in a fixed order.
Words essence(const std::string &Text) {
  Words Lines;
  for (llvm::StringRef Line : linesOf(Text)) {
    if (Line.starts_with("liveins: $")) {
      Words LiveIns = piecesOf(Line.split(' ').second, ",");
      llvm::sort(LiveIns);
      Lines.push_back("liveins: " + llvm::join(LiveIns, ", "));
    } else if (!Line.empty()) {
      Lines.push_back(Line.str());
    }
  }
  return Lines;
}

void checkCase(const fs::path &File) {
  std::string Text = readFile(File), Triple = headerValue(Text, "triple"),
              Expect = headerValue(Text, "expect");
  REQUIRE(llvm::is_contained({"clean", "warn", "repair", "refuse"}, Expect));
  Words Flags = wordsOf(headerValue(Text, "flags"));
  if (!Triple.empty())
    Flags.push_back("--mtriple=" + Triple);
  if (fs::path Before = fs::path(File).replace_extension(".before");
      fs::exists(Before))
    Flags.insert(Flags.end(), {"--before", Before});
  auto Mirfix = [&](Words Arguments, const std::string &Piped = "") {
    llvm::append_range(Arguments, Flags);
    return runMirfix(Arguments, Piped);
  };

  Run Checked = Mirfix({"check", "--format=json", File});
  INFO(Checked.Out);
  CHECK(Checked.Status == int(Expect == "repair" || Expect == "refuse"));
  if (Expect != "clean") {
    Words Registers = wordsOf(headerValue(Text, "register"));
    CHECK(llvm::any_of(findingsOf(Checked), [&](const Reported &Each) {
      return Each.Severity == (Expect == "warn" ? "warning" : "error") &&
             llvm::is_contained(Registers, Each.Register);
    }));
  }

  Run Repaired = Mirfix({File});
  CHECK(Repaired.Status == int(Expect == "refuse"));
  if (Expect != "repair") {
    CHECK(Repaired.Out == Text);
    return;
  }
  CHECK(essence(Repaired.Out) ==
        essence(readFile(fs::path(File).replace_extension(".fixed"))));
  Run Again = Mirfix({"-"}, Repaired.Out);
  CHECK(Again.Status == 0);
  CHECK(Again.Out == Repaired.Out);
  CHECK_THAT(verifierComplaints({llcTarget(Triple)}, Repaired.Out),
             Catch::Equals(""));
}

void checkCasesIn(const std::string &Folder) {
  std::set<fs::path> Files = mirFilesIn("tests/cases/" + Folder);
  REQUIRE(!Files.empty());
  for (const fs::path &File : Files)
    DYNAMIC_SECTION(File.stem().string()) { checkCase(File); }
}

} // namespace

TEST_CASE("the cases of core conventions hold") { checkCasesIn("core"); }
TEST_CASE("the cases of sub-registers hold") { checkCasesIn("subreg"); }
TEST_CASE("the cases with an earlier dump hold") { checkCasesIn("triage"); }
