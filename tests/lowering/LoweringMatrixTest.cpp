// Lowers every combination of INSERT_SUBREG's operands. LLVM's verifier accepts
// wrong lowerings too, so each half gets a constant of its own, llc optimises
// the result, and a small interpreter finds what reaches the return.

#include "Lowerings.h"

#include <catch2/catch.hpp>

#include <array>
#include <map>
#include <regex>

using namespace mirfix::test;
using namespace mirfix::test::mir;

namespace {

/// A register and its low and high halves.
struct Pair {
  std::string Whole;
  std::array<std::string, 2> Halves;
};

struct Machine {
  std::string Triple;
  Pair Super, Spare;
  std::array<std::string, 2> Indices;
  std::string Constant, Predicate, Return;
  Words Moves;
};

const Machine ARM{"armv7-none-eabihf",
                  {"$d0", {"$s0", "$s1"}},
                  {"$d2", {"$s4", "$s5"}},
                  {"ssub_0", "ssub_1"},
                  "FCONSTS",
                  ", 14, $noreg",
                  "BX_RET 14, $noreg",
                  {"VMOVS", "VMOVD"}};
const Machine Hexagon{"hexagon",
                      {"$d0", {"$r0", "$r1"}},
                      {"$d2", {"$r4", "$r5"}},
                      {"isub_lo", "isub_hi"},
                      "A2_tfrsi",
                      "",
                      "PS_jmpret $r31, implicit-def dead $pc",
                      {"A2_tfr"}};
const Machine Blackfin{"bfin",
                       {"$r0", {"$r0l", "$r0h"}},
                       {"$r1", {"$r1l", "$r1h"}},
                       {"lo16", "hi16"},
                       "LOAD16i",
                       "",
                       "RTS implicit $rets",
                       {"SLL16i"}};

/// The constant in each half. An undefined half has no entry.
using Values = std::map<std::string, std::string>;

struct Combination {
  std::string Result, Super, Inserted, Source;
  unsigned Part;

  std::string name() const {
    return fmt::format("{}_result.{}_super.{}_{}.{}", Result, Super, Inserted,
                       Source, Part ? "high" : "low");
  }

