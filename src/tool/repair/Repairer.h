// Checks each function of a file and, on request, repairs it: patch, read
// again, check again, until nothing is left to repair.

#pragma once

#include "mir/InputFile.h"
#include "repair/Options.h"
#include "source/Patch.h"

namespace mirfix {

struct FileRepairs {
  std::vector<Patch> Patches; ///< Of whole lines.
  bool IsTooLargeForLlc = false;
};

/// \p BeforeFile is the dump from before the pass, or null. A function that
/// does not track liveness gets live-in lists first.
FileRepairs repairFunctions(InputFile &File, InputFile *BeforeFile,
                            const FileOptions &Options, FileReport &Report);

} // namespace mirfix
