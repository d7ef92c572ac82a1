// What a repair asks of the target's code generator. That may abort, so it runs
// in a worker.

#pragma once

#include "mir/Loader.h"
#include "rules/PhysicalCopy.h"

namespace mirfix {

/// The registers in which the IR's signature passes arguments. Without a
/// signature or a 'liveins:' key: the calling convention's first ones, as far
/// as each is listed or else read without any def.
Provenance::Arguments inferArguments(const LoadedFunction &Loaded);

/// The target's instructions for a copy, as MIR. None if it has none.
std::vector<std::string> expandCopy(MachineFunction &MF,
                                    const PhysicalCopy &Copy);

} // namespace mirfix
