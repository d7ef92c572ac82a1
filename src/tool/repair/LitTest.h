// What a file's RUN and CHECK lines mean for checking and repairing it.

#pragma once

#include "mir/InputFile.h"

namespace mirfix {

/// Whether the test is meant to fail, by XFAIL or by `not llc`.
bool expectsFailure(const Documents &Docs);

using TextChecker =
    llvm::function_ref<FileReport(StringRef, const TargetSpec &)>;

/// Adds what only the other targets of the RUN lines find, unless \p Flags name
/// a target. \p Repaired is the new text of the file, if it has one.
void checkOtherTargets(const InputFile &File, const TargetSpec &Flags,
                       StringRef Repaired, FileReport &Report,
                       TextChecker Check);

/// For a test that was repaired.
void warnAboutTest(const InputFile &File, FileReport &Report);

} // namespace mirfix
