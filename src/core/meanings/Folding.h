// Makes trees, and works out what is constant in them. Much of a meaning only
// decodes immediates, and need not be done at each step.

#pragma once

#include "meanings/Meaning.h"

#include <deque>

namespace mirfix::values {

const Node *makeFolded(std::deque<Node> &Nodes, Op Does,
                       std::array<const Node *, 4> Args, uint64_t Number = 0);

/// \p Known gives the value of an operand, or of its `size`, where it has one.
const Node *
specialized(std::deque<Node> &Nodes, const Node &Tree,
            llvm::function_ref<std::optional<uint64_t>(const Node &)> Known);

} // namespace mirfix::values
