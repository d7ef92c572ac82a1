#include "text/Statements.h"

#include "text/Lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <array>

namespace mirfix {
namespace {

using CharSet = std::array<bool, 256>;

constexpr CharSet charSet(std::string_view Members) {
  CharSet Set{};
  for (unsigned char C : Members)
    Set[C] = true;
  return Set;
}

constexpr CharSet NameChars =
    charSet("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
constexpr CharSet Punctuation = charSet("\n\",;:=/(){}<>[]");

bool isIn(const CharSet &Set, char C) { return Set[uint8_t(C)]; }

bool isInstructionFlag(StringRef Word) {
  if (Word.size() < 3 || !llvm::isLower(Word[0]) || !llvm::isLower(Word[1]))
    return false;
  return llvm::is_contained(
      std::initializer_list<StringRef>{
          "frame-setup",   "frame-destroy", "nnan",  "ninf",       "nsz",
          "arcp",          "contract",      "afn",   "reassoc",    "nuw",
          "nsw",           "nusw",          "exact", "nofpexcept", "nomerge",
          "unpredictable", "noconvergent",  "nneg",  "disjoint",   "samesign",
          "inbounds"},
      Word);
}

/// What follows the operands, and looks like one.
bool isTrailer(StringRef Item) {
  if (Item.size() < 6 || !llvm::isLower(Item[0]))
    return false;
  static constexpr llvm::StringLiteral Words[] = {"debug-location",
                                                  "debug-instr-number",
                                                  "pre-instr-symbol",
                                                  "post-instr-symbol",
                                                  "heap-alloc-marker",
                                                  "pcsections",
                                                  "mmra ",
                                                  "cfi-type",
                                                  "deactivation-symbol"};
  return llvm::any_of(Words, [&](StringRef Word) {
    return Item[0] == Word[0] && Item.starts_with(Word);
  });
}

bool isAnnotation(StringRef Opcode) {
  return Opcode == "CFI_INSTRUCTION" ||
         (Opcode.consume_front("DBG_") &&
          (Opcode == "VALUE" || Opcode == "VALUE_LIST" ||
           Opcode == "INSTR_REF" || Opcode == "PHI" || Opcode == "LABEL"));
}

bool startsWithRegister(StringRef Text) {
  return Text[0] == '$' || Text[0] == '%' || Text[0] == '_' ||
         takeOperandFlag(Text) != OperandFlag::NoFlag;
}

} // namespace

StringRef skipTrivia(StringRef Text) {
  for (Text = skipBlanks(Text); Text.starts_with("/*");) {
    size_t Close = Text.find("*/", 2);
    if (Close == StringRef::npos)
      break;
    Text = skipBlanks(Text.drop_front(Close + 2));
  }
  return Text;
}

StringRef takeName(StringRef &Text) {
  const char *At = Text.begin();
  while (At != Text.end() && isIn(NameChars, *At))
    ++At;
  StringRef Name = between(Text.begin(), At);
  Text = between(At, Text.end());
  return Name;
}

OperandFlag operandFlag(StringRef Word) {
  return llvm::StringSwitch<OperandFlag>(Word)
      .Case("renamable", OperandFlag::Renamable)
      .Case("killed", OperandFlag::Killed)
      .Case("implicit", OperandFlag::Implicit)
      .Case("implicit-def", OperandFlag::ImplicitDef)
      .Case("dead", OperandFlag::Dead)
      .Case("def", OperandFlag::Def)
      .Case("internal", OperandFlag::Internal)
      .Case("undef", OperandFlag::Undef)
      .Case("early-clobber", OperandFlag::EarlyClobber)
      .Case("debug-use", OperandFlag::DebugUse)
      .Default(OperandFlag::NoFlag);
}

OperandFlag takeOperandFlag(StringRef &Operand) {
  StringRef Rest = Operand;
  OperandFlag Flag = operandFlag(takeName(Rest));
  if (Flag != OperandFlag::NoFlag)
    Operand = skipTrivia(Rest);
  return Flag;
}

StringRef StatementScanner::rest() const { return between(At, End); }

void StatementScanner::skipSpace() { At = skipTrivia(rest()).begin(); }

void StatementScanner::skipLine() {
  At = rest().substr(rest().find('\n')).begin();
}

void StatementScanner::skipMargin() {
  At += rest().take_front(Margin).split('\n').first.size();
}

bool StatementScanner::atStatementEnd() const {
  return At == End || *At == '\n' || *At == ';' || *At == '{' || *At == '}' ||
         rest().starts_with("::");
}

bool StatementScanner::fail(StringRef Where, const char *Message) {
  Problem = {Where, Message};
  return false;
}

bool StatementScanner::skipToStatement() {
  for (skipSpace(); At != End; skipSpace()) {
    if (*At == '\n') {
      ++At;
      if (Margin)
        skipMargin();
    } else if (*At == ';' || *At == '#') {
      skipLine();
    } else if (IsLog && llvm::isDigit(*At)) {
      StringRef Rest = rest(); // A slot index, such as "16B".
      takeName(Rest);
      At = Rest.begin();
    } else {
      return true;
    }
  }
  return false;
}

/// Skips what follows the operands, up to a '{' that opens a bundle.
void StatementScanner::skipTail(Statement &Result) {
  if (At == End || *At == '\n')
    return;
  StringRef Line = rest().substr(0, rest().find('\n'));
  At = Line.end();
  if (Line.starts_with("::"))
    Result.Memory = Line;
  if (!Line.contains('{'))
    return;
  // A log prints it after the comment that gives the source line.
  if (IsLog) {
    Result.OpensBundle = Line.rtrim().ends_with(" {") || Line.trim() == "{";
    return;
  }
  bool InString = false;
  int Depth = 0;
  for (StringRef Rest = skipTrivia(Line); !Rest.empty();
       Rest = InString ? Rest.drop_front() : skipTrivia(Rest.drop_front())) {
    InString ^= Rest[0] == '"';
    if (InString)
      continue;
    if (Rest[0] == ';')
      return;
    Depth += (Rest[0] == '(') - (Rest[0] == ')');
    if (Depth == 0 && Rest[0] == '{' && Rest.begin()[-1] != '!') {
      Result.OpensBundle = true;
      At = Rest.begin() + 1;
      return;
    }
  }
}

/// Reads up to a separator that is outside brackets, strings and comments.
bool StatementScanner::takeItem(StringRef &Item) {
  const char *Begin = At;
  const char *CommentBegin = nullptr;
  const char *CommentEnd = nullptr;
  unsigned Depth = 0;
  for (;; ++At) {
    while (At != End && !isIn(Punctuation, *At))
      ++At;
    if (At == End || *At == '\n' ||
        (Depth == 0 && (*At == ',' || *At == '=' || atStatementEnd())))
      break;
    if (*At == '"') {
      size_t Close = rest().find_first_of("\"\n", 1);
      if (Close == StringRef::npos || At[Close] != '"')
        return fail(rest().take_front(1), "this string is never closed");
      At += Close;
    } else if (rest().starts_with("/*")) {
      CommentBegin = At;
      skipSpace();
      if (At == CommentBegin)
        return fail(rest().take_front(2), "this comment is never closed");
      CommentEnd = At--;
    } else if (*At == '(' || *At == '<' || *At == '[') {
      ++Depth;
    } else if (Depth && (*At == ')' || *At == '>' || *At == ']')) {
      --Depth;
    }
  }
  Item = between(Begin, CommentEnd == At ? CommentBegin : At);
  while (!Item.empty() && isBlank(Item.back()))
    Item = Item.drop_back();
  if (Depth)
    return fail(Item, "a bracket is never closed");
  return !Item.empty() || fail(Item, "expected an operand");
}

bool StatementScanner::takeItems(Statement &Result) {
  if (skipSpace(); atStatementEnd())
    return true;
  for (StringRef Item; takeItem(Item); ++At, skipSpace()) {
    if (!isTrailer(Item)) {
      Result.Items.push_back(Item);
      Result.Text = between(Result.Text.begin(), Item.end());
    } else if (Item.starts_with("debug-location")) {
      Result.DebugLocation = Item;
    }
    if (At == End || *At != ',')
      return true;
  }
  return false;
}

bool StatementScanner::scanLabel(Statement &Result) {
  Result.Is = Statement::Label;
  StringRef Rest = rest().substr(3, rest().find('\n') - 3);
  if (Rest.consumeInteger(10, Result.BlockId))
    return fail(rest().take_front(3), "expected a number after 'bb.'");
  // A log writes the IR block's name bare, and a dump quotes it in brackets.
  bool InString = false;
  Rest = Rest.drop_until([&](char C) {
    InString ^= C == '"';
    return !InString && C == ':';
  });
  if (Rest.empty())
    return fail(between(At, Rest.end()), "expected ':' after the label");
  Result.Text = between(At, Rest.begin() + 1);
  StringRef Attributes = Result.Text.split('(').second.rsplit(')').first;
  for (StringRef Attribute : llvm::split(Attributes, ','))
    Result.Items.push_back(Attribute.trim());
  At = Result.Text.end();
  return true;
}

bool StatementScanner::scanInstruction(Statement &Result) {
  if (startsWithRegister(rest())) {
    if (!takeItems(Result))
      return false;
    if (At == End || *At != '=')
      return fail(Result.Text, "expected '=' after the registers defined");
    ++At;
    Result.NumDefs = Result.Items.size();
  }

  StringRef Rest = skipTrivia(rest());
  const char *FlagsBegin = Rest.begin();
  while (isInstructionFlag(Result.Opcode = takeName(Rest)))
    Rest = skipTrivia(Rest);
  if (Result.Opcode.empty())
    return fail(Rest.take_front(1), "expected an instruction");
  Result.Flags = between(FlagsBegin, Result.Opcode.begin());
  Result.Text = between(Result.Text.begin(), Result.Opcode.end());
  At = Rest.begin();

  Result.Is = isAnnotation(Result.Opcode) ? Statement::Annotation
                                          : Statement::Instruction;
  if (Result.Is == Statement::Instruction && !takeItems(Result))
    return false;
  if (Result.Is == Statement::Instruction && At != End &&
      (*At == '=' || *At == '}'))
    return fail(rest().take_front(1), "expected ',' or the end of the line");
  skipTail(Result);
  return true;
}

bool StatementScanner::scanStatement(Statement &Result) {
  StringRef Rest = rest();
  if (Rest.starts_with("bb."))
    return scanLabel(Result);
  if (Rest.consume_front("}"))
    Result.Is = Statement::BundleEnd;
  else if (Rest.consume_front("successors:"))
    Result.Is = Statement::Successors;
  else if (Rest.consume_front("liveins:"))
    Result.Is = Statement::LiveIns;
  else
    return scanInstruction(Result);
  Result.Text = between(At, Rest.begin());
  At = Rest.begin();
  return Result.Is == Statement::BundleEnd || takeItems(Result);
}

bool StatementScanner::next(Statement &Result) {
  if (!skipToStatement())
    return false;
  Result.Text = rest().take_front(0);
  Result.Items.clear();
  Result.NumDefs = 0;
  Result.DebugLocation = Result.Memory = {};
  Result.OpensBundle = false;
  if (!scanStatement(Result)) {
    Result.Is = Statement::Invalid;
    Result.Problem = std::move(Problem);
    skipTail(Result);
  }
  return true;
}

} // namespace mirfix
