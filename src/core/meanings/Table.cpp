#include "meanings/Table.h"

#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace mirfix::values {
namespace {

constexpr std::pair<const char *, std::string_view> BuiltIn[] = {
#include "Tables.inc"
};

constexpr const char *Prelude = R"(
def eq(a, b, n) = compare(a, b, n) & 1
def ltu(a, b, n) = compare(a, b, n) >> 1 & 1
def lt(a, b, n) = compare(a, b, n) >> 2
)";

/// Repeats and braces multiply, so a few lines could ask for all memory.
constexpr size_t MaxExpansions = 1 << 20;
constexpr unsigned NumPredicateCodes = 16;

struct TableLine {
  unsigned Number;
  size_t Indent;
  std::string Text;
};

/// Without comments, and joined while a bracket is open.
std::vector<TableLine> splitLines(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  std::vector<TableLine> Lines;
  unsigned Number = 0;
  int Open = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    Line = Line.split('#').first.rtrim();
    if (Open > 0)
      Lines.back().Text += " " + Line.str();
    else if (!Line.empty())
      Lines.push_back(
          {Number, Line.size() - Line.ltrim().size(), Line.ltrim().str()});
    for (char C : Line)
      Open += (C == '(' || C == '{' || C == '[') -
              (Open && (C == ')' || C == '}' || C == ']'));
  }
  return Lines;
}

SmallVector<StringRef> wordsOf(StringRef Text, StringRef Between = " \t") {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, Between);
  return Words;
}

void replaceAll(std::string &Text, StringRef Old, StringRef New) {
  for (size_t At = 0; (At = Text.find(Old, At)) != std::string::npos;
       At += New.size())
    Text.replace(At, Old.size(), New);
}

bool isFor(StringRef Text, const Triple &Target) {
  return any_of(targetsOf(Text), [&](StringRef Name) {
    Triple Named(Name);
    return Named.getArch() ? Named.getArch() == Target.getArch()
                           : Named.getArchName() == Target.getArchName();
  });
}

std::optional<uint64_t> valueOf(const Node *Tree, uint64_t Argument) {
  if (!Tree || Tree->Does == Op::Number || Tree->Does == Op::Operand)
    return !Tree ? 0 : Tree->Does == Op::Number ? Tree->Number : Argument;
  std::array<Bits, 4> Args;
  for (auto [Arg, Each] : zip(Args, Tree->Args)) {
    std::optional<uint64_t> Known = valueOf(Each, Argument);
    if (!Known)
      return std::nullopt;
    Arg.Value = *Known;
  }
  if (Tree->Does == Op::Field)
    return apply(Op::Shr, Args[0], Args[1], {}, {}).Value &
           lowBits(Args[2].Value);
  if (!isPure(Tree->Does))
    return std::nullopt;
  return apply(Tree->Does, Args[0], Args[1], Args[2], Args[3]).Value;
}

} // namespace

SmallVector<StringRef> targetsOf(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  for (StringRef Line : split(Text, '\n'))
    if (Line = Line.split('#').first.trim(); !Line.empty())
      return wordsOf(Line.consume_front("target ") ? Line : "");
  return {};
}

class TableReader {
public:
  TableReader(Table &Into, const MCInstrInfo &Opcodes,
              const MCRegisterInfo &Registers)
      : Into(Into), Registers(Registers) {
    Into.ByOpcode.resize(Opcodes.getNumOpcodes());
    for (unsigned Opcode = 0; Opcode != Opcodes.getNumOpcodes(); ++Opcode)
      OpcodeByName[Opcodes.getName(Opcode)] = Opcode;
    for (unsigned Reg = 1; Reg != Registers.getNumRegs(); ++Reg)
      RegisterByName[StringRef(Registers.getName(Reg)).lower()] = Reg;
    readLines(splitLines(Prelude));
    Into.Spill.Id = ~0U;
    Into.Reload.Id = ~1U;
    parseEntry(Into.Spill, "value slot bytes", "store(slot, bytes, value)");
    parseEntry(Into.Reload, "value slot bytes", "value = load(slot, bytes)");
  }

