// Operands. Registers, numbers, blocks and masks are nearly all of a dump, and
// are looked up in MIRParser's name tables. Those that name what the projection
// has dropped, or that LLVM cannot read back, become stand-ins. The rest go to
// MIParser, one at a time.

#include "mir/Reading.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace mirfix {
namespace {

constexpr unsigned MaxNumber = Reading::MaxNumber;

class OperandReader {
public:
  OperandReader(Reading &R, StringRef Text, MachineOperand &Result)
      : R(R), Text(Text), Rest(Text), Result(Result) {}

  bool read(bool IsDef) {
    unsigned Flags = IsDef << unsigned(OperandFlag::Def);
    while (!Rest.empty() && isLower(Rest[0])) {
      OperandFlag Flag = takeOperandFlag(Rest);
      if (Flag == OperandFlag::NoFlag)
        break;
      Flags |= 1U << unsigned(Flag);
    }
    if (Flags || startsWithRegister())
      return readRegister(Flags);
    if (!Rest.consume_front("target-flags"))
      return readValue();
    auto [Names, After] = Rest.split(')');
    Rest = skipTrivia(After);
    if (!readValue())
      return false;
    if (R.File.KeepsAll && !Result.isReg())
      for (StringRef Name : split(Names, ','))
        if (unsigned Flag = 0;
            !R.Parser.Target.getDirectTargetFlag(Name.trim("( "), Flag) ||
            !R.Parser.Target.getBitmaskTargetFlag(Name.trim("( "), Flag))
          Result.addTargetFlag(Flag);
    return true;
  }

private:
  bool set(const MachineOperand &Operand) {
    Result = Operand;
    return true;
  }

  bool readValue() {
    if (Rest.empty())
      return R.fail(Text, "expected an operand");
    if (int64_t Value = 0; isDigit(Rest[0]) || Rest[0] == '-')
      return Rest.getAsInteger(10, Value)
                 ? readOther()
                 : set(MachineOperand::CreateImm(Value));
    if (Rest[0] == '%')
      return readReference();
    if (Rest[0] != '@')
      return readOther();
    const GlobalValue *Global = R.takeGlobal(Rest);
    return set(MachineOperand::CreateGA(Global, readOffset(Rest)));
  }

  bool startsWithRegister() const {
    if (Rest[0] == '$')
      return !R.IsLog || Rest.size() < 2 || !isDigit(Rest[1]);
    if (Rest[0] != '%')
      return Rest == "_" || Rest.starts_with("_(") || Rest.starts_with("_ ");
    if (Rest.size() > 1 && isDigit(Rest[1]))
      return true;
    auto [Kind, After] = Rest.drop_front().split('.');
    if (!After.data())
      return true;
    if (Kind == "bb" || Kind == "subreg" || Kind == "ir" || Kind == "ir-block")
      return false;
    // Without a number, these are a register's name and a sub-register index.
    if (Kind == "stack" || Kind == "fixed-stack" || Kind == "const" ||
        Kind == "jump-table")
      return !After.empty() && isAlpha(After[0]);
    return true;
  }

  bool startsWithTie() const {
    return Rest.starts_with("(") &&
           skipTrivia(Rest.drop_front()).starts_with("tied-def");
  }

  bool readId(unsigned &Id) {
    return (!Rest.consumeInteger(10, Id) && Id < MaxNumber) ||
           R.fail(Text, "expected a number below {}", MaxNumber);
  }

