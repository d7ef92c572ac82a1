#include "mirfix/analysis/Uses.h"

#include "mirfix/analysis/Conventions.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace mirfix {
namespace {

constexpr auto Alone = MachineInstr::IgnoreBundle;

Register lowestPart(const TargetRegisterInfo &TRI, Register Reg) {
  Register Best = Reg;
  for (MCSubRegIndexIterator Part(Reg, &TRI); Part.isValid(); ++Part)
    if (TRI.getSubRegIdxOffset(Part.getSubRegIndex()) == 0 &&
        TRI.isSubRegister(Best, Part.getSubReg()))
      Best = Part.getSubReg();
  return Best;
}

/// Whether the operand is a result that `signext` or `zeroext` extends.
bool isExtendedResult(const Effects &Fx, const Event &Use) {
  const MachineInstr &MI = Fx.instr(Use);
  if (!MI.isReturn(Alone) || MI.isCall(Alone) || Use.isOwed() ||
      Fx.units().isVirtual(Use.Unit) || Fx.isOnlySaved(Use.Unit) ||
      Fx.isPristine(Use.Unit))
    return false;
  const Function &F = Fx.function().getFunction();
  const MachineOperand &MO = MI.getOperand(Use.Operand);
  return (F.hasRetAttribute(Attribute::ZExt) ||
          F.hasRetAttribute(Attribute::SExt)) &&
         MO.isImplicit() && !MI.getDesc().hasImplicitUseOfPhysReg(MO.getReg());
}

class Judge {
public:
  Judge(Liveness &Facts, BitVector &WhollyLost, unsigned Begin)
      : Facts(Facts), WhollyLost(WhollyLost), Fx(Facts.effects()),
        Claims(Facts.declared()), First(Fx[Begin]), MI(Fx.instr(First)),
        At(Fx.before(Begin)), All(to_vector(seq(Begin, Fx.endOfUse(Begin)))),
        Reads(
            select([&](unsigned Use) { return Fx[Use].Does == Event::Read; })),
        Broken(select([&](unsigned Use) {
          return Fx[Use].Does == Event::Read && Claims.broken().test(Use);
        })) {}

  Verdict judge() {
    if (lacksInternal())
      return {Verdict::NotInternal, All, {}, false};
    if (isExtendedResult(Fx, First))
      if (Verdict Extension = judgeExtension(); Extension.Is != Verdict::Fine)
        return Extension;
    if (!Broken.empty())
      return First.isOwed() ? judgeOwed() : judgeRead();
    return Reads.empty() ? judgeMention() : Verdict();
  }

private:
  using UseList = SmallVector<unsigned, 4>;

  UseList select(function_ref<bool(unsigned)> Wanted) const {
    return to_vector<4>(make_filter_range(All, Wanted));
  }
  Value valueOf(unsigned Use) { return Facts.values().at(Fx[Use].Unit, At); }
  bool isVirtual() const { return Fx.units().isVirtual(First.Unit); }

  bool verifierRejects() const {
    if (isVirtual())
      return Claims.broken().test(All.front());
    return all_of(All,
                  [&](unsigned Use) { return Claims.isUndeclared(Use); }) &&
           !Claims.verifierAccepts(All.front());
  }

  bool isFed() const {
    return any_of(All, [&](unsigned Use) { return Fx[Use].Fed; });
  }

  /// LLVM marks a read internal only if one earlier member defines all of it.
  bool isFedWhole() const {
    Register Reg = Fx.registerOf(First);
    for (unsigned Member : seq(Fx.stepOf(First.Instr), First.Instr))
      if (!Fx.instr(Member).isBundle() &&
          Fx.instr(Member).definesRegister(Reg, &Fx.units().registerInfo()))
        return true;
    return false;
  }

  bool lacksInternal() const {
    if (!isFed() || !verifierRejects())
      return false;
    bool EndsPacket = hasParallelBundles(Fx.function()) &&
                      (MI.isCall(Alone) || leavesFunction(MI));
    return !EndsPacket || isFedWhole();
  }

