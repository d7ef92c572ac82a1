#include "mir/Readable.h"

#include "source/Patch.h"
#include "source/Scalars.h"
#include "support/Format.h"
#include "syntax/Statements.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/Support/Regex.h"
#include "llvm/Target/TargetMachine.h"

#include <set>

using namespace llvm;

namespace mirfix {
namespace {

/// The loader gives this name to a constant that it cannot read, so a mended
/// one compares as before.
constexpr StringLiteral StandInStart = "@\"constant ";

/// How the printer starts metadata that a machine pass has made.
constexpr StringLiteral Unnumbered = "<0x";

std::string quotedForIR(StringRef Name) {
  std::string Escaped;
  raw_string_ostream Stream(Escaped);
  printEscapedString(Name, Stream);
  return '"' + Escaped + '"';
}

std::string quotedForYAML(StringRef Value) {
  return "'" + join(split(Value, '\''), "''") + "'";
}

/// A global alone is no constant for the parser, which folds this cast away.
std::string castToItself(StringRef Type, StringRef Global) {
  return quotedForYAML(formatted("{0} bitcast ({0} {1} to {0})", Type, Global));
}

std::string standInFor(StringRef Text) {
  return castToItself("ptr", StandInStart.str() + quotedForIR(Text).substr(1));
}

/// The operand that defines or uses \p Reg, or nothing.
StringRef findOperand(const Statement &Instr, StringRef Reg, bool IsDef) {
  for (auto [Index, Item] : enumerate(Instr.Items)) {
    StringRef Rest = Item;
    bool Defines = Index < Instr.NumDefs;
    for (OperandFlag Flag;
         (Flag = takeOperandFlag(Rest)) != OperandFlag::NoFlag;)
      Defines |= Flag == OperandFlag::Def || Flag == OperandFlag::ImplicitDef;
    if (Defines == IsDef && takeName(Rest) == Reg)
      return Item;
  }
  return {};
}

class Mender {
public:
  Mender(StringRef MIR, const TargetMachine &TM)
      : MIR(MIR), Instrs(*TM.getMCInstrInfo()), Regs(*TM.getMCRegisterInfo()) {
    for (unsigned Opcode = 0; Opcode != Instrs.getNumOpcodes(); ++Opcode)
      Opcodes[Instrs.getName(Opcode)] = Opcode;
  }

  std::string run() {
    for (const FunctionDocument &Each : scanDocuments(MIR).Functions)
      mendFunction(scanMirFunction(Each.Text));
    stable_sort(Patches, [](const Patch &A, const Patch &B) {
      return std::tie(A.Begin, A.End) < std::tie(B.Begin, B.End);
    });
    PatchedText Mended(MIR);
    Mended.apply(Patches);
    return Mended.text().str();
  }

private:
  void replace(StringRef Old, std::string New) {
    size_t Begin = Old.begin() - MIR.begin();
    Patches.push_back({Begin, Begin + Old.size(), std::move(New)});
  }

  void replaceAll(StringRef Text, StringRef Old, StringRef New) {
    for (; !(Text = Text.substr(Text.find(Old))).empty();
         Text = Text.substr(Old.size()))
      replace(Text.take_front(Old.size()), New.str());
  }

  void mendFunction(const FunctionText &Function) {
    // They only serve debug info, and llc refuses them without an option.
    if (const HeaderEntry *Calls = Function.find("callSites"))
      replace(Calls->Text.rtrim(), "callSites:       []");
    if (const HeaderEntry *Stack = Function.find("stack"))
      quoteStackNames(Stack->Text);
    // The number is enough, and a name cannot be quoted here.
    for (const auto &[Id, Name] : Function.OddStackNames)
      replaceAll(Function.Body, formatted("%stack.{}.{}", Id, Name),
                 formatted("%stack.{}", Id));

    unsigned NumConstants = 0;
    StatementScanner Scanner(Function);
    for (Statement Next; Scanner.next(Next);) {
      if (Next.Kind == Statement::Label)
        mendLabel(restOfLine(Next.Text));
      else if (Next.Opcode == "CFI_INSTRUCTION" &&
               Next.Kind == Statement::Annotation)
        mendCFI(restOfLine(Next.Opcode));
      else if (Next.Kind == Statement::Instruction)
        mendInstruction(Next);
      for (StringRef Item : Next.Items)
        if (unsigned Id = 0; !Item.split("%const.").second.getAsInteger(10, Id))
          NumConstants = std::max(NumConstants, Id + 1);
    }
    if (const HeaderEntry *Constants = Function.find("constants"))
      mendConstants(*Constants, NumConstants);
  }