  /// A built-in table serves several releases, and each lacks some opcodes.
  Error read(StringRef Name, StringRef Text, bool IsBuiltIn) {
    Into.IsForTarget = true;
    NeedsOpcodes = !IsBuiltIn;
    readLines(splitLines(Text));
    return Complaint.empty() ? Error::success()
                             : failure("{}:{}: {}", Name, Current, Complaint);
  }

private:
  void fail(std::string Message) {
    if (Complaint.empty())
      Complaint = std::move(Message);
  }

  bool mayExpand() {
    if (++Expansions > MaxExpansions)
      fail("the table is too large once it is expanded");
    return Complaint.empty();
  }

  /// Returns whether some entry names an opcode that exists.
  bool readLines(ArrayRef<TableLine> Lines, bool IsRepeated = false) {
    bool AnyExists = false;
    while (!Lines.empty() && mayExpand()) {
      const TableLine &Line = Lines.front();
      Lines = Lines.drop_front();
      Current = Line.Number;
      bool Exists = false;
      if (StringRef Head = Line.Text; Head.consume_front("each ")) {
        ArrayRef<TableLine> Inner = Lines.take_while(
            [&](const TableLine &Next) { return Next.Indent > Line.Indent; });
        Lines = Lines.drop_front(Inner.size());
        Exists = repeat(Head, Inner);
      } else {
        Exists = readLine(Line.Text);
      }
      if (!Exists && !IsRepeated && NeedsOpcodes)
        fail("the target has no such opcode");
      AnyExists |= Exists;
    }
    return AnyExists;
  }

  bool repeat(StringRef Head, ArrayRef<TableLine> Inner) {
    auto [Names, Rows] = Head.split(':');
    bool AnyExists = false;
    for (StringRef Row : wordsOf(Rows.trim(" \t"), ",")) {
      if (wordsOf(Row).size() != wordsOf(Names).size())
        fail(formatted("'{}' does not have a word for each of '{}'", Row.trim(),
                       Names));
      std::vector<TableLine> Copy = Inner;
      for (auto [Name, Word] : zip(wordsOf(Names), wordsOf(Row)))
        for (TableLine &Each : Copy)
          replaceAll(Each.Text, ("<" + Name + ">").str(),
                     Word == "-" ? "" : Word);
      AnyExists |= readLines(Copy, /*IsRepeated=*/true);
    }
    return AnyExists;
  }

  const MCRegisterClass *classNamed(StringRef Name) const {
    for (const MCRegisterClass &Each : Registers.regclasses())
      if (Registers.getRegClassName(&Each) == Name)
        return &Each;
    return nullptr;
  }

  void readClearing(const MCRegisterClass *Narrow,
                    const MCRegisterClass *Wide) {
    if (!Narrow || !Wide)
      return fail("expected two register classes");
    for (MCPhysReg Reg : *Narrow)
      for (MCPhysReg Super : Registers.superregs(Reg))
        if (Wide->contains(Super))
          Into.ClearedWith[Reg] = Super;
  }

  bool readLine(StringRef Line) {
    if (Line.consume_front("def ")) {
      readMacro(Line);
    } else if (Line.consume_front("flag ")) {
      Meaning Flag;
      auto [Name, Rest] = Line.split('(');
      parseEntry(Flag, Rest.split(')').first, Rest.split('=').second);
      Into.Flags[Name.trim()] = Flag.Body;
    } else if (Line.consume_front("frame ")) {
      if (Line.trim().getAsInteger(10, Into.FrameBase.emplace()))
        fail("expected a number of bytes");
    } else if (Line.consume_front("bits ")) {
      auto [Class, Count] = getToken(Line);
      if (Count.trim().getAsInteger(10, Into.BitsOfClass[Class]) ||
          !classNamed(Class))
        fail("expected a register class and a number of bits");
    } else if (Line.consume_front("clears ")) {
      readClearing(classNamed(getToken(Line).first),
                   classNamed(getToken(Line).second.trim()));
    } else if (!Line.starts_with("target ")) {
      return readEntry(Line);
    }
    return true;
  }