  Verdict judgeExtension() {
    Register Low = lowestPart(Fx.units().registerInfo(), Fx.registerOf(First));
    auto IsLow = [&](unsigned Use) {
      return Fx.units().contains(Low, Fx[Use].Unit);
    };
    // A result that is undefined as a whole promises nothing.
    bool LowIsPlaceholder = any_of(Reads, [&](unsigned Use) {
      return IsLow(Use) && valueOf(Use).Placeholder;
    });
    Verdict Result;
    for (unsigned Use : Reads) {
      Value Held = valueOf(Use);
      bool HasUpperBits = !IsLow(Use) || all_of(Reads, IsLow);
      bool IsHollow = !IsLow(Use) && !LowIsPlaceholder && Held.Placeholder;
      if (!HasUpperBits || (Held.existsOnEveryPath() && !IsHollow))
        continue;
      Result.Is = Verdict::Unextended;
      Result.Uses.push_back(Use);
      Result.Culprit = Held.Clobbered ? Held.Clobbered : Held.Placeholder;
    }
    return Result;
  }

  /// Clearing flags is right only if the value is the caller's.
  bool bringsCallersValue(const Producer &Source) const {
    if (!Source.Event || Source.BehindPredicate)
      return true;
    const MachineInstr &Def = Fx.instr(Fx[*Source.Event]);
    return Def.getFlag(MachineInstr::FrameDestroy) ||
           (!Source.Killed && (Def.mayLoad(Alone) || Def.isCall(Alone) ||
                               Def.isCopy() || Def.isMoveReg(Alone)));
  }

  Verdict judgeOwed() {
    for (unsigned Use : Broken) {
      if (Value Held = valueOf(Use); !Held.existsOnEveryPath())
        return {Verdict::Unrestored, Broken, Held.Clobbered, false};
      for (const Producer &Source : Facts.values().producers(Fx[Use].Unit, At))
        if (!bringsCallersValue(Source))
          return {Verdict::Unrestored, Broken, Source.Event, false};
    }
    return {Verdict::Read, Broken, {}, false};
  }

  Verdict judgeRead() {
    bool InPart = isFed() || any_of(Reads, [&](unsigned Use) {
                    return valueOf(Use).existsOnEveryPath();
                  });
    bool SeesPacket = Reads.size() != All.size() && isFed();
    if (!Fx.units().tracksSubRegisters() || (Reads.size() == 1 && !SeesPacket))
      return {Verdict::Read, Broken, {}, InPart};

    UnitList Wanted;
    for (unsigned Use : Broken)
      Wanted.push_back(Fx[Use].Unit);
    if (SeesPacket || Broken.size() != Reads.size() ||
        !noneArrivesOnSomePath(Fx, Facts.histories(), At, Wanted, WhollyLost))
      return {Verdict::PartialRead, Broken, {}, true};
    for (unsigned Use : Broken)
      WhollyLost.set(Use);
    // One part is enough, so the parts that exist are the smallest repair.
    UseList Existing = select([&](unsigned Use) {
      return is_contained(Broken, Use) && valueOf(Use).existsOnEveryPath();
    });
    return {Verdict::Read, Existing.empty() ? Broken : Existing, {}, false};
  }

  /// Whether the lanes that a virtual sub-register def keeps are ever read.
  bool keptLanesMatter() {
    const TargetRegisterInfo &TRI = Fx.units().registerInfo();
    Register Reg = Fx.registerOf(First);
    const MachineRegisterInfo &MRI = Fx.function().getRegInfo();
    LaneBitmask Kept = MRI.getRegClassOrNull(Reg)
                           ? MRI.getMaxLaneMaskForVReg(Reg)
                           : LaneBitmask::getAll();
    for (unsigned Index : Facts.histories().after(First.Unit, At)) {
      const MachineOperand &MO =
          Fx.instr(Fx[Index]).getOperand(Fx[Index].Operand);
      LaneBitmask Lanes = MO.getSubReg()
                              ? TRI.getSubRegIndexLaneMask(MO.getSubReg())
                              : LaneBitmask::getAll();
      if (MO.isUse() && (Lanes & Kept).any())
        return true;
      if (MO.isDef())
        Kept &= MO.isUndef() ? LaneBitmask::getNone() : ~Lanes;
      if (Kept.none() || endsLife(Fx[Index]))
        return false;
    }
    return true;
  }