  StringRef restOfLine(StringRef Start) const {
    return between(Start.begin(), lineAround(MIR, Start.begin()).rtrim().end());
  }

  /// The printer forgets that a comma ends a name in braces.
  void quoteStackNames(StringRef Stack) {
    for (; !Stack.empty(); takeLine(Stack)) {
      unsigned Id = 0;
      StringRef Name = takeObjectHead(Stack, Id);
      if (Name.contains(',') && Name == scalarValue(Name))
        replace(Name, quotedForYAML(Name));
    }
  }

  /// ARM's constant islands number their labels as if they were constants, so
  /// the code may name more of those than the pool has.
  void mendConstants(const HeaderEntry &Pool, unsigned NumNamed) {
    unsigned Count = 0;
    for (StringRef Rest = Pool.Text.split(" value: ").second; !Rest.empty();
         ++Count) {
      auto [Entry, Later] = Rest.split("\n    value: ");
      mendConstant(Entry);
      Rest = Later;
    }
    if (!Count && NumNamed)
      replace(Pool.Value, "");
    for (; Count < NumNamed; ++Count)
      replace(Pool.Text.rtrim().take_back(0),
              formatted("\n  - {{ id: {}, value: {} }}", Count,
                        standInFor(formatted("label {}", Count))));
  }

  /// \p Entry starts at its value.
  void mendConstant(StringRef Entry) {
    StringRef Written = takeLine(Entry).trim();
    bool IsTargetSpecific = Entry.contains("isTargetSpecific: true");
    replaceAll(Entry, "isTargetSpecific: true", "isTargetSpecific: false");
    // The parser of constants knows neither numbered values nor named types.
    static const Regex NeedsSlots("^%| [@%][0-9]");
    static const Regex LoneGlobal("^(ptr|ptr addrspace\\([0-9]+\\)) (@.*)");
    std::string Value = scalarValue(Written);
    SmallVector<StringRef, 3> Parts;
    bool IsGlobal = LoneGlobal.match(Value, &Parts);
    if (IsTargetSpecific ||
        (NeedsSlots.match(Value) && !StringRef(Value).contains(StandInStart)))
      replace(Written, standInFor(IsGlobal ? Parts[2] : StringRef(Value)));
    else if (IsGlobal)
      replace(Written, castToItself(Parts[1], Parts[2]));
  }

  /// Only as an attribute can a block's name be quoted.
  void mendLabel(StringRef Label) {
    static const Regex Attributes(
        " \\(([a-z-]+-(taken|pad|target|entry|size)|align|bbsections|bb_id)"
        "[ ,)].*");
    StringRef Rest = Label.drop_front(3).drop_while(isDigit);
    if (!Rest.starts_with(".") || !Rest.consume_back(":"))
      return;
    SmallVector<StringRef, 3> Found;
    StringRef List = Attributes.match(Rest, &Found) ? Found[0] : "";
    StringRef Name = Rest.drop_front().drop_back(List.size());
    if (all_of(Name, isIdentifierChar))
      return;
    std::string Quoted = "%ir-block." + quotedForIR(Name);
    replace(Rest.take_front(Rest.size() - List.size() + (List.empty() ? 0 : 2)),
            " (" + Quoted + (List.empty() ? ")" : ", "));
    replaceAll(List, "%ir-block." + Name.str(), Quoted);
  }

  void mendCFI(StringRef Line) {
    // The assembler makes its own label.
    if (StringRef Label = Line.substr(Line.find("<mcsymbol ")); !Label.empty())
      replace(Label.take_front(Label.find('>') + 1), "");
    // What it was is lost; this is DW_CFA_nop.
    replaceAll(Line, "<unserializable cfi directive>", "escape 0x00");
    // After an escape, the parser would take it for one more byte.
    if (Line.contains(" escape ") || Line.contains("<unserializable") ||
        Line.contains(Unnumbered))
      replace(Line.substr(Line.find(", debug-location")), "");
  }