  bool isRow5() const {
    return Result == "live" && Super == "undef" && Inserted != "undef" &&
           Source == "same_part";
  }
};

std::vector<Combination> combinations() {
  std::vector<Combination> All;
  for (const char *Result : {"live", "dead"})
    for (const char *Super :
         {"live", "killed", "only_part", "only_other_half", "undef"})
      for (const char *Inserted : {"live", "killed", "undef"})
        for (const char *Source : {"same_part", "other_half", "elsewhere"})
          for (unsigned Part : {0, 1})
            All.push_back({Result, Super, Inserted, Source, Part});
  return All;
}

std::string flag(const std::string &State) {
  return State == "dead" || State == "killed" || State == "undef" ? State + " "
                                                                  : "";
}

struct Function {
  std::string Text;
  Values Returned; ///< What INSERT_SUBREG means.
};

Function functionFor(const Machine &M, const Combination &C) {
  const std::string &Part = M.Super.Halves[C.Part],
                    &Other = M.Super.Halves[1 - C.Part];
  const std::string &Source = C.Source == "same_part"    ? Part
                              : C.Source == "other_half" ? Other
                                                         : M.Spare.Halves[0];
  Values Before;
  if (C.Super != "undef" && C.Super != "only_other_half")
    Before[Part] = "11";
  if (C.Super != "undef" && C.Super != "only_part")
    Before[Other] = "22";
  if (C.Inserted != "undef")
    Before.try_emplace(Source, "33");

  Function F;
  std::string Body = "bb.0:\n", Return = M.Return;
  for (const auto &[Half, Value] : Before)
    Body +=
        fmt::format("  {} = {} {}{}\n", Half, M.Constant, Value, M.Predicate);
  Body +=
      fmt::format("  {}{} = INSERT_SUBREG {}{}, {}{}, %subreg.{}\n",
                  flag(C.Result), M.Super.Whole, flag(C.Super), M.Super.Whole,
                  flag(C.Inserted), Source, M.Indices[C.Part]);
  if (C.Result == "live") {
    Return += ", implicit " + M.Super.Whole;
    if (C.Inserted != "undef")
      F.Returned[Part] = Before[Source];
    if (C.Super != "undef" && Before.contains(Other))
      F.Returned[Other] = Before[Other];
  }
  if (C.Inserted == "live" && C.Source == "elsewhere") {
    Return += ", implicit " + Source;
    F.Returned[Source] = Before[Source];
  }
  F.Text =
      replaced(mirFile(Body + "  " + Return), "name: f", "name: " + C.name());
  return F;
}

Words halvesOf(const Machine &M, const std::string &Reg) {
  for (const Pair *Each : {&M.Super, &M.Spare})
    if (Each->Whole == Reg)
      return {Each->Halves[0], Each->Halves[1]};
  return {Reg};
}

/// Runs one instruction, as the hardware would: flags and implicit operands
/// move nothing.
void execute(const Machine &M, const std::string &Line, Values &State) {
  Words Tokens = wordsOf(llvm::StringRef(Line).split(',').first);
  std::erase_if(Tokens, [](const std::string &Word) {
    return !flag(Word).empty() || Word == "renamable";
  });
  if (Tokens.size() < 3 || Tokens[1] != "=" || Tokens[2] == "KILL")
    return;
  const std::string &Opcode = Tokens[2];
  if (Opcode == M.Constant) {
    State[Tokens[0]] = Tokens.at(3);
    return;
  }
  bool IsMove = llvm::is_contained(M.Moves, Opcode);
  if (!IsMove && Opcode != "IMPLICIT_DEF")
    throw std::runtime_error("cannot execute " + Line);
  const Values Old = State;
  Words To = halvesOf(M, Tokens[0]);
  for (size_t Half = 0; Half != To.size(); ++Half) {
    State.erase(To[Half]);
    if (!IsMove)
      continue;
    if (auto From = Old.find(halvesOf(M, Tokens.at(3)).at(Half));
        From != Old.end())
      State[To[Half]] = From->second;
  }
}

/// The names of the functions that return a wrong value once llc is done.
Words losingAValue(const Machine &M, const std::string &Lowered) {
  Run Optimised =
      runLLC({llcTarget(M.Triple), "-x", "mir", "-verify-machineinstrs",
              "-run-pass=machine-cp,dead-mi-elimination,postrapseudos"},
             Lowered);
  INFO(Optimised.Err);
  REQUIRE(Optimised.Status == 0);

  std::map<std::string, Values> Final;
  Values *State = nullptr;
  for (const std::string &Line : linesOf(Optimised.Out)) {
    if (Line.starts_with("name:"))
      State = &Final[wordsOf(Line).back()];
    else if (State)
      execute(M, Line, *State);
  }

  Words Losing;
  for (const Combination &C : combinations())
    if (!std::ranges::includes(Final.at(C.name()), functionFor(M, C).Returned))
      Losing.push_back(C.name());
  return Losing;
}

std::string lowerAll(const Machine &M, const Words &Flags) {
  Input Matrix{M.Triple, ""};
  for (const Combination &C : combinations())
    Matrix.Text += functionFor(M, C).Text;
  Run Lowered = Matrix.repair(Flags);
  INFO(Lowered.Err);
  REQUIRE(Lowered.Status == 0);
  return Lowered.Out;
}

void checkMatrix(const Machine &M) {
  bool Expand = GENERATE(false, true);
  CAPTURE(Expand);
  REQUIRE(combinations().size() == 180);
  Input Lowered{M.Triple,
                lowerAll(M, Expand ? Words{"--expand-copies"} : Words{})};
  CHECK(Lowered.Text.find("INSERT_SUBREG") == std::string::npos);
  CHECK((Lowered.Text.find("COPY") == std::string::npos) == Expand);
  Run Checked = Lowered.check();
  CHECK(Checked.Status == 0);
  CHECK_THAT(Checked.Out, Catch::Contains(": 0 errors, 0 warnings"));
  CHECK_THAT(Lowered.complaints(), Catch::Equals(""));
  CHECK_THAT(losingAValue(M, Lowered.Text), Catch::Equals(Words{}));
}

/// Replaces \p Pattern in the functions \p Names.
std::string mislower(std::string Text, const Words &Names,
                     const std::string &Pattern, const std::string &Wrong) {
  const std::regex Right(Pattern);
  for (const std::string &Name : Names) {
    size_t Begin = Text.find("name: " + Name + "\n");
    size_t Size = Text.find("...", Begin) - Begin;
    Text.replace(Begin, Size,
                 std::regex_replace(Text.substr(Begin, Size), Right, Wrong));
  }
  return Text;
}

} // namespace

TEST_CASE("every INSERT_SUBREG keeps its values on ARM") { checkMatrix(ARM); }

TEST_CASE("every INSERT_SUBREG keeps its values on Hexagon") {
  checkMatrix(Hexagon);
}

TEST_CASE("every INSERT_SUBREG keeps its values on Blackfin") {
  checkMatrix(Blackfin);
}

TEST_CASE("an anyext lowered to IMPLICIT_DEF verifies but loses its value") {
  const Machine &M = *GENERATE(&ARM, &Hexagon, &Blackfin);
  CAPTURE(M.Triple);
  Words Row5;
  for (const Combination &C : combinations())
    if (C.isRow5())
      Row5.push_back(C.name());
  REQUIRE(Row5.size() == 4);

  Input Wrong{M.Triple,
              mislower(lowerAll(M, {}), Row5, "KILL .*", "IMPLICIT_DEF")};
  CHECK_THAT(Wrong.complaints(), Catch::Equals(""));
  CHECK(losingAValue(M, Wrong.Text) == Row5);
}

TEST_CASE("a copy that does not read the whole loses the other half") {
  const Machine &M = *GENERATE(&ARM, &Hexagon, &Blackfin);
  CAPTURE(M.Triple);
  Words Row8 = {Combination{"live", "killed", "killed", "elsewhere", 1}.name()};
  Input Wrong{M.Triple,
              mislower(lowerAll(M, {}), Row8, ", implicit killed [^,]*", "")};
  CHECK_THAT(Wrong.complaints(), Catch::Equals(""));
  CHECK(losingAValue(M, Wrong.Text) == Row8);
}