  /// A header's operand, or a super-register that only notes a kill, has no
  /// use for the value.
  bool isDecoration(unsigned Use) {
    const MachineOperand &MO = MI.getOperand(First.Operand);
    if (MO.isDef())
      return !keptLanesMatter();
    if (MI.isBundle())
      return true;
    auto Redefines = [&](const MachineOperand &Def) {
      return Fx.units().contains(Def.getReg(), Fx[Use].Unit);
    };
    auto Overlaps = [&](const MachineOperand &Other) {
      return Other.isReg() && Other.getReg() &&
             Fx.units().registerInfo().regsOverlap(Other.getReg(), MO.getReg());
    };
    return MO.isImplicit() && none_of(MI.all_defs(), Redefines) &&
           any_of(MI.explicit_operands(), Overlaps);
  }

  Verdict judgeOldValue() {
    if (isVirtual() || !isPredicated(MI) ||
        !MI.definesRegister(Fx.registerOf(First), nullptr))
      return {};
    UseList Cut = select([&](unsigned Use) {
      return Claims.broken().test(Use) && !Claims.isUndeclared(Use) &&
             valueOf(Use).Written && valueOf(Use).existsOnEveryPath();
    });
    return {Cut.empty() ? Verdict::Fine : Verdict::OldValue, Cut, {}, false};
  }

  Verdict judgeMention() {
    if (isFed())
      return {};
    if (!verifierRejects())
      return judgeOldValue();
    UseList Carried = select([&](unsigned Use) {
      return valueOf(Use).exists() && !isDecoration(Use);
    });
    if (Carried.empty())
      return {Verdict::EmptyMention, All, {}, false};
    // The verifier follows a virtual register across edges.
    return {isVirtual() ? Verdict::Read : Verdict::Mention, Carried, {}, false};
  }

  Liveness &Facts;
  BitVector &WhollyLost; ///< Uses of several units of which none arrives.
  const Effects &Fx;
  const Declared &Claims;
  const Event &First;
  const MachineInstr &MI;
  Point At;
  UseList All, Reads, Broken;
};

/// The operands that need a closer look, each by its first event.
std::vector<unsigned> findSuspects(const Liveness &Facts) {
  const Effects &Fx = Facts.effects();
  const AttributeSet Result =
      Fx.function().getFunction().getAttributes().getRetAttrs();
  BitVector Uses = Facts.declared().broken();
  if (Result.hasAttribute(Attribute::ZExt) ||
      Result.hasAttribute(Attribute::SExt))
    for (auto [Index, E] : enumerate(Fx.events()))
      if (E.Does == Event::Read && isExtendedResult(Fx, E))
        Uses.set(Index);

  std::vector<unsigned> Suspects;
  for (int Use = Uses.find_first(); Use >= 0;
       Use = Uses.find_next(Fx.endOfUse(Use) - 1)) {
    while (Use && Fx[Use - 1].isUse() && Fx[Use - 1].hasSameOperand(Fx[Use]))
      --Use;
    Suspects.push_back(Use);
  }
  stable_sort(Suspects, [&](unsigned A, unsigned B) {
    return Fx.block(Fx.before(A).Block).Order <
           Fx.block(Fx.before(B).Block).Order;
  });
  return Suspects;
}

} // namespace

std::vector<Verdict> judgeUses(Liveness &Facts) {
  std::vector<Verdict> Verdicts;
  BitVector WhollyLost(Facts.effects().events().size());
  for (unsigned Begin : findSuspects(Facts))
    if (Verdict Next = Judge(Facts, WhollyLost, Begin).judge();
        Next.Is != Verdict::Fine)
      Verdicts.push_back(std::move(Next));
  return Verdicts;
}

} // namespace mirfix
