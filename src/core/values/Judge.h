// Whether a difference between two runs shows that the pass is wrong.
//
// It does if the runs are exact: all that led to it was computed by meanings,
// from inputs that keep their promises. Otherwise the path may be one that no
// real run takes, or two unknown functions may be one. Then it does only if the
// pass changed no kind of computation that feeds the difference.

#pragma once

#include "values/Cause.h"
#include "values/Promises.h"

namespace mirfix::values {

enum class Ruling : uint8_t {
  Exact,   ///< A true counterexample.
  Rewired, ///< The same computations get other inputs.
  Forced,  ///< It may come from forcing.
  Inexact, ///< It may come from an unknown function or a broken promise.
  Void, ///< The program may not be run so: its pointers meet, or it reads what
        ///< is unset.
};

Ruling judge(const Machine &Old, const Machine &New, const Difference &Found,
             const Trail &Steps, const Changes &Changed, Promises &Known);

} // namespace mirfix::values
