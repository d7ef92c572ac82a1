// Operands. Registers, numbers, blocks and masks are nearly all of a dump, and
// are looked up in MIRParser's name tables. Those that name what the projection
// has dropped, or that LLVM cannot read back, become stand-ins. The rest go to
// MIParser, one at a time.

#include "mir/Reading.h"
#include "source/Lines.h"
#include "syntax/BareNames.h"
#include "syntax/Escapes.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

namespace mirfix {
namespace {

constexpr unsigned MaxNumber = 1U << 30;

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
    if (Rest.starts_with("target-flags"))
      Rest = skipTrivia(Rest.split(')').second);
    if (Rest.empty())
      return R.fail(Text, "expected an operand");
    if (isDigit(Rest[0]) || Rest[0] == '-')
      return readNumber();
    if (Rest[0] == '%')
      return readReference();
    return Rest[0] == '@' ? readGlobal() : readOther();
  }

private:
  bool startsWithRegister() const {
    if (Rest[0] == '$')
      return !R.IsLog || Rest.size() < 2 || !isDigit(Rest[1]);
    if (Rest[0] != '%')
      return Rest == "_" || Rest.starts_with("_(") || Rest.starts_with("_ ");
    if (Rest.size() > 1 && isDigit(Rest[1]))
      return true;
    for (StringRef Other : {"%bb.", "%subreg.", "%ir.", "%ir-block."})
      if (Rest.starts_with(Other))
        return false;
    // Without a number, these are a register's name and a sub-register index.
    for (StringRef Other :
         {"%stack.", "%fixed-stack.", "%const.", "%jump-table."})
      if (Rest.starts_with(Other))
        return Rest.size() > Other.size() && isAlpha(Rest[Other.size()]);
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

  bool readNumber() {
    int64_t Value = 0;
    if (Rest.getAsInteger(10, Value))
      return readOther();
    Result = MachineOperand::CreateImm(Value);
    return true;
  }

  bool readStackObject(DenseMap<unsigned, int> &Slots) {
    unsigned Id = 0;
    if (!readId(Id))
      return false;
    if (R.IsLog && !Slots.contains(Id))
      Slots[Id] = R.MF.getFrameInfo().CreateStackObject(1, Align(1), false);
    if (!Slots.contains(Id))
      return R.fail(Text, "the function's header has no such stack object");
    Result = MachineOperand::CreateFI(Slots[Id]);
    return true;
  }

  bool readReference() {
    unsigned Id = 0;
    if (Rest.consume_front("%bb.")) {
      if (!readId(Id))
        return false;
      Result = MachineOperand::CreateMBB(R.block(Id, Text));
    } else if (Rest.consume_front("%stack.")) {
      return readStackObject(R.Parser.StackObjectSlots);
    } else if (Rest.consume_front("%fixed-stack.")) {
      return readStackObject(R.Parser.FixedStackObjectSlots);
    } else if (Rest.consume_front("%const.")) {
      if (!readId(Id))
        return false;
      Result = MachineOperand::CreateCPI(Id, 0);
    } else if (Rest.consume_front("%jump-table.")) {
      if (!readId(Id))
        return false;
      Result = MachineOperand::CreateJTI(Id);
    } else if (Rest.consume_front("%subreg.")) {
      Id = R.Parser.Target.getSubRegIndex(Rest.trim('"'));
      if (!Id)
        return R.fail(Text, "unknown sub-register index '{}' {}", Rest,
                      R.File.TargetHint);
      Result = MachineOperand::CreateImm(Id);
    } else {
      return standIn();
    }
    return true;
  }

  bool readGlobal() {
    Rest = Rest.drop_front();
    bool IsQuoted = Rest.consume_front("\"");
    StringRef Written = Rest.take_until(
        [&](char C) { return IsQuoted ? C == '"' : !isIdentifierChar(C); });
    Rest = skipTrivia(Rest.substr(Written.size() + IsQuoted));
    std::string Name = unescaped(Written);
    const GlobalValue *Known = nullptr;
    if (unsigned Id = 0;
        !IsQuoted && !Written.getAsInteger(10, Id) && Id < MaxNumber)
      Known = R.File.Slots.GlobalValues.get(Id);
    if (!Known)
      Known = R.File.Module->getNamedValue(Name);
    // A log has no IR, and only a function's attributes matter.
    if (!Known)
      Known = new GlobalVariable(*R.File.Module,
                                 Type::getInt8Ty(R.File.Context), false,
                                 GlobalValue::ExternalLinkage, nullptr, Name);
    int64_t Offset = 0;
    if (!skipTrivia(Rest.substr(1)).getAsInteger(10, Offset) && Rest[0] == '-')
      Offset = int64_t(-uint64_t(Offset));
    Result = MachineOperand::CreateGA(Known, Offset);
    return true;
  }

  /// Keeps the text, so that two dumps can be compared.
  bool standIn() {
    Result = MachineOperand::CreateES(R.MF.createExternalSymbolName(Rest));
    return true;
  }

  bool readOther() {
    if (const uint32_t *Mask =
            R.IsLog ? R.readLogMask(Rest) : R.Parser.Target.getRegMask(Rest)) {
      Result = MachineOperand::CreateRegMask(Mask);
      return true;
    }
    // A target's own spelling of a number, or in a log a flag word of inline
    // assembly.
    if (Rest.starts_with(".") || (R.IsLog && Rest.starts_with("$"))) {
      Result = MachineOperand::CreateImm(0);
      return true;
    }
    if (R.IsLog)
      return standIn();
    for (StringRef Start : {"&", "!", "<mcsymbol", "<0x", "blockaddress"})
      if (Rest.starts_with(Start))
        return standIn();
    return askMIParser(Rest);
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
