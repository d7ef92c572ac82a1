// The forms in which a dump often arrives, and which mirfix does not decode.

#pragma once

#include "source/Source.h"

namespace mirfix {

/// Names the form, such as gzip or UTF-16, and says what to do about it.
std::optional<TextProblem> unsupportedForm(StringRef Text);

} // namespace mirfix
