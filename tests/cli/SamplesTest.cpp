// Runs mir-samples/ by the expectations in each file. See its README.

#include "Lowerings.h"

#include <catch2/catch.hpp>

#include <filesystem>
#include <set>

using namespace mirfix::test;
using namespace mirfix::test::mir;
namespace fs = std::filesystem;

namespace {

struct Sample {
  explicit Sample(const fs::path &File)
      : Path(File), Text(readFile(File)),
        Flags(wordsOf(headerValue(Text, "flags"))),
        Expected(headerValues(Text, "expect")) {
    if (std::string Before = headerValue(Text, "before"); !Before.empty())
      Flags.insert(Flags.end(), {"--before", File.parent_path() / Before});
    for (const std::string &Word : wordsOf(headerValue(Text, "RUN")))
      if (Word.starts_with("-m"))
        Target.push_back(Word == "-mtriple=bfin" ? "-march=bfin" : Word);
    std::erase(Expected, "clean");
  }

  fs::path sibling(const char *Extension) const {
    return fs::path(Path).replace_extension(Extension);
  }

  bool expectsError() const {
    return llvm::any_of(Expected, [](const std::string &Finding) {
      return Finding.starts_with("error ");
    });
  }

  Run run(Words Arguments) const {
    llvm::append_range(Arguments, Flags);
    return runMirfix(Arguments);
  }

  fs::path Path;
  std::string Text;
  Words Flags, Expected;
  Words Target; ///< As options of llc.
};

std::vector<Sample> samplesOf(const std::string &Target) {
  std::vector<Sample> Samples;
  for (const fs::path &File : mirFilesIn("mir-samples/" + Target))
    if (!File.stem().has_extension())
      Samples.emplace_back(File);
  return Samples;
}

void checkFindings(const Sample &Each) {
  Run Checked = Each.run({"check", "--format=json", Each.Path});
  Words Found;
  for (const Reported &Finding : findingsOf(Checked))
    Found.push_back(fmt::format("{} {} at line {}", Finding.Severity,
                                Finding.brief(), Finding.Line));
  CHECK(Found == Each.Expected);
  CHECK(Checked.Status == int(Each.expectsError()));
}

/// \p File is correct, in mirfix's eyes and in LLVM's.
void checkCorrect(const Sample &Each, const fs::path &File) {
  INFO(File);
  std::string Text = readFile(File);
  Run Again = Each.run({File, "--pedantic"});
  CHECK(Again.Status == 0);
  CHECK(Again.Out == Text);
  CHECK_THAT(Again.Err, Catch::Contains(": 0 errors, 0 warnings"));
  CHECK_THAT(verifierComplaints(Each.Target, Text), Catch::Equals(""));
}

void checkSample(const Sample &Each) {
  checkFindings(Each);
  Run Repaired = Each.run({Each.Path});
  if (fs::path Fixed = Each.sibling(".fixed.mir"); fs::exists(Fixed)) {
    CHECK(Repaired.Status == 0);
    CHECK(Repaired.Out == readFile(Fixed));
    checkCorrect(Each, Fixed);
    return;
  }
  CHECK(Repaired.Status == int(Each.expectsError()));
  CHECK(Repaired.Out == Each.Text);
  checkCorrect(Each,
               Each.Expected.empty() ? Each.Path : Each.sibling(".right.mir"));
}

void checkSamplesOf(const std::string &Target) {
  std::vector<Sample> Samples = samplesOf(Target);
  REQUIRE(!Samples.empty());
  for (const Sample &Each : Samples)
    DYNAMIC_SECTION(Each.Path.stem().string()) { checkSample(Each); }
}

} // namespace

TEST_CASE("the Hexagon samples hold") { checkSamplesOf("hexagon"); }
TEST_CASE("the ARM samples hold") { checkSamplesOf("arm"); }
TEST_CASE("the Thumb samples hold") { checkSamplesOf("thumb"); }
TEST_CASE("the Blackfin samples hold") { checkSamplesOf("bfin"); }

TEST_CASE("every rule has a sample on each target where it can apply") {
  // These need sub-register liveness, predication or a this-return mask.
  const std::set<std::string> CannotApply = {
      "arm/partly-clobbered", "bfin/partly-clobbered", "bfin/predicated-def",
      "bfin/this-return", "hexagon/this-return"};

  Words Rules;
  for (const std::string &Line : linesOf(runMirfix({"rules"}).Out)) {
    if (Line.empty())
      break;
    Rules.push_back(wordsOf(Line).front());
  }
  REQUIRE(Rules.size() >= 17);

  for (const char *Target : {"hexagon", "arm", "thumb", "bfin"})
    for (const std::string &Rule : Rules) {
      std::string Name = fmt::format("{}/{}", Target, Rule);
      if (CannotApply.contains(Name))
        continue;
      INFO(Name);
      Sample Named(projectPath("mir-samples/" + Name + ".mir"));
      REQUIRE(!Named.Expected.empty());
      CHECK(wordsOf(Named.Expected.front()).at(1) == Rule);
    }
}
