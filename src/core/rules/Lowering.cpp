#include "rules/Lowering.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirfix {
namespace {

/// A register operand of a new instruction.
struct Operand {
  Register Reg;
  unsigned SubReg = 0;
  bool Def = false, Implicit = false, Dead = false, Killed = false,
       Undef = false, Renamable = false;

  static Operand from(const MachineOperand &MO) {
    return {MO.getReg(),  MO.getSubReg(),
            MO.isDef(),   MO.isImplicit(),
            MO.isDead(),  MO.isKill() && !MO.isUndef(),
            MO.isUndef(), MO.getReg().isPhysical() && MO.isRenamable()};
  }

  Operand implicit() const {
    Operand Result = *this;
    Result.Implicit = true;
    Result.Renamable = false;
    return Result;
  }
};

struct Instruction {
  StringRef Opcode;
  SmallVector<Operand> Operands; ///< The result first.
};

class PseudoExpander {
public:
  PseudoExpander(const MachineInstr &MI, const Units &Regs)
      : MI(MI), Regs(Regs), TRI(Regs.registerInfo()),
        Index(partsOf(MI).front().Index),
        Result(Operand::from(MI.getOperand(0))),
        Whole(Operand::from(MI.getOperand(1))) {}

  Expected<std::vector<std::string>> lower(const CopyExpander &ExpandCopy) {
    if (MI.isBundled())
      return failure("it is inside a bundle");
    if (MI.isExtractSubreg())
      extract();
    else if (Error Refusal = MI.isRegSequence()
                                 ? sequence()
                                 : insert(Operand::from(MI.getOperand(2))))
      return Refusal;
    keepImplicitOperands();

    std::vector<std::string> Lines;
    for (const Instruction &Each : Lowered) {
      if (!ExpandCopy || Each.Opcode != "COPY" ||
          Each.Operands[0].Reg.isVirtual() || Each.Operands[1].Reg.isVirtual())
        Lines.push_back(spell(Each));
      else if (Error Refusal = expand(Each, ExpandCopy, Lines))
        return Refusal;
    }
    return Lines;
  }

private:
  void emit(StringRef Opcode, std::initializer_list<Operand> Operands) {
    Lowered.push_back({Opcode, Operands});
  }

  Operand partOf(Operand Wide) const {
    if (Wide.Reg.isVirtual())
      Wide.SubReg = TRI.composeSubRegIndices(Wide.SubReg, Index);
    else
      Wide.Reg = TRI.getSubReg(Wide.Reg, Index);
    return Wide;
  }

  void extract() {
    if (Whole.Undef)
      return emit("IMPLICIT_DEF", {Result});
    Operand Part = partOf(Whole);
    if (Whole.Reg.isVirtual())
      return emit("COPY", {Result, Part});
    Part.Killed = false;
    emit(Result.Reg == Part.Reg || Result.Dead ? "KILL" : "COPY",
         {Result, Part});
    if (Whole.Killed)
      Lowered.back().Operands.push_back(Whole.implicit());
  }

  Error insert(const Operand &Inserted) {
    if (Result.Reg.isVirtual())
      return insertVirtual(Inserted);
    if (Whole.Reg != Result.Reg && !Whole.Undef)
      return failure("its result is not the register that it inserts into");
    insertPhysical(Inserted);
    return Error::success();
  }

  void insertPhysical(const Operand &Inserted) {
    Operand Part = partOf(Result);
    if (Whole.Undef && Inserted.Undef)
      emit("IMPLICIT_DEF", {Result});
    else if (Inserted.Undef)
      emit("KILL", {Result, Whole});
    else if (Whole.Undef && (Result.Dead || Inserted.Reg == Part.Reg))
      emit("KILL", {Result, Inserted});
    else if (Result.Dead)
      emit("KILL", {Result, Whole, Inserted});
    else if (Inserted.Reg == Part.Reg)
      emit("KILL", {Result, Inserted, Whole.implicit()});
    else if (Whole.Undef)
      emit("COPY", {Part, Inserted, Result.implicit()});
    else
      emit("COPY", {Part, Inserted, Whole.implicit(), Result.implicit()});
  }

  /// The parts are copied at once, so each waits until no other needs the
  /// register that it goes to.
  Error sequence() {
    SmallVector<std::pair<Operand, Operand>> Copies;
    Instruction Kill{"KILL", {Result}};
    UnitList Unset = Regs.of(Result.Reg);
    for (auto [Value, Part] : partsOf(MI)) {
      Operand To = Result, From = Operand::from(*Value);
      To.Reg = TRI.getSubReg(Result.Reg, Part);
      if (From.Undef)
        continue;
      Kill.Operands.push_back(From);
      erase_if(Unset,
               [&](UnitIndex Unit) { return Regs.contains(To.Reg, Unit); });
      if (From.Reg != To.Reg)
        Copies.emplace_back(To, From);
    }
    if (Result.Dead || Copies.empty()) {
      Kill.Opcode = Kill.Operands.size() == 1 ? "IMPLICIT_DEF" : "KILL";
      Lowered.push_back(Kill);
      return Error::success();
    }
    auto IsSource = [&](Register Reg, const auto *Except) {
      return any_of(Copies, [&](const auto &Each) {
        return &Each != Except && TRI.regsOverlap(Each.second.Reg, Reg);
      });
    };
    while (!Copies.empty()) {
      auto *Next = find_if(Copies, [&](const auto &Each) {
        return !IsSource(Each.first.Reg, &Each);
      });
      if (Next == Copies.end())
        return failure("it exchanges parts, which needs a scratch register");
      Operand From = Next->second;
      From.Killed &=
          !IsSource(From.Reg, Next) && !TRI.regsOverlap(From.Reg, Result.Reg);
      emit("COPY", {Next->first, From});
      Copies.erase(Next);
    }
    for (Register Part : Regs.cover(Unset, {Result.Reg}))
      emit("IMPLICIT_DEF", {{.Reg = Part, .Def = true}});
    return Error::success();
  }

