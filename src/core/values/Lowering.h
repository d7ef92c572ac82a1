// From instructions to a snapshot's operations and value graph.
//
// Each instruction first reads and then writes. Its transfers move values from
// cell to cell; every other def is a result of an operation, whose reads are
// the real ones that no transfer takes. A predicated write is a select between
// the new value and the old. Flags and lists decide nothing, but a value that
// they say is not live is marked stale.

#pragma once

#include "values/Snapshot.h"

namespace mirfix {

void lower(const Effects &Fx, const Declared &Claims, Snapshot::Scope Covers,
           Snapshot &Into);

} // namespace mirfix