  void readMacro(StringRef Line) {
    auto [Head, Body] = Line.split('=');
    SmallVector<StringRef> Words = wordsOf(Head, " \t(),");
    if (Words.empty() || Body.trim().empty())
      return fail("expected 'def NAME(PARAMETERS) = BODY'");
    Macros[Words[0]] = {{Words.begin() + 1, Words.end()}, Body.str()};
    if (Words[0] != "holds")
      return;
    Into.Holds.clear();
    for (unsigned Code = 0; Code != NumPredicateCodes; ++Code) {
      Meaning Test;
      BodyParser Parser(Macros, RegisterByName, Into.Nodes, Test);
      Into.Holds.push_back(Parser.parse(formatted("holds(p, {})", Code),
                                        {{"p", Parser.leaf(Op::Tested)}}));
      fail(Parser.Complaint);
      append_range(Into.NamedRegisters, Parser.NamedRegisters);
    }
  }

  bool readEntry(StringRef Line) {
    auto [Patterns, Rest] = Line.split('(');
    if (!Rest.contains(')'))
      fail("expected 'OPCODES (OPERANDS) BODY'");
    Meaning &New = Into.Entries.emplace_back();
    New.Id = Into.Entries.size();
    bool Exists = false;
    for (StringRef Pattern : wordsOf(Patterns))
      Exists |= assign(Pattern.str(), New);
    if (Exists || NeedsOpcodes)
      parseEntry(New, Rest.split(')').first, Rest.split(')').second);
    return Exists;
  }

  /// The innermost braces are expanded first.
  bool assign(const std::string &Pattern, const Meaning &Entry) {
    size_t Close = Pattern.find('}'), Open = Pattern.rfind('{', Close);
    if (Close == std::string::npos || Open == std::string::npos) {
      auto Opcode = OpcodeByName.find(Pattern);
      if (Opcode != OpcodeByName.end())
        Into.ByOpcode[Opcode->second] = &Entry;
      return Opcode != OpcodeByName.end();
    }
    bool Exists = false;
    for (StringRef Choice :
         split(StringRef(Pattern).slice(Open + 1, Close), ','))
      Exists |= mayExpand() && assign(Pattern.substr(0, Open) + Choice.str() +
                                          Pattern.substr(Close + 1),
                                      Entry);
    return Exists;
  }

  void parseEntry(Meaning &New, StringRef Operands, StringRef Body) {
    BodyParser Parser(Macros, RegisterByName, Into.Nodes, New);
    Bindings Names;
    for (StringRef Name : wordsOf(Operands)) {
      if (New.HasList || New.NumOperands == Meaning::MaxOperands)
        return fail("there are too many operands, or some after the list");
      New.HasList = Name.consume_back("...");
      Names.emplace_back(Name, Parser.leaf(Op::Operand, New.NumOperands));
      New.NumOperands += !New.HasList;
    }
    New.Body = Parser.parse(Body, std::move(Names));
    fail(Parser.Complaint);
    append_range(Into.NamedRegisters, Parser.NamedRegisters);
  }

  Table &Into;
  const MCRegisterInfo &Registers;
  StringMap<unsigned> OpcodeByName, RegisterByName;
  StringMap<Macro> Macros;
  bool NeedsOpcodes = false;
  size_t Expansions = 0;
  unsigned Current = 0;
  std::string Complaint;
};

Expected<std::unique_ptr<Table>> Table::read(const Triple &Target,
                                             const MCInstrInfo &Opcodes,
                                             const MCRegisterInfo &Registers,
                                             ArrayRef<MeaningsFile> Extra) {
  auto Result = std::make_unique<Table>();
  TableReader Reader(*Result, Opcodes, Registers);
  for (auto [Name, Text] : BuiltIn)
    if (isFor(Text, Target))
      if (Error Failure = Reader.read(Name, Text, /*IsBuiltIn=*/true))
        return Failure;
  for (const auto &[Name, Text] : Extra)
    if (isFor(Text, Target))
      if (Error Failure = Reader.read(Name, Text, /*IsBuiltIn=*/false))
        return Failure;
  return Result;
}

std::optional<uint64_t> Table::applyFlag(StringRef Name,
                                         uint64_t Address) const {
  const Node *Body = Flags.lookup(Name);
  return Body ? valueOf(Body, Address) : std::nullopt;
}

} // namespace mirfix::values