  /// As the two-address pass does it.
  Error insertVirtual(Operand Inserted) {
    Operand Part = partOf(Result);
    Part.Undef = Whole.Undef && (!Result.SubReg || Result.Undef);
    bool IsInPlace = Whole.Reg == Result.Reg && Whole.SubReg == Result.SubReg;
    if (!Whole.Undef && !IsInPlace) {
      if (Inserted.Reg == Result.Reg && !Inserted.Undef)
        return failure("copying the whole would overwrite the inserted value");
      if (Whole.Reg == Inserted.Reg && !Inserted.Undef)
        Inserted.Killed |= std::exchange(Whole.Killed, false);
      Operand Copy = Result;
      Copy.Dead = false;
      emit("COPY", {Copy, Whole});
    }
    emit("COPY", {Part, Inserted});
    return Error::success();
  }

  void keepImplicitOperands() {
    Instruction &Last = Lowered.back();
    for (const MachineOperand &MO : MI.implicit_operands()) {
      if (!MO.isReg())
        continue;
      Last.Operands.push_back(Operand::from(MO));
      // Passes delete an IMPLICIT_DEF without a look at what it reads.
      if (MO.readsReg() && Last.Opcode == "IMPLICIT_DEF")
        Last.Opcode = "KILL";
    }
  }

  std::string spell(const Operand &Op) const {
    std::string Name =
        Op.Def ? Regs.nameWithClass(Op.Reg, Op.SubReg) : Regs.name(Op.Reg);
    if (!Op.Def && Op.SubReg)
      Name += formatted(".{}", TRI.getSubRegIndexName(Op.SubReg));
    StringRef Role = !Op.Implicit ? "" : Op.Def ? "implicit-def " : "implicit ";
    return formatted("{}{}{}{}{}{}", Role, Op.Dead ? "dead " : "",
                     Op.Killed ? "killed " : "", Op.Undef ? "undef " : "",
                     Op.Renamable ? "renamable " : "", Name);
  }

  std::string spell(const Instruction &New) const {
    std::string Text = formatted("{} = {}", spell(New.Operands[0]), New.Opcode);
    for (auto [Position, Op] : enumerate(drop_begin(New.Operands)))
      Text += (Position ? ", " : " ") + spell(Op);
    return Text;
  }

  Error expand(const Instruction &Copy, const CopyExpander &ExpandCopy,
               std::vector<std::string> &Lines) const {
    const Operand &To = Copy.Operands[0], &From = Copy.Operands[1];
    ArrayRef<Operand> Added = ArrayRef(Copy.Operands).drop_front(2);
    // The source must outlive all the moves if an added operand still reads it.
    bool Kills = From.Killed && none_of(Added, [&](const Operand &Op) {
                   return !Op.Def && TRI.regsOverlap(Op.Reg, From.Reg);
                 });
    std::vector<std::string> Moves = ExpandCopy(
        {To.Reg.id(), From.Reg.id(), Kills, To.Renamable, From.Renamable});
    if (Moves.empty())
      return failure("the target has no move from {} to {}",
                     Regs.name(From.Reg), Regs.name(To.Reg));
    for (Operand Op : Added) {
      // Killing the whole would also kill what the earlier moves wrote.
      if (TRI.regsOverlap(Op.Reg, To.Reg) &&
          (Moves.size() > 1 || MI.isExtractSubreg()))
        Op.Killed = false;
      Moves.back() += ", " + spell(Op);
    }
    append_range(Lines, Moves);
    return Error::success();
  }

  const MachineInstr &MI;
  const Units &Regs;
  const TargetRegisterInfo &TRI;
  unsigned Index;
  Operand Result, Whole;
  SmallVector<Instruction, 2> Lowered;
};

} // namespace

SmallVector<PseudoPart, 2> partsOf(const MachineInstr &MI) {
  if (MI.isExtractSubreg())
    return {{&MI.getOperand(0), MI.getOperand(2).getImm()}};
  SmallVector<PseudoPart, 2> Parts;
  for (unsigned Each = MI.isInsertSubreg() ? 2 : 1;
       Each < MI.getNumExplicitOperands(); Each += 2)
    Parts.push_back({&MI.getOperand(Each), MI.getOperand(Each + 1).getImm()});
  return Parts;
}

Expected<std::vector<std::string>>
lowerSubRegisterPseudo(const MachineInstr &MI, const Units &Regs,
                       const CopyExpander &ExpandCopy) {
  return PseudoExpander(MI, Regs).lower(ExpandCopy);
}

} // namespace mirfix