  bool readVirtual(Register &Reg, unsigned &SubReg) {
    unsigned Id = 0;
    bool IsNumbered = !Rest.empty() && isDigit(Rest[0]);
    StringRef Name = IsNumbered ? "" : takeName(Rest);
    if (Name.empty() && !readId(Id))
      return false;
    VRegInfo &Info =
        IsNumbered ? R.virtualRegister(Id) : R.Parser.getVRegInfoNamed(Name);
    Reg = Info.VReg;
    Rest = skipTrivia(Rest);
    if (Rest.consume_front(".")) {
      Rest = skipTrivia(Rest);
      StringRef Index = takeName(Rest);
      SubReg = R.Parser.Target.getSubRegIndex(Index);
      if (!SubReg)
        return R.fail(Index, "unknown sub-register index '{}' {}", Index,
                      R.File.TargetHint);
    }
    Rest = skipTrivia(Rest);
    if (Rest.consume_front(":")) {
      Rest = skipTrivia(Rest);
      if (!R.setClass(Info, takeName(Rest), Text))
        return false;
    }
    Rest = skipTrivia(Rest);
    if (!Rest.starts_with("(") || startsWithTie())
      return true;
    StringRef Type = Rest.take_front(Rest.find(')') + 1);
    Rest = Rest.drop_front(Type.size());
    return readType(Reg, Type);
  }

  /// MIParser reads a type only as part of a register, so it gets a spare one.
  bool readType(Register Reg, StringRef Type) {
    MachineRegisterInfo &MRI = R.MF.getRegInfo();
    LLT &Known = R.File.Types[Type];
    if (!Known.isValid()) {
      if (!askMIParser(formatted("undef %mirfix-type-{}:_{}",
                                 MRI.getNumVirtRegs(), Type)))
        return false;
      Known = MRI.getType(Result.getReg());
    }
    MRI.setType(Reg, Known);
    return true;
  }

  bool readRegister(unsigned Flags) {
    auto Has = [&](OperandFlag Flag) { return Flags >> unsigned(Flag) & 1; };
    Register Reg;
    unsigned SubReg = 0;
    if (Rest.consume_front("%")) {
      if (!readVirtual(Reg, SubReg))
        return false;
    } else if (!Rest.consume_front("_") && !R.readRegisterName(Rest, Reg)) {
      return false;
    }
    if (!Rest.empty()) {
      Rest = skipTrivia(Rest);
      if (startsWithTie() && Rest.ends_with(")"))
        Rest = {};
      if (!Rest.empty())
        return R.fail(Rest, "expected ',' after the register");
    }

    bool IsDef = Has(OperandFlag::Def) || Has(OperandFlag::ImplicitDef);
    if (IsDef && Has(OperandFlag::Killed))
      return R.fail(Text, "a def cannot be 'killed'; an unused one is 'dead'");
    if (!IsDef && Has(OperandFlag::Dead))
      return R.fail(Text, "a use cannot be 'dead'; a last one is 'killed'");
    Result = MachineOperand::CreateReg(
        Reg, IsDef, Has(OperandFlag::Implicit) || Has(OperandFlag::ImplicitDef),
        Has(OperandFlag::Killed), Has(OperandFlag::Dead),
        Has(OperandFlag::Undef), Has(OperandFlag::EarlyClobber), SubReg,
        Has(OperandFlag::DebugUse), Has(OperandFlag::Internal),
        Has(OperandFlag::Renamable));
    return true;
  }

  bool readReference() {
    if (Rest.consume_front("%subreg.")) {
      unsigned Index = R.Parser.Target.getSubRegIndex(Rest.trim('"'));
      return Index ? set(MachineOperand::CreateImm(Index))
                   : R.fail(Text, "unknown sub-register index '{}' {}", Rest,
                            R.File.TargetHint);
    }
    unsigned Id = 0;
    if (Rest.consume_front("%bb."))
      return readId(Id) && set(MachineOperand::CreateMBB(R.block(Id, Text)));
    if (Rest.consume_front("%const."))
      return readId(Id) &&
             set(MachineOperand::CreateCPI(Id, int(readOffset(Rest))));
    if (Rest.consume_front("%jump-table."))
      return readId(Id) && set(MachineOperand::CreateJTI(Id));
    bool IsFixed = Rest.consume_front("%fixed-stack.");
    if (!IsFixed && !Rest.consume_front("%stack."))
      return standIn();
    return readId(Id) && setStackObject(R.slots(IsFixed), Id);
  }

