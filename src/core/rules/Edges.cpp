// Successor lists that hide an edge from every analysis, LLVM's and ours.

#include "rules/RuleContext.h"

using namespace llvm;

namespace mirfix {
namespace {

void checkMissingSuccessor(RuleContext &C) {
  for (const auto &[Branch, To, FallsThrough] : C.HiddenEdges) {
    Finding &New = C.report(Branch, Register());
    std::string From = C.blockName(BlockIndex(Branch.Block));
    New.Register.clear();
    New.Message =
        To ? formatted("{} {} {}, which is not among its successors", From,
                       FallsThrough ? "falls through to" : "branches to",
                       C.blockName(*To))
           : formatted("{} falls out of the function if the branch is not "
                       "taken",
                       From);
    New.Fix.Summary = "whether the branch or the list is wrong cannot be told";
  }
}

} // namespace

extern constexpr Rule MissingSuccessor{
    .Name = "missing-successor",
    .Level = Severity::Error,
    .Repair = Grade::None,
    .Summary = "a branch leads to a block that is no successor",
    .Explanation =
        R"(Liveness follows the successor lists, so nothing keeps a value alive along an
edge that they leave out. Either the list or the branch is wrong, and mirfix
cannot tell which. In such a function it still keeps values alive, but calls
nothing undefined or unused, because it does not know all the paths.)",
    .Example = {.Triple = "armv7-none-eabihf",
                .Wrong = R"(bb.0:
  successors: %bb.1
  liveins: $cpsr
  Bcc %bb.2, 0, killed $cpsr
bb.1:
  BX_RET 14, $noreg
bb.2:
  BX_RET 14, $noreg)",
                .Right = R"(bb.0:
  successors: %bb.1, %bb.2
  liveins: $cpsr
  Bcc %bb.2, 0, killed $cpsr
bb.1:
  BX_RET 14, $noreg
bb.2:
  BX_RET 14, $noreg)"},
    .Check = checkMissingSuccessor};

} // namespace mirfix
