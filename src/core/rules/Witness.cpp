#include "rules/Witness.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirfix {

using values::Symptom;

/// The text shows no more inputs and blocks. JSON has them all.
constexpr size_t MaxInputsShown = 6, MaxPathShown = 12;

std::string spelled(values::Bits Value) {
  if (!Value.Undefined)
    return formatted("{:#x}", Value.Value);
  return Value.Value & ~Value.Undefined ? "partly undefined" : "undefined";
}

static std::string placeOf(const RuleContext &C,
                           const values::Cause::Given &Each) {
  const values::Input &Asked = Each.Asked;
  Register Word = Each.Reg;
  const TargetRegisterInfo &TRI = C.Regs.registerInfo();
  if (Word)
    for (MCRegister Part : TRI.subregs(Each.Reg))
      if (values::ByteRange Own =
              C.AcrossPass->After.Target->Registers.physical(TRI, Part);
          Own.Size == Asked.Bytes.Size && Own[0] == Asked.Bytes[0])
        Word = Part;
  std::string Name =
      Each.Reg ? C.Regs.name(Word) : formatted("[{:#x}]", Asked.Address);
  bool IsLater = Asked.Epoch && Asked.Epoch != values::World::Always;
  return IsLater ? formatted("{} after call {}", Name, Asked.Epoch) : Name;
}

/// What the run does at the place where the difference is seen.
static std::string seen(const RuleContext &C, const values::Cause &Why,
                        std::optional<values::Bits> Value) {
  switch (Why.Shows) {
  case Symptom::Callee:
    return !Value         ? "stops"
           : Value->Value ? "goes to " + spelled(*Value)
                          : "returns";
  case Symptom::InRegister:
    return formatted("has {} = {}", C.Regs.name(Why.ShownIn), spelled(*Value));
  case Symptom::InMemory:
    return formatted("stores {} at {:#x}", Value ? spelled(*Value) : "nothing",
                     Why.Address);
  case Symptom::OpaqueEffect:
    return Value ? "has an effect with these inputs"
                 : "has none with these inputs";
  }
  llvm_unreachable("unknown difference");
}

static std::string shortened(std::vector<std::string> Items, size_t Most,
                             StringRef Between) {
  if (Items.size() > Most)
    *Items.erase(Items.begin() + long(Most) - 2, Items.end() - 2) = "...";
  return join(Items, Between);
}

void addWitness(const RuleContext &C, const values::Cause &Why,
                Finding &Found) {
  Witness &Run = Found.Run;
  Run.IsExact = Why.IsExact;
  Run.Before = seen(C, Why, Why.Wanted);
  Run.After = seen(C, Why, Why.Seen);
  std::vector<std::string> Inputs, Path;
  for (const values::Cause::Given &Each : Why.Inputs) {
    Inputs.push_back(formatted("{} = {}",
                               Run.Inputs.emplace_back(placeOf(C, Each)),
                               Run.Values.emplace_back(spelled({Each.Value}))));
  }
  for (BlockIndex Block : Why.Path) {
    Run.Path.push_back(C.Fx.block(Block).Number);
    Path.push_back(C.blockName(Block));
  }
  Found.Notes.push_back(
      {C.AcrossPass->After.siteOf(Why.Shown),
       formatted(
           "with {}, by way of {}{}, the function now {}; before the pass it "
           "{}",
           Inputs.empty() ? "any inputs"
                          : shortened(Inputs, MaxInputsShown, ", "),
           shortened(Path, MaxPathShown, " -> "),
           Why.IsExact
               ? ""
               : " (forced, or with made-up results for what has no meaning)",
           Run.After, Run.Before)});
}

} // namespace mirfix
