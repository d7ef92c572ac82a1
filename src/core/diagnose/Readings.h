// Whether a repair that only edits annotations could connect a read to a value
// that it did not mean.
//
// A repair is *safe* if on every path the read gets a value, and there is only
// one value that it can have meant. This looks for the other one:
//
//  - a path with no value at all, also one behind a predicated def;
//  - the value under a dead def, unless a read or a kill has given it up; or if
//    the def is predicated, or the instruction is there for something else;
//  - the value that another member of the bundle writes, or the one from before
//    it, where the target does not say which is taken;
//  - a lost def, where the body would compute with the caller's saved register
//    or with lanes that nothing wrote, or with an argument that the function
//    does not declare.
//
// Limits: a def that was deleted between a kill and the read leaves no trace.
// Only the dump from before the pass shows that.

#pragma once

#include "diagnose/Fault.h"

namespace mirfix {

struct Doubt {
  enum DoubtKind {
    NeverWritten, ///< Nothing writes the value, so its def may have been lost.
    SecondReading ///< The function holds another value, or shows a lost one.
  };
  Note Evidence; ///< The place of the other value, and what it is.
  DoubtKind Kind = SecondReading;
};

std::optional<Doubt> findOtherReading(Analyses &Facts, const Fault &Cause);

} // namespace mirfix
