// Parses the body of an entry. Macros are expanded, and constants folded.

#pragma once

#include "meanings/Meaning.h"

#include "llvm/ADT/StringMap.h"

#include <deque>

namespace mirfix::values {

struct Macro {
  SmallVector<std::string, 4> Parameters;
  std::string Body;
};

using Bindings = SmallVector<std::pair<StringRef, const Node *>, 8>;

class BodyParser {
public:
  /// Nodes are added to \p Nodes, and what they write is noted in \p Into.
  BodyParser(const llvm::StringMap<Macro> &Macros,
             const llvm::StringMap<unsigned> &Registers,
             std::deque<Node> &Nodes, Meaning &Into)
      : Macros(Macros), Registers(Registers), Nodes(Nodes), Into(Into) {}

  const Node *parse(StringRef Text, Bindings Names);
  const Node *leaf(Op Does, uint64_t Number = 0) {
    return &Nodes.emplace_back(Node{Does, Number});
  }

  std::string Complaint; ///< The first, if any.
  SmallVector<unsigned> NamedRegisters;

private:
  const Node *statements();
  const Node *statement();
  const Node *loop();
  const Node *assignment(const Node *Target, const Node *Value);
  const Node *expression();
  const Node *binary(unsigned Level);
  const Node *combine(StringRef Sign, const Node *A, const Node *B);
  const Node *unary();
  const Node *primary();
  const Node *call(StringRef Name);
  const Node *make(Op Does, std::array<const Node *, 4> Args);
  const Node *isZero(const Node *Value);
  const Node *newLocal(Op Does);

  void advance();
  bool accept(StringRef Wanted);
  void expect(StringRef Wanted);
  StringRef name();
  const Node *fail(std::string Message);

  const llvm::StringMap<Macro> &Macros;
  const llvm::StringMap<unsigned> &Registers;
  std::deque<Node> &Nodes;
  Meaning &Into;
  StringRef Token, Rest;
  Bindings Scope;
  unsigned NumLocals = 0, Depth = 0;
  size_t NumTokens = 0;
};

} // namespace mirfix::values
