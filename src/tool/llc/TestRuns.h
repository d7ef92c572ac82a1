// The runs of llc that the RUN lines of a lit test ask for.
//
// A test is a script, and may come from anywhere. So it is read and never run:
// only opt, llc and sed may stand in front of llc, and they can neither write a
// file of the user's nor run another program.

#pragma once

#include "llc/LlcOptions.h"
#include "source/Documents.h"

namespace mirfix {

/// A program that turns its standard input into that of the next.
struct Filter {
  std::vector<std::string> Words; ///< The first is "opt", "llc" or "sed".
  bool MakesMIR = false;

  bool operator==(const Filter &) const = default;
};

struct TestRun {
  StringRef Where = {}; ///< Null if there is no RUN line for it.
  LlcOptions Llc = {};
  std::vector<Filter> Filters = {}; ///< From the test to llc's input.
  bool IsMeantToFail = false;
  std::string Obstacle =
      {}; ///< Why it cannot be followed, as a RunOutcome says.
};

std::vector<TestRun> llcRunsOf(const TestScript &Script, bool IsMIR);

} // namespace mirfix