  void mendInstruction(const Statement &Instr) {
    replaceAll(Instr.Flags, "nomerge ", "");
    // Without its place, an access may touch any memory.
    static const Regex Place(" (from|into|on) custom \"[^\"]*\"");
    SmallVector<StringRef, 2> Found;
    for (StringRef Rest = Instr.Memory; Place.match(Rest, &Found);
         Rest = between(Found[0].end(), Rest.end()))
      replace(Found[0], "");
    if (StringRef Where = Instr.DebugLocation; Where.contains(Unnumbered))
      replace(between(between(MIR.begin(), Where.begin()).rtrim(", ").end(),
                      Where.end()),
              "");
    for (StringRef Item : Instr.Items)
      quoteSymbol(Item);
    quoteSymbol(Instr.PreSymbol);
    quoteSymbol(Instr.PostSymbol);
    addImplicitOperands(Instr);
  }

  void quoteSymbol(StringRef Operand) {
    StringRef Name = Operand.split("<mcsymbol ").second.rsplit('>').first;
    if (!Name.starts_with("\"") && !all_of(Name, isIdentifierChar) &&
        !Operand.starts_with("&"))
      replace(Name, quotedForIR(Name));
  }

  /// MIParser wants all of the descriptor's, except on a call.
  void addImplicitOperands(const Statement &Instr) {
    const MCInstrDesc &Desc = Instrs.get(Opcodes.lookup(Instr.Opcode));
    if (Desc.isCall())
      return;
    std::vector<std::string> Missing;
    auto Demand = [&](MCPhysReg Reg, bool IsDef) {
      std::string Name = "$" + StringRef(Regs.getName(Reg)).lower();
      if (!findOperand(Instr, Name, IsDef).empty())
        return;
      // Only a value that ends here is dead; any other is still there.
      bool IsDead =
          findOperand(Instr, Name, /*IsDef=*/false).contains("killed ");
      Missing.push_back(formatted("implicit{} undef {}",
                                  !IsDef   ? ""
                                  : IsDead ? "-def dead"
                                           : "-def",
                                  Name));
    };
    for (MCPhysReg Reg : Desc.implicit_defs())
      Demand(Reg, /*IsDef=*/true);
    for (MCPhysReg Reg : Desc.implicit_uses())
      Demand(Reg, /*IsDef=*/false);
    if (Missing.empty())
      return;
    StringRef End = Instr.Text.take_back(0);
    bool IsFirst = Instr.Items.size() == Instr.NumDefs;
    // Such as a debug location, which had no comma before it.
    StringRef Trailer = restOfLine(End).ltrim();
    bool NeedsComma = IsFirst && !Trailer.empty() && isLower(Trailer[0]);
    replace(End, (IsFirst ? " " : ", ") + join(Missing, ", ") +
                     (NeedsComma ? "," : ""));
  }

  StringRef MIR;
  const MCInstrInfo &Instrs;
  const MCRegisterInfo &Regs;
  StringMap<unsigned> Opcodes;
  std::vector<Patch> Patches;
};

} // namespace

std::string mendCode(StringRef MIR, const TargetMachine &TM) {
  return Mender(MIR, TM).run();
}

std::string declareStandIns(StringRef File) {
  size_t EndOfIR = File.find("\n...\n") + 1;
  StringRef IR = File.take_front(EndOfIR), Code = File.drop_front(EndOfIR);
  std::set<std::string> Declarations;
  for (StringRef Rest = Code;
       !(Rest = Rest.substr(Rest.find(StandInStart))).empty();
       Rest = Rest.drop_front()) {
    StringRef Name = Rest.take_front(Rest.find('"', StandInStart.size()) + 1);
    if (std::string Head = "  " + join(split(Name, "''"), "'") + " = ";
        !IR.contains(Head))
      Declarations.insert(Head + "external global i8\n");
  }
  return IR.str() + join(Declarations, "") + Code.str();
}

} // namespace mirfix
