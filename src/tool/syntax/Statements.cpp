#include "syntax/Statements.h"

#include "llvm/ADT/StringSwitch.h"

namespace mirfix {
namespace {

using CharSet = std::array<bool, 256>;

constexpr CharSet charSet(std::string_view Members) {
  CharSet Set{};
  for (unsigned char C : Members)
    Set[C] = true;
  return Set;
}

constexpr CharSet NameChars = charSet(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-$");
constexpr CharSet Punctuation = charSet("\n\",;:=/(){}<>[]");
constexpr CharSet TrailerStarts = charSet("cdhmp");

bool isIn(const CharSet &Set, char C) { return Set[uint8_t(C)]; }

/// The flag's bit in a MachineInstr, or zero.
uint32_t instructionFlag(StringRef Word) {
  if (Word.size() < 3 || !llvm::isLower(Word[0]) || !llvm::isLower(Word[1]))
    return 0;
  // In the order of their bits. The two for bundles are not written.
  static constexpr llvm::StringLiteral Flags[] = {
      "frame-setup",   "frame-destroy", "",           "",
      "nnan",          "ninf",          "nsz",        "arcp",
      "contract",      "afn",           "reassoc",    "nuw",
      "nsw",           "exact",         "nofpexcept", "nomerge",
      "unpredictable", "noconvergent",  "nneg",       "disjoint",
      "nusw",          "samesign",      "inbounds"};
  const auto *Found = llvm::find(Flags, Word);
  return Found == std::end(Flags) ? 0 : 1U << (Found - Flags);
}

/// What follows the operands, and looks like one.
bool isTrailer(StringRef Item) {
  if (Item.size() < 6 || !isIn(TrailerStarts, Item[0]))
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
  if (Text[0] == '$' || Text[0] == '%')
    return true;
  StringRef Word = takeName(Text);
  return Word == "_" || operandFlag(Word) != OperandFlag::NoFlag;
}

/// Removes a keyword and its colon.
inline bool takeListHead(StringRef &Text, StringRef Keyword) {
  StringRef Rest = Text;
  if (!Rest.consume_front(Keyword))
    return false;
  Rest = skipTrivia(Rest);
  if (!Rest.consume_front(":"))
    return false;
  Text = Rest;
  return true;
}

/// The place of a label's colon if MIR's lexer can read the label, or npos.
size_t findLexedLabelEnd(StringRef Line, const FunctionText &Function) {
  StringRef Rest = skipTrivia(Line.drop_while(isIdentifierChar));
  if (Rest.starts_with("(")) {
    while (!Rest.empty() && !Rest.consume_front(")"))
      Rest = Rest.substr(std::max<size_t>(opaqueLength(Rest, Function), 1));
    Rest = skipTrivia(Rest);
  }
  return Rest.starts_with(":") ? Rest.begin() - Line.begin() : StringRef::npos;
}

/// \p Line follows the block's number. In "bb.0.a:b:" the name is "a:b", but a
/// person may go on with a list or an instruction after the first colon.
size_t findLabelColon(StringRef Line, const FunctionText &Function) {
  size_t Lexed = findLexedLabelEnd(Line, Function);
  size_t Bare = Line.starts_with(".") ? findLabelEnd(Line) : StringRef::npos;
  if (Lexed == StringRef::npos || Bare == StringRef::npos)
    return std::min(Lexed, Bare);
  StringRef After = Line.slice(Lexed + 1, Bare + 1), Next = skipTrivia(After);
  bool GoesOn = After.empty() || takeListHead(Next, "liveins") ||
                takeListHead(Next, "successors") ||
                (isBlank(After[0]) && After.contains(';'));
  return GoesOn ? Lexed : Bare;
}

/// What stands in the brackets at the end of a label.
StringRef attributesOf(StringRef Label) {
  if (!Label.contains('('))
    return {};
  bool InString = false;
  for (size_t At = Label.size(); At--;) {
    InString ^= Label[At] == '"';
    if (!InString && Label[At] == '(')
      return Label.substr(At + 1).rsplit(')').first;
  }
  return {};
}

} // namespace

StringRef skipComments(StringRef Text) {
  while (Text.starts_with("/*")) {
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

inline bool StatementScanner::atStatementEnd() const {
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
    } else if (*At == ';' || *At == '#') {
      At = rest().substr(rest().find('\n')).begin();
    } else if (Function.IsLog && llvm::isDigit(*At)) {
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
  if (Function.IsLog) {
    Result.OpensBundle = Line.rtrim().ends_with(" {") || Line.trim() == "{";
    return;
  }
  int Depth = 0;
  for (StringRef Rest = Line; !Rest.empty();
       Rest = Rest.substr(std::max<size_t>(opaqueLength(Rest, Function), 1))) {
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
  // Only at its start can an item name a stack object.
  if (rest().starts_with("%s"))
    At += opaqueLength(rest(), Function);
  for (;; ++At) {
    while (At != End && !isIn(Punctuation, *At))
      ++At;
    if (At == End || *At == '\n' ||
        (Depth == 0 && (*At == ',' || *At == '=' || atStatementEnd())))
      break;
    if (*At == '"') {
      size_t Length = opaqueLength(rest(), Function);
      if (!Length)
        return fail(rest().take_front(1), "this string is never closed");
      At += Length - 1;
    } else if (rest().starts_with("/*")) {
      CommentBegin = At;
      skipSpace();
      if (At == CommentBegin)
        return fail(rest().take_front(2), "this comment is never closed");
      CommentEnd = At--;
    } else if (size_t Length =
                   *At == '<' ? opaqueLength(rest(), Function) : 0) {
      At += Length - 1;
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

bool StatementScanner::takeItems(Statement &Result, bool MayEndInComma) {
  if (skipSpace(); atStatementEnd())
    return true;
  for (StringRef Item; takeItem(Item);) {
    if (!isTrailer(Item)) {
      Result.Items.push_back(Item);
      Result.Text = between(Result.Text.begin(), Item.end());
    } else if (Item.starts_with("debug-location")) {
      Result.DebugLocation = Item;
    } else if (Item.contains("-instr-symbol")) {
      (Item.starts_with("pre") ? Result.PreSymbol : Result.PostSymbol) = Item;
    }
    if (At == End || *At != ',')
      return true;
    ++At;
    if (skipSpace(); MayEndInComma && (atStatementEnd() || *At == '='))
      return true;
  }
  return false;
}

bool StatementScanner::scanLabel(Statement &Result) {
  Result.Kind = Statement::Label;
  StringRef Rest = rest().substr(3, rest().find('\n') - 3);
  if (Rest.consumeInteger(10, Result.BlockId))
    return fail(rest().take_front(3), "expected a number after 'bb.'");
  size_t Colon = findLabelColon(Rest, Function);
  if (Colon == StringRef::npos)
    return fail(between(At, Rest.rtrim().end()),
                "expected ':' after the label");
  Result.Text = between(At, Rest.begin() + Colon + 1);
  for (StringRef Attribute : llvm::split(attributesOf(Result.Text), ','))
    Result.Items.push_back(skipTrivia(Attribute).rtrim());
  At = Result.Text.end();
  return true;
}

bool StatementScanner::scanInstruction(Statement &Result) {
  if (startsWithRegister(rest())) {
    if (!takeItems(Result, /*MayEndInComma=*/true))
      return false;
    if (At == End || *At != '=')
      return fail(Result.Text, "expected '=' after the registers defined");
    ++At;
    Result.NumDefs = Result.Items.size();
  }

  StringRef Rest = skipTrivia(rest());
  const char *FlagsBegin = Rest.begin();
  while (uint32_t Flag = instructionFlag(Result.Opcode = takeName(Rest))) {
    Result.FlagBits |= Flag;
    Rest = skipTrivia(Rest);
  }
  if (Result.Opcode.empty())
    return fail(Rest.take_front(1), "expected an instruction");
  Result.Flags = between(FlagsBegin, Result.Opcode.begin());
  Result.Text = between(Result.Text.begin(), Result.Opcode.end());
  At = Rest.begin();

  Result.Kind = isAnnotation(Result.Opcode) ? Statement::Annotation
                                            : Statement::Instruction;
  if (Result.Kind == Statement::Instruction &&
      !takeItems(Result, /*MayEndInComma=*/true))
    return false;
  if (Result.Kind == Statement::Instruction && At != End &&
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
    Result.Kind = Statement::BundleEnd;
  else if (takeListHead(Rest, "successors"))
    Result.Kind = Statement::Successors;
  else if (takeListHead(Rest, "liveins"))
    Result.Kind = Statement::LiveIns;
  else
    return scanInstruction(Result);
  Result.Text = between(At, Rest.begin());
  At = Rest.begin();
  return Result.Kind == Statement::BundleEnd ||
         takeItems(Result, /*MayEndInComma=*/false);
}

bool StatementScanner::next(Statement &Result) {
  if (!skipToStatement())
    return false;
  Result.Text = rest().take_front(0);
  Result.Items.clear();
  Result.NumDefs = Result.FlagBits = 0;
  Result.DebugLocation = Result.PreSymbol = Result.PostSymbol = {};
  Result.Memory = {};
  Result.OpensBundle = false;
  if (!scanStatement(Result)) {
    Result.Kind = Statement::Invalid;
    Result.Problem = std::move(Problem);
    skipTail(Result);
  }
  return true;
}

} // namespace mirfix
