#include "meanings/Folding.h"

using namespace llvm;

namespace mirfix::values {

const Node *makeFolded(std::deque<Node> &Nodes, Op Does,
                       std::array<const Node *, 4> Args, uint64_t Number) {
  auto IsKnown = [](const Node *Arg) {
    return !Arg || Arg->Does == Op::Number;
  };
  auto Known = [&](unsigned At) {
    return Bits{Args[At] ? Args[At]->Number : 0};
  };
  if (isPure(Does) && all_of(Args, IsKnown))
    return &Nodes.emplace_back(Node{
        Op::Number, apply(Does, Known(0), Known(1), Known(2), Known(3)).Value});
  if (Does == Op::Field && all_of(Args, IsKnown))
    return &Nodes.emplace_back(
        Node{Op::Number, apply(Op::Shr, Known(0), Known(1), {}, {}).Value &
                             lowBits(Known(2).Value)});
  if ((Does == Op::Select || Does == Op::If) && IsKnown(Args[0]))
    return Args[Args[0]->Number ? 1 : 2];
  if (Does == Op::Then && IsKnown(Args[0]))
    return Args[1];
  return &Nodes.emplace_back(Node{Does, Number, Args});
}

const Node *
specialized(std::deque<Node> &Nodes, const Node &Tree,
            function_ref<std::optional<uint64_t>(const Node &)> Known) {
  if (std::optional<uint64_t> Value = Known(Tree))
    return &Nodes.emplace_back(Node{Op::Number, *Value});
  if (!Tree.Args[0] || Tree.Does == Op::Size || Tree.Does == Op::Same ||
      Tree.Does == Op::Names)
    return &Tree;
  std::array<const Node *, 4> Args = {specialized(Nodes, *Tree.Args[0], Known)};
  if ((Tree.Does == Op::Select || Tree.Does == Op::If) &&
      Args[0]->Does == Op::Number)
    return specialized(Nodes, *Tree.Args[Args[0]->Number ? 1 : 2], Known);
  for (unsigned At = 1; At != 4 && Tree.Args[At]; ++At)
    Args[At] = specialized(Nodes, *Tree.Args[At], Known);
  return Args == Tree.Args ? &Tree
                           : makeFolded(Nodes, Tree.Does, Args, Tree.Number);
}

} // namespace mirfix::values