  bool setStackObject(DenseMap<unsigned, int> &Slots, unsigned Id) {
    if (R.IsLog && !Slots.contains(Id))
      Slots[Id] = R.MF.getFrameInfo().CreateStackObject(1, Align(1), false);
    if (!Slots.contains(Id))
      return R.fail(Text, "the function's header has no such stack object");
    return set(MachineOperand::CreateFI(Slots[Id]));
  }

  /// Returns false if the operand is none, or has to make do with a stand-in.
  bool readSymbol() {
    StringRef After = Rest;
    if (After.starts_with("&")) {
      Result = MachineOperand::CreateES(R.takeSymbol(After));
    } else if (After.consume_front("blockaddress(")) {
      Function &F = R.MF.getFunction();
      BasicBlock *Block =
          R.takeGlobal(After) == &F ? R.takeIRBlock(After) : nullptr;
      if (!Block || !After.consume_front(")"))
        return false;
      Result = MachineOperand::CreateBA(BlockAddress::get(&F, Block), 0);
    } else if (MCSymbol *Symbol = R.mcSymbol(After)) {
      Result = MachineOperand::CreateMCSymbol(Symbol);
      After = After.rsplit('>').second;
    } else {
      return false;
    }
    Result.setOffset(readOffset(After));
    return true;
  }

  /// Keeps the text, so that two dumps can be compared.
  bool standIn() {
    return set(MachineOperand::CreateES(R.MF.createExternalSymbolName(Rest)));
  }

  bool readOther() {
    if (const uint32_t *Mask =
            R.IsLog ? R.readLogMask(Rest) : R.Parser.Target.getRegMask(Rest))
      return set(MachineOperand::CreateRegMask(Mask));
    // A target's own spelling of a number, or in a log a flag word of inline
    // assembly.
    if (Rest.starts_with(".") || (R.IsLog && Rest.starts_with("$")))
      return set(MachineOperand::CreateImm(0));
    if (R.File.KeepsAll && readSymbol())
      return true;
    // Its number means nothing in another dump.
    if (Rest.starts_with("!") || Rest.starts_with("<0x")) {
      Result = MachineOperand::CreateMetadata(MDNode::get(R.File.Context, {}));
      return true;
    }
    if (Rest.starts_with("&") || Rest.starts_with("<mcsymbol") ||
        Rest.starts_with("blockaddress") || (R.IsLog && !R.File.KeepsAll))
      return standIn();
    bool IsRead = askMIParser(Rest);
    if (IsRead || !R.IsLog)
      return IsRead;
    // A log has spellings of its own.
    R.Result.Problems.pop_back();
    return standIn();
  }

  /// MIParser reads whole blocks only, so the operand gets a block of its own.
  bool askMIParser(StringRef Operand) {
    MachineBasicBlock *Scratch = R.MF.CreateMachineBasicBlock();
    R.Parser.MBBSlots[MaxNumber] = Scratch;
    std::string Block =
        formatted("bb.{}:\nsuccessors:\nKILL {}\n", MaxNumber, Operand);
    SMDiagnostic Complaint;
    bool Failed = parseMachineInstructions(R.Parser, Block, Complaint) ||
                  Scratch->empty() || Scratch->front().getNumOperands() != 1;
    if (!Failed) {
      const MachineOperand &Parsed = Scratch->front().getOperand(0);
      Result = Parsed.isReg()
                   ? MachineOperand::CreateReg(Parsed.getReg(), false)
                   : Parsed;
      Result.clearParent();
    }
    Scratch->clear();
    R.MF.deleteMachineBasicBlock(Scratch);
    R.Parser.MBBSlots.erase(MaxNumber);
    return !Failed ||
           R.fail(Text, "cannot read this operand: {}", Complaint.getMessage());
  }

  Reading &R;
  StringRef Text, Rest;
  MachineOperand &Result;
};

} // namespace

bool Reading::readOperand(StringRef Operand, bool IsDef, MachineOperand &Into) {
  return OperandReader(*this, Operand, Into).read(IsDef);
}

} // namespace mirfix
