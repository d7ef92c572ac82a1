#include "rules/Witness.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirfix {

using values::Symptom;

/// The text shows no more inputs and blocks. JSON has them all.
constexpr size_t MaxInputsShown = 4, MaxPathShown = 8;

std::string spelled(values::Bits Value) {
  if (!Value.Undefined)
    return formatted("{:#x}", Value.Value);
  return Value.Value & ~Value.Undefined ? "partly undefined" : "undefined";
}

/// A name for the address, if the later function has one.
static std::string nameOf(const RuleContext &C, uint64_t Address) {
  const values::Program &Code = C.AcrossPass->After;
  for (BlockIndex Block : C.Fx.blocks())
    for (InstrIndex Instr : C.Fx.block(Block).Instrs)
      for (const values::Operand &Each : Code.operandsOf(Code.Instrs[Instr])) {
        if (Each.Is != values::Operand::Immediate || Each.Number != Address ||
            Each.Index == values::Operand::None)
          continue;
        const MachineOperand &MO = C.Fx.instr(Instr).getOperand(Each.Index);
        if (MO.isSymbol() && !MO.getOffset())
          return formatted("&{}", MO.getSymbolName());
        if (MO.isGlobal() && MO.getGlobal()->hasName())
          return formatted("@{}{}", MO.getGlobal()->getName(),
                           MO.getOffset() ? formatted("{:+}", MO.getOffset())
                                          : "");
      }
  return spelled({Address});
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
  std::string Name = Each.Reg ? C.Regs.name(Word)
                              : formatted("[{}]", nameOf(C, Asked.Address));
  bool IsLater = Asked.Epoch && Asked.Epoch != values::World::Always;
  return IsLater ? formatted("{} after call {}", Name, Asked.Epoch) : Name;
}

/// What the two runs do where the difference is seen: before the pass, and now.
using Deeds = std::pair<std::string, std::string>;

static Deeds transfersOf(const RuleContext &C, const values::Cause &Why) {
  uint64_t Wanted = Why.Wanted->Value;
  std::string Old = nameOf(C, Wanted);
  if (!Why.Seen)
    return {Wanted ? "goes on to " + Old : "returns", "stops"};
  const values::Instruction &Now = C.AcrossPass->After.Instrs[Why.Shown];
  std::string New =
      Why.Seen->Undefined ? "an undefined address" : nameOf(C, Why.Seen->Value);
  if (!Now.Calls && *Why.Seen == values::Bits())
    return {"calls " + Old, "returns"};
  if (!Now.Calls)
    return {"returns to " + Old, "returns to " + New};
  if (Wanted && Old == New)
    return Now.Leaves
               ? Deeds("calls " + Old + " and goes on", "tail-calls " + New)
               : Deeds("tail-calls " + Old, "calls " + New + " and goes on");
  return {Wanted ? "calls " + Old : "returns", "calls " + New};
}

static Deeds deedsOf(const RuleContext &C, const values::Cause &Why) {
  auto Both = [&](auto Deed) {
    return Deeds(Deed(Why.Wanted), Deed(Why.Seen));
  };
  switch (Why.Shows) {
  case Symptom::Callee:
    return transfersOf(C, Why);
  case Symptom::InRegister:
    return Both([&](std::optional<values::Bits> Value) {
      return formatted("has {} = {}", C.Regs.name(Why.ShownIn),
                       spelled(*Value));
    });
  case Symptom::InMemory:
    return Both([&](std::optional<values::Bits> Value) {
      return formatted("stores {} at {}", Value ? spelled(*Value) : "nothing",
                       nameOf(C, Why.Address));
    });
  case Symptom::OpaqueEffect:
    return Both([](std::optional<values::Bits> Value) {
      return Value ? "has a side effect" : "has no such side effect";
    });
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
  std::tie(Run.Before, Run.After) = deedsOf(C, Why);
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
  std::string Start = formatted(
      "{} has {}",
      Why.IsExact ? "the run"
                  : "the run, which is forced or has made-up results,",
      Inputs.empty() ? "any inputs" : shortened(Inputs, MaxInputsShown, ", "));
  if (Path.size() > 1)
    Start += ", and takes " + shortened(Path, MaxPathShown, " -> ");
  Found.Notes.push_back({C.AcrossPass->After.siteOf({}), Start});
  Found.Notes.push_back({C.AcrossPass->After.siteOf(Why.Shown),
                         formatted("here it now {}; before the pass it {}",
                                   Run.After, Run.Before)});
}

} // namespace mirfix
