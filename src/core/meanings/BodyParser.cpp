#include "meanings/BodyParser.h"

#include "meanings/Folding.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace mirfix::values {
namespace {

/// These end a macro that uses itself, and bound the interpreter's recursion.
constexpr unsigned MaxNesting = 200, MaxTokens = 20000;

struct Builtin {
  StringLiteral Name;
  Op Does;
  unsigned Arity;
};

// clang-format off
constexpr Builtin Builtins[] = {
    {"compare", Op::Compare, 3}, {"load", Op::Load, 2}, {"store", Op::Store, 3},
    {"sext", Op::SExt, 2}, {"sar", Op::Sar, 2}, {"sdiv", Op::SDiv, 2},
    {"mulhu", Op::MulHU, 2}, {"mulhs", Op::MulHS, 2}, {"clz", Op::Clz, 1},
    {"ctz", Op::Ctz, 1}, {"popcount", Op::Popcount, 1},
    {"bitreverse", Op::BitReverse, 1}, {"bswap", Op::BSwap, 1},
    {"fadd", Op::FAdd, 3}, {"fsub", Op::FSub, 3}, {"fmul", Op::FMul, 3},
    {"fdiv", Op::FDiv, 3}, {"fma", Op::Fma, 4}, {"fsqrt", Op::FSqrt, 2},
    {"fcompare", Op::FCompare, 3}, {"fconvert", Op::FConvert, 3},
    {"stof", Op::SToF, 2}, {"utof", Op::UToF, 2}, {"ftos", Op::FToS, 3},
    {"ftou", Op::FToU, 3}, {"size", Op::Size, 1}, {"same", Op::Same, 2},
    {"names", Op::Names, 1}, {"count", Op::Count, 1},
    {"unknown", Op::Unknown, 2}, {"goto", Op::Goto, 1}, {"call", Op::Call, 1},
    {"return", Op::Return, 1}, {"undefined", Op::Undefined, 0},
    {"optional", Op::Optional, 0}, {"opaque", Op::Opaque, 0},
    {"trap", Op::Trap, 0}};

/// From the loosest to the tightest, as in C.
constexpr std::pair<StringLiteral, unsigned> Precedence[] = {
    {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4}, {"&", 5}, {"==", 6}, {"!=", 6},
    {"<", 7}, {"<=", 7}, {">", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9},
    {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
// clang-format on

unsigned precedenceOf(StringRef Sign) {
  for (auto [Each, Level] : Precedence)
    if (Each == Sign)
      return Level;
  return 0;
}

bool isNameChar(char C) { return isAlnum(C) || C == '_' || C == '$'; }

} // namespace

const Node *BodyParser::fail(std::string Message) {
  if (Complaint.empty())
    Complaint = std::move(Message);
  Token = Rest = {};
  return leaf(Op::Number);
}

void BodyParser::advance() {
  if (++NumTokens > MaxTokens)
    fail("this entry is too long once its macros are expanded");
  Rest = Rest.ltrim();
  Token = Rest.take_while(isNameChar);
  if (Token.empty())
    Token = Rest.take_front(precedenceOf(Rest.take_front(2)) ? 2 : 1);
  Rest = Rest.substr(Token.size());
}

bool BodyParser::accept(StringRef Wanted) {
  if (Token != Wanted)
    return false;
  advance();
  return true;
}

void BodyParser::expect(StringRef Wanted) {
  if (!accept(Wanted))
    fail(formatted("expected '{}', not '{}'", Wanted, Token));
}

StringRef BodyParser::name() {
  StringRef Name = Token;
  if (Name.empty() || !isNameChar(Name[0]))
    fail(formatted("expected a name or a number, not '{}'", Name));
  advance();
  return Name;
}

const Node *BodyParser::make(Op Does, std::array<const Node *, 4> Args) {
  return makeFolded(Nodes, Does, Args);
}

const Node *BodyParser::isZero(const Node *Value) {
  return make(Op::Equal, {Value, leaf(Op::Number)});
}

const Node *BodyParser::newLocal(Op Does) {
  return NumLocals == Meaning::MaxLocals ? fail("too many 'let's")
                                         : leaf(Does, NumLocals++);
}

const Node *BodyParser::parse(StringRef Text, Bindings Names) {
  auto Outer = std::tuple(Token, Rest, std::exchange(Scope, std::move(Names)));
  Rest = Text;
  advance();
  const Node *Result = statements();
  if (!Token.empty())
    fail(formatted("expected ';', not '{}'", Token));
  if (Complaint.empty())
    std::tie(Token, Rest, Scope) = std::move(Outer);
  return Result;
}

const Node *BodyParser::statements() {
  size_t Visible = Scope.size();
  const Node *Result = nullptr;
  while (!Token.empty() && Token != "}" && Token != ")") {
    const Node *Next = statement();
    Result = Result ? make(Op::Then, {Result, Next}) : Next;
    if (!accept(";"))
      break;
  }
  Scope.truncate(std::min(Visible, Scope.size()));
  return Result ? Result : leaf(Op::Number);
}

const Node *BodyParser::statement() {
  if (accept("let")) {
    StringRef Name = name();
    expect("=");
    const Node *Value = expression();
    Scope.emplace_back(Name, newLocal(Op::Local));
    return assignment(Scope.back().second, Value);
  }
  const Node *Left = expression();
  return accept("=") ? assignment(Left, expression()) : Left;
}

const Node *BodyParser::assignment(const Node *Target, const Node *Value) {
  const Node &Whole = Target->Does == Op::Field ? *Target->Args[0] : *Target;
  if (!isOperand(Whole.Does) && Target->Does != Op::Local)
    return fail("only an operand, a register or a 'let' can be assigned");
  if (Whole.Does == Op::Register)
    Into.WrittenRegisters.push_back(Whole.Number);
  if (Whole.Does == Op::Operand || Whole.Does == Op::Element)
    Into.WrittenOperands |=
        1ULL << (Whole.Does == Op::Operand ? Whole.Number : Into.NumOperands);
  Into.WritesOptional |= Whole.Does == Op::Optional;
  return make(Op::Assign, {Target, Value});
}

const Node *BodyParser::loop() {
  expect("(");
  StringRef Name = name();
  expect("in");
  const Node *List = primary();
  expect(")");
  if (!Into.HasList || List->Does != Op::Operand ||
      List->Number != Into.NumOperands)
    return fail("'for' needs a list of operands, such as 'list...'");
  const Node *Element = newLocal(Op::Element);
  Scope.emplace_back(Name, Element);
  Node Loop{Op::For, Element->Number, {statement()}};
  Scope.truncate(Scope.size() - !Scope.empty());
  return &Nodes.emplace_back(Loop);
}

const Node *BodyParser::expression() {
  const Node *Test = binary(1);
  if (!accept("?"))
    return Test;
  const Node *Either = expression();
  expect(":");
  return make(Op::Select, {Test, Either, expression()});
}

const Node *BodyParser::binary(unsigned Level) {
  const Node *Left = unary();
  for (StringRef Sign; precedenceOf(Sign = Token) >= Level;) {
    advance();
    Left = combine(Sign, Left, binary(precedenceOf(Sign) + 1));
  }
  return Left;
}

const Node *BodyParser::combine(StringRef Sign, const Node *A, const Node *B) {
  if (Sign == "&&")
    return make(Op::Select, {A, isZero(isZero(B)), leaf(Op::Number)});
  if (Sign == "||")
    return make(Op::Select, {A, leaf(Op::Number, 1), isZero(isZero(B))});
  if (Sign == ">" || Sign == "<=")
    std::swap(A, B);
  const Node *Result = make(StringSwitch<Op>(Sign)
                                .Case("|", Op::Or)
                                .Case("^", Op::Xor)
                                .Case("&", Op::And)
                                .Case("==", Op::Equal)
                                .Case("!=", Op::Equal)
                                .Case("<<", Op::Shl)
                                .Case(">>", Op::Shr)
                                .Case("+", Op::Add)
                                .Case("-", Op::Sub)
                                .Case("*", Op::Mul)
                                .Case("/", Op::Div)
                                .Case("%", Op::Rem)
                                .Default(Op::Below),
                            {A, B});
  return Sign == "!=" || Sign == "<=" || Sign == ">=" ? isZero(Result) : Result;
}

const Node *BodyParser::unary() {
  if (Depth == MaxNesting)
    return fail("this is nested too deeply, or a macro uses itself");
  ++Depth;
  const Node *Result = accept("-") ? make(Op::Sub, {leaf(Op::Number), unary()})
                       : accept("~") ? make(Op::Not, {unary()})
                       : accept("!") ? isZero(unary())
                                     : primary();
  while (accept("[")) {
    const Node *Offset = expression();
    expect(",");
    Result = make(Op::Field, {Result, Offset, expression()});
    expect("]");
  }
  --Depth;
  return Result;
}

const Node *BodyParser::primary() {
  if (StringRef Close = Token == "(" ? ")" : "}"; accept("(") || accept("{")) {
    const Node *Inner = statements();
    expect(Close);
    return Inner;
  }
  if (accept("for"))
    return loop();
  if (accept("if")) {
    expect("(");
    const Node *Test = expression();
    expect(")");
    const Node *Then = statement();
    return make(Op::If,
                {Test, Then, accept("else") ? statement() : leaf(Op::Number)});
  }
  StringRef Name = name();
  if (uint64_t Number = 0; !Name.getAsInteger(0, Number))
    return leaf(Op::Number, Number);
  if (Name.consume_front("$")) {
    unsigned Reg = Registers.lookup(Name);
    if (!Reg)
      return fail(formatted("the target has no register '${}'", Name));
    NamedRegisters.push_back(Reg);
    return leaf(Op::Register, Reg);
  }
  for (auto [Known, Value] : reverse(Scope))
    if (Known == Name && Token != "(")
      return Value;
  return call(Name);
}

const Node *BodyParser::call(StringRef Name) {
  SmallVector<const Node *, 4> Args;
  if (accept("(") && !accept(")")) {
    do
      Args.push_back(statement());
    while (accept(","));
    expect(")");
  }
  auto Defined = Macros.find(Name);
  const Builtin *Own =
      find_if(Builtins, [&](const Builtin &Each) { return Each.Name == Name; });
  bool IsMacro = Defined != Macros.end();
  if (!IsMacro && Own == std::end(Builtins))
    return fail(formatted("'{}' is not defined", Name));
  size_t Arity = IsMacro ? Defined->second.Parameters.size() : Own->Arity;
  if (Args.size() != Arity || !Complaint.empty())
    return fail(formatted("'{}' takes {}", Name, counted(Arity, "argument")));
  if (IsMacro) {
    Bindings Names;
    for (auto [Parameter, Arg] : zip(Defined->second.Parameters, Args))
      Names.emplace_back(Parameter, Arg);
    return parse(Defined->second.Body, std::move(Names));
  }
  if (is_contained({Op::Size, Op::Same, Op::Names}, Own->Does) &&
      !all_of(Args, [](const Node *Arg) { return isOperand(Arg->Does); }))
    return leaf(Op::Number);
  Into.Calls |= Own->Does == Op::Call;
  Into.Returns |= Own->Does == Op::Return;
  Args.resize(4);
  return make(Own->Does, {Args[0], Args[1], Args[2], Args[3]});
}

} // namespace mirfix::values
