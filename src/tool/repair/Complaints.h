// Passes on what LLVM's verifier says in a log and no finding covers, so that
// the log of a failed compile is never called clean.

#pragma once

#include "mir/InputFile.h"
#include "mirfix/Check.h"

namespace mirfix {

void quoteComplaints(InputFile &Log, const CheckOptions &Rules,
                     FileReport &Report);

} // namespace mirfix
