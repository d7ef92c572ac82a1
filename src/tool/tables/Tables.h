// The user's tables of meanings, and the `meanings` command.

#pragma once

#include "llc/LlcOptions.h"
#include "mirfix/Check.h"
#include "report/Report.h"

namespace mirfix {

/// Fails with the line of a bad entry. It may use the macros of \p Earlier.
Expected<MeaningsFile> readMeanings(StringRef Path,
                                    std::vector<MeaningsFile> Earlier);

/// The opcodes that have an entry, one on each line.
Expected<std::string> listEntries(const TargetSpec &Target,
                                  ArrayRef<MeaningsFile> Extra);

struct OpcodeCensus {
  FileReport Failures;
  uint64_t Instructions = 0;
  std::vector<std::string> Lacking; ///< The opcode of each that has no meaning.

  std::string text() const;
  auto fields() { return std::tie(Failures, Instructions, Lacking); }
};

OpcodeCensus takeCensus(ArrayRef<std::string> Paths, const TargetSpec &Target,
                        ArrayRef<MeaningsFile> Extra, unsigned Seconds);

} // namespace mirfix
