// The machine's evaluation of a meaning. A register that is wider than a value
// is taken a lane of 64 bits at a time.

#include "values/Addresses.h"
#include "values/Machine.h"

using namespace llvm;

namespace mirfix::values {

uint16_t Machine::placeOf(const Node &Tree) const {
  switch (Tree.Does) {
  case Op::Operand:
    return Tree.Number < Instr->NumNamed ? Tree.Number : Operand::None;
  case Op::Element:
    return Locals[Tree.Number].Value;
  case Op::Optional:
    return Instr->Optional;
  case Op::Tested:
    return Instr->Tested;
  default:
    return Operand::None;
  }
}

Operand Machine::operandAt(const Node &Tree) const {
  if (uint16_t Place = placeOf(Tree); Place != Operand::None)
    return Operands[Place];
  if (Tree.Does != Op::Register)
    return {};
  return {.Is = Operand::Register,
          .Width = Code.Target->WidthOfRegister[Tree.Number],
          .IsUndef = Instr->HasUnsetImplicit &&
                     any_of(Code.operandsOf(*Instr),
                            [&](const Operand &Each) {
                              return Each.IsUndef && Each.IsImplicit &&
                                     Each.Reg.id() == Tree.Number;
                            }),
          .IsImplicit = true,
          .Reg = Register(Tree.Number),
          .Bytes = Code.Target->Registers.known(Tree.Number)};
}

/// Small numbers make such floats, on which all arithmetic looks alike.
static bool isOddFloat(uint64_t Value, uint64_t Width) {
  double Float =
      Width == 32 ? bit_cast<float>(uint32_t(Value)) : bit_cast<double>(Value);
  return Float != 0 && !(std::abs(Float) > 1e-20 && std::abs(Float) < 1e20);
}

Bits Machine::compute(const Node &Tree, unsigned Lane) {
  if (Lane && Tree.Does > Op::Not)
    return {};
  std::array<Bits, 4> Args;
  for (unsigned At = 0; At != 4 && Tree.Args[At]; ++At)
    Args[At] = evaluate(*Tree.Args[At], Lane);
  if (Tree.Does >= Op::FAdd) {
    unsigned Count = Tree.Does == Op::Fma ? 3 : Tree.Does <= Op::FDiv ? 2 : 1;
    for (unsigned At = 0; At != Count; ++At)
      if (isOddFloat(Args[At].Value, Args[Count].Value))
        noteMisfit(Misfit::OddFloat, Args[At].Value);
    current().IsInexact |= Instr->IsPliable;
  } else if (IsReference && (Instr->NoSignedWrap || Instr->NoUnsignedWrap) &&
             Instr->NumNamed) {
    unsigned Width = 8 * std::clamp(Operands[0].Bytes.Size, 1U, 8U);
    for (bool IsSigned : {false, true})
      if (IsSigned ? Instr->NoSignedWrap : Instr->NoUnsignedWrap)
        markUnsure(
            wraps(Tree.Does, Args[0].Value, Args[1].Value, Width, IsSigned));
  }
  return apply(Tree.Does, Args[0], Args[1], Args[2], Args[3]);
}

/// A forced answer is filed under the two values, in either order. So whatever
/// asks about them gets an answer that agrees.
Bits Machine::compare(const Node &Tree) {
  Bits A = evaluate(*Tree.Args[0]), B = evaluate(*Tree.Args[1]);
  uint64_t Width = std::min<uint64_t>(evaluate(*Tree.Args[2]).Value, 64);
  A = A & lowBits(Width);
  B = B & lowBits(Width);
  bool IsFloat = Tree.Does == Op::FCompare, IsSwapped = A.Value > B.Value;
  Order Answer =
      (IsFloat ? compareFloats : compareIntegers)(A.Value, B.Value, Width);
  if (A.Undefined | B.Undefined)
    return {Answer, 0xF};
  for (uint64_t Each : {A.Value, B.Value})
    if (IsFloat && isOddFloat(Each, Width))
      noteMisfit(Misfit::OddFloat, Each);
  uint64_t Key =
      mix(std::min(A.Value, B.Value) + IsFloat, std::max(A.Value, B.Value)) >>
      1;
  auto Forced = Outside->Answers.find(Key);
  bool IsForced = Forced != Outside->Answers.end();
  if (IsForced)
    Answer =
        IsSwapped ? reversed(Order(Forced->second)) : Order(Forced->second);
  current().IsInexact |= IsForced;
  Run.Levers.push_back(
      {now(), IsFloat ? Lever::FloatComparison : Lever::Comparison,
       uint8_t(Width), IsForced, Answer, A.Value, B.Value, Key});
  return {Answer};
}

Bits Machine::address(const Node &Tree) {
  Bits Result = evaluate(Tree);
  if (!std::exchange(HasAddress, true))
    current().NumAddressSources = Run.sourcesOf(now()).size();
  return Result;
}

Bits Machine::field(const Node &Tree, unsigned Lane) {
  Bits Offset = evaluate(*Tree.Args[1]), Width = evaluate(*Tree.Args[2]);
  if (Width.Value <= 64ULL * Lane)
    return {};
  Lane += std::min<uint64_t>(Offset.Value / 64, ByteRange::MaxSize);
  uint64_t Shift = Offset.Value % 64,
           Count = std::min<uint64_t>(
               Width.Value - 64 * (Lane - Offset.Value / 64), 64);
  Bits Low = evaluate(*Tree.Args[0], Lane),
       Result{Low.Value >> Shift, Low.Undefined >> Shift};
  if (Shift + Count > 64) {
    Bits High = evaluate(*Tree.Args[0], Lane + 1);
    Result = {Result.Value | High.Value << (64 - Shift),
              Result.Undefined | High.Undefined << (64 - Shift)};
  }
  return Offset.Undefined | Width.Undefined ? Bits::undefined()
                                            : Result & lowBits(Count);
}

void Machine::assign(const Node &To, const Node &From) {
  if (To.Does == Op::Register && To.Number == Instr->Unneeded.id())
    return;
  if (To.Does == Op::Local) {
    Locals[To.Number] = evaluate(From);
    Locals[To.Number].Undefined |= -uint64_t(InDoubt);
    return;
  }
  if (To.Does == Op::Operand && To.Number < Instr->NumNamed &&
      Operands[To.Number].Bytes.Size <= 8)
    return write(Operands[To.Number], 0, evaluate(From));
  Operand Target = operandAt(To.Does == Op::Field ? *To.Args[0] : To);
  // The flags that an instruction may set are no part of what it computes.
  Target.IsImplicit |= To.Does == Op::Optional;
  if (To.Does == Op::Field)
    Target.Bytes = Target.Bytes.slice(evaluate(*To.Args[1]).Value / 8,
                                      evaluate(*To.Args[2]).Value / 8);
  for (unsigned Lane = 0; 8 * Lane < Target.Bytes.Size; ++Lane)
    write(Target, Lane, evaluate(From, Lane));
}

Bits Machine::evaluateInner(const Node &Tree, unsigned Lane) {
  auto Arg = [&](unsigned At) { return evaluate(*Tree.Args[At]); };
  auto Size = [&] {
    return std::min<uint64_t>(Arg(1).Value, ByteRange::MaxSize);
  };
  switch (Tree.Does) {
  case Op::Operand:
  case Op::Element:
  case Op::Optional:
  case Op::Tested:
    if (uint16_t Place = placeOf(Tree); Place != Operand::None)
      return read(Operands[Place], Place, Lane);
    return {};
  case Op::Register:
    return read(operandAt(Tree), 32 + Tree.Number % 32, Lane);
  case Op::Compare:
  case Op::FCompare:
    return Lane ? Bits() : compare(Tree);
  case Op::Unknown: {
    Bits A = Arg(0), B = Arg(1);
    current().IsInexact = true;
    return {mix(mix(A.Value, B.Value), Lane),
            -uint64_t(A.Undefined || B.Undefined)};
  }
  case Op::Undefined:
    return Bits::undefined();
  case Op::Field:
    return field(Tree, Lane);
  case Op::Select:
  case Op::If: {
    Bits Test = Arg(0);
    bool IsOpen = Test.Undefined && !(Test.Value & ~Test.Undefined);
    InDoubt |= IsOpen && Tree.Does == Op::If;
    Bits Result = evaluate(*Tree.Args[Test.Value ? 1 : 2], Lane);
    return {Result.Value, Result.Undefined | -uint64_t(IsOpen)};
  }
  case Op::Then:
    Arg(0);
    return evaluate(*Tree.Args[1], Lane);
  case Op::For:
    for (unsigned Place = Instr->Entry->NumOperands; Place < Instr->NumNamed;
         ++Place) {
      Locals[Tree.Number] = {Place};
      Arg(0);
    }
    return {};
  case Op::Assign:
    assign(*Tree.Args[0], *Tree.Args[1]);
    return {};
  case Op::Load: {
    Bits Address = address(*Tree.Args[0]);
    uint64_t Count = Size();
    Address.Value += 8ULL * Lane;
    return Count <= 8ULL * Lane
               ? Bits()
               : load(Address, std::min<uint64_t>(Count - 8ULL * Lane, 8));
  }
  case Op::Store: {
    Bits Address = address(*Tree.Args[0]);
    current().WritesAnywhere |= current().IsInexact;
    for (uint64_t Count = Size(), At = 0; At < Count; At += 8)
      store({Address.Value + At, Address.Undefined},
            std::min<uint64_t>(Count - At, 8), evaluate(*Tree.Args[2], At / 8));
    return {};
  }
  case Op::Goto:
    jumpTo(Arg(0));
    return {};
  case Op::Call:
  case Op::Return:
    Callee = Arg(0);
    return {};
  case Op::Opaque:
    current().IsOpaque = true;
    return {};
  case Op::Trap:
    stop(Stop::Unreachable);
    return {};
  case Op::Size:
    return {operandAt(*Tree.Args[0]).Bytes.Size};
  case Op::Same: {
    Operand A = operandAt(*Tree.Args[0]), B = operandAt(*Tree.Args[1]);
    return {A.Reg && A.Reg == B.Reg && A.Bytes.Offsets == B.Bytes.Offsets};
  }
  case Op::Names:
    return {any_of(Code.operandsOf(*Instr), [&](const Operand &Each) {
      return !Each.IsOwed &&
             Each.Bytes.overlaps(operandAt(*Tree.Args[0]).Bytes);
    })};
  case Op::Count:
    return {uint64_t(Instr->NumNamed -
                     (Instr->Entry ? Instr->Entry->NumOperands : 0))};
  default:
    llvm_unreachable("evaluate takes the rest");
  }
}

/// Its results are a hash of its kind and its inputs.
void Machine::runOpaque() {
  current().IsOpaque = true;
  current().IsInexact |= !Instr->IsSealed;
  uint64_t Hash = Instr->Kind, Undefined = 0;
  unsigned Rank = 0;
  BlockIndex Target;
  for (auto [Place, Each] : enumerate(Code.operandsOf(*Instr))) {
    if (Each.Is == Operand::Block)
      Target = BlockIndex(Each.Number);
    // Status registers are read and written in any order.
    if (!Each.IsRead || Each.IsUndef || Place == Instr->Tested ||
        (Each.IsReserved && Each.IsImplicit))
      continue;
    uint64_t Own = Instr->Commutes && Rank < 2 ? 0 : Rank, Lacks = 0;
    bool IsEmpty = true;
    for (unsigned Lane = 0; 8 * Lane < Each.Bytes.Size; ++Lane) {
      Bits Value = read(Each, Place, Lane);
      Own = mix(Own + 1, Value.Value);
      Lacks |= Value.Undefined;
      IsEmpty &=
          Value.Undefined == lowBits(8ULL * Each.Bytes.slice(8 * Lane, 8).Size);
    }
    // A pass may write "no input" as $noreg, as undef or as an IMPLICIT_DEF.
    if (IsEmpty && !IsReference)
      continue;
    ++Rank;
    Undefined |= -uint64_t(Lacks != 0);
    Hash += mix(Own, 1);
  }
  Rank = 0;
  for (const Operand &Each : Code.operandsOf(*Instr))
    if (Each.IsDef && !Each.IsDestroyed &&
        !(Each.IsReserved && Each.IsImplicit)) {
      uint64_t Which = Each.IsImplicit ? uint64_t(Each.Bytes[0]) << 8 : ++Rank;
      for (unsigned Lane = 0; 8 * Lane < Each.Bytes.Size; ++Lane)
        write(Each, Lane, {mix(mix(Hash, Which), Lane), Undefined});
    }
  // A barrier has no address.
  current().WritesAnywhere =
      Instr->HasEffect &&
      (Instr->Touches || Instr->IsHelper || !Run.sourcesOf(now()).empty());
  if (Instr->HasEffect)
    Run.Accesses.push_back(
        {now(), Zone::Heap, 0, true, false, Instr->Kind, {Hash, Undefined}});
  InDoubt |= Undefined != 0;
  current().Decides |= Instr->Leaves;
  if (Instr->Leaves)
    stop(Stop::Lost);
  else if (Instr->Branches && !Target.isValid())
    jumpTo({PointerZone + Hash % PointerSpan, Undefined});
  else if (Instr->Branches && (InDoubt || choose(Hash, Hash >> 32 & 1)))
    jumpTo({BlockZone + Target.number()});
}

} // namespace mirfix::values
