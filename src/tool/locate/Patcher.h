// Edits, as the smallest changes to the user's own text.

#pragma once

#include "locate/SourceMap.h"
#include "source/Patch.h"

namespace mirfix {

/// Offsets are into the map's document, in order. Of two edits that collide,
/// one is left out: checking the result again brings it back if still needed.
std::vector<Patch> patchesFor(const SourceMap &Map, std::vector<Edit> Edits);

} // namespace mirfix
