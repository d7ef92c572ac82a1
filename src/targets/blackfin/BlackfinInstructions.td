// Blackfin's instructions: what each reads and writes. The strings give the
// assembly syntax for the reader; there are no encodings and no patterns.
//
// An instruction that updates a register in place has a tied operand, so the
// read of the old value is written down.

def brtarget : Operand<OtherVT> {
  let OperandType = "OPERAND_PCREL";
}

// An immediate or a symbol.
def symbolic : Operand<i32>;

class Inst<dag outs, dag ins, string syntax, list<Register> writes = []>
    : Instruction {
  let Namespace = "Bfin";
  let OutOperandList = outs;
  let InOperandList = ins;
  let AsmString = syntax;
  let Defs = writes;
  let hasSideEffects = 0;
  let mayLoad = 0;
  let mayStore = 0;
}

class InPlace<RegisterClass rc, dag rest, string syntax,
              list<Register> writes = []>
    : Inst<(outs rc:$dst), !con((ins rc:$old), rest), syntax, writes> {
  let Constraints = "$old = $dst";
}

// Clearing a flag is a write too.
defvar ArithFlags = [AZ, AN, AC0, V, VS];
defvar LogicFlags = [AZ, AN, AC0, V];
defvar ShiftFlags = [AZ, AN, V, VS];
defvar CompareFlags = [AZ, AN, AC0];
// The hardware writes only the pair of the accumulator in use. The flags are
// reserved, so naming both pairs loses nothing and saves an opcode per unit.
defvar AccuFlags = [AV0, AV0S, AV1, AV1S];

// Moves. copyPhysReg chooses among them by their operands' classes.

class Move<RegisterClass to, RegisterClass from>
    : Inst<(outs to:$dst), (ins from:$src), "$dst = $src">;

let isMoveReg = 1 in {
  def MOVE : Move<All, All>;
  def MOVEaa : Move<Accu, Accu>;
  def MOVExx : Move<AccuX, AccuX>;
}
def MOVEad : Move<Accu, D>;
def MOVEal : Move<AccuL, D16L>;
def MOVEah : Move<AccuH, D16H>;
def MOVEax : Move<AccuX, D16L>;
def MOVExd : Move<D16L, AccuX>;
def MOVECC_zext : Move<D, JustCC>;
def MOVECC_nz : Move<JustCC, D>;
def MOVECC_get : Move<JustCC, Status>;
def MOVECC_put : Move<Status, JustCC>;

def MOVEcc : InPlace<DP, (ins DP:$src, JustCC:$cc), "if $cc $dst = $src">;
def MOVEncc : InPlace<DP, (ins DP:$src, JustCC:$cc), "if !$cc $dst = $src">;

// Immediates.

let isMoveImm = 1, isReMaterializable = 1, isAsCheapAsAMove = 1 in {
  def LOADimm7 : Inst<(outs DP:$dst), (ins i32imm:$imm), "$dst = $imm (x)">;
  def LOADimm16 : Inst<(outs GR:$dst), (ins i32imm:$imm), "$dst = $imm (x)">;
  def LOADuimm16 : Inst<(outs GR:$dst), (ins i32imm:$imm), "$dst = $imm (z)">;
  def LOAD16i : Inst<(outs GR16:$dst), (ins symbolic:$imm), "$dst = $imm">;
}
let isPseudo = 1, isMoveImm = 1, isReMaterializable = 1 in
def LOAD32imm : Inst<(outs GR:$dst), (ins symbolic:$imm),
                     "${dst}.l = $imm; ${dst}.h = $imm">;

// Loads and stores. Those of a half take no offset.

class Load<RegisterClass rc, string syntax>
    : Inst<(outs rc:$dst), (ins P:$ptr, i32imm:$off), syntax>;
class Store<RegisterClass rc, string syntax>
    : Inst<(outs), (ins rc:$src, P:$ptr, i32imm:$off), syntax>;

let mayLoad = 1 in {
  def LOAD32p : Load<DP, "$dst = [$ptr + $off]">;
  def LOAD32p_16z : Load<D, "$dst = w[$ptr + $off] (z)">;
  def LOAD32p_16s : Load<D, "$dst = w[$ptr + $off] (x)">;
  def LOAD32p_8z : Load<D, "$dst = b[$ptr + $off] (z)">;
  def LOAD32p_8s : Load<D, "$dst = b[$ptr + $off] (x)">;
  def LOAD16pi : Inst<(outs D16:$dst), (ins PI:$ptr), "$dst = w[$ptr]">;
  let Constraints = "$ptr = $next" in
  def LOAD32p_inc : Inst<(outs DP:$dst, P:$next), (ins P:$ptr),
                         "$dst = [${ptr}++]">;
  let Uses = [SP] in
  def POP : Inst<(outs All:$dst), (ins), "$dst = [sp++]", [SP]>;
}

let mayStore = 1 in {
  def STORE32p : Store<DP, "[$ptr + $off] = $src">;
  def STORE16p : Store<D, "w[$ptr + $off] = $src">;
  def STORE8p : Store<D, "b[$ptr + $off] = $src">;
  def STORE16pi : Inst<(outs), (ins D16:$src, PI:$ptr), "w[$ptr] = $src">;
  let Constraints = "$ptr = $next" in
  def STORE32p_inc : Inst<(outs P:$next), (ins DP:$src, P:$ptr),
                          "[${ptr}++] = $src">;
  let Uses = [SP] in
  def PUSH : Inst<(outs), (ins All:$src), "[--sp] = $src", [SP]>;
}

// Arithmetic and logic. The address unit sets no flags.

class Unary<RegisterClass to, RegisterClass from, string value,
            list<Register> writes = []>
    : Inst<(outs to:$dst), (ins from:$src), "$dst = " # value, writes>;
class Binary<RegisterClass rc, string op, list<Register> writes = []>
    : Inst<(outs rc:$dst), (ins rc:$a, rc:$b), "$dst = $a " # op # " $b",
           writes>;

let isCommutable = 1 in {
  def ADD : Binary<D, "+", ArithFlags>;
  def ADD16 : Binary<D16, "+", ArithFlags>;
  def ADDpp : Binary<P, "+">;
  def AND : Binary<D, "&", LogicFlags>;
  def OR : Binary<D, "|", LogicFlags>;
  def XOR : Binary<D, "^", LogicFlags>;
  def MUL32 : InPlace<D, (ins D:$src), "$dst *= $src">;
}
def SUB : Binary<D, "-", ArithFlags>;
def SUB16 : Binary<D16, "-", ArithFlags>;
def SUBpp : InPlace<P, (ins P:$src), "$dst -= $src">;
def ADDimm7 : InPlace<D, (ins i32imm:$imm), "$dst += $imm", ArithFlags>;
def ADDpimm7 : InPlace<P, (ins i32imm:$imm), "$dst += $imm">;
def NEG : Unary<D, D, "-$src", ArithFlags>;
def NOT : Unary<D, D, "~$src", LogicFlags>;
def ONES : Unary<D16L, D, "ones $src">;

def BITSET : InPlace<D, (ins i32imm:$n), "bitset($dst, $n)", LogicFlags>;
def BITCLR : InPlace<D, (ins i32imm:$n), "bitclr($dst, $n)", LogicFlags>;
def BITTGL : InPlace<D, (ins i32imm:$n), "bittgl($dst, $n)", LogicFlags>;

// Shifts.

multiclass Shift<string op> {
  defvar syntax = "$dst = $src " # op # " $n";
  def i : Inst<(outs D:$dst), (ins D:$src, i32imm:$n), syntax, ShiftFlags>;
  def NAME # "16i"
      : Inst<(outs D16:$dst), (ins D16:$src, i32imm:$n), syntax, ShiftFlags>;
  def r : InPlace<D, (ins D:$n), "$dst " # op # "= $n", ShiftFlags>;
}

defm SLL : Shift<"<<">;
defm SRL : Shift<">>">;
defm SRA : Shift<">>>">;

// Extensions, and the packing of two halves.

def MOVEzext : Unary<D, D16L, "$src (z)", LogicFlags>;
def MOVEsext : Unary<D, D16L, "$src (x)", LogicFlags>;
def MOVEzext8 : Unary<D, D, "${src}.b (z)", LogicFlags>;
def MOVEsext8 : Unary<D, D, "${src}.b (x)", LogicFlags>;
def PACK : Inst<(outs D:$dst), (ins D16:$hi, D16:$lo), "$dst = pack($hi, $lo)">;

// Compares. The suffixes keep clear of SETEQ and its kin in Target.td.

multiclass Compare<string op, string mode = ""> {
  defvar syntax = "$cc = $a " # op # " $b" # mode;
  let isCompare = 1 in {
    def dd : Inst<(outs JustCC:$cc), (ins D:$a, D:$b), syntax, CompareFlags>;
    def di : Inst<(outs JustCC:$cc), (ins D:$a, i32imm:$b), syntax,
                  CompareFlags>;
    def pp : Inst<(outs JustCC:$cc), (ins P:$a, P:$b), syntax>;
    def pi : Inst<(outs JustCC:$cc), (ins P:$a, i32imm:$b), syntax>;
  }
}

defm SETEQ : Compare<"==">;
defm SETLT : Compare<"<">;
defm SETLE : Compare<"<=">;
defm SETULT : Compare<"<", " (iu)">;
defm SETULE : Compare<"<=", " (iu)">;

def BITTST : Inst<(outs JustCC:$cc), (ins D:$src, i32imm:$n),
                  "$cc = bittst($src, $n)">;
def NOTcc : InPlace<JustCC, (ins), "$dst = !$old">;

// The multiply-accumulate units.

def CLRa : Inst<(outs Accu:$dst), (ins), "$dst = 0">;
def MULa : Inst<(outs Accu:$dst), (ins D16:$a, D16:$b), "$dst = $a * $b",
                AccuFlags>;
def MAC : InPlace<Accu, (ins D16:$a, D16:$b), "$dst += $a * $b", AccuFlags>;
def MSU : InPlace<Accu, (ins D16:$a, D16:$b), "$dst -= $a * $b", AccuFlags>;

// Control flow.

let isTerminator = 1, isBranch = 1 in {
  def JUMPcc : Inst<(outs), (ins JustCC:$cc, brtarget:$to), "if $cc jump $to">;
  def JUMPncc : Inst<(outs), (ins JustCC:$cc, brtarget:$to),
                     "if !$cc jump $to">;
  let isBarrier = 1 in {
    def JUMPa : Inst<(outs), (ins brtarget:$to), "jump $to">;
    let isIndirectBranch = 1 in
    def JUMPp : Inst<(outs), (ins P:$to), "jump ($to)">;
  }
}

let isCall = 1, Uses = [SP] in {
  def CALLa : Inst<(outs), (ins symbolic:$to), "call $to", [RETS]>;
  def CALLp : Inst<(outs), (ins P:$to), "call ($to)", [RETS]>;
}

let isTerminator = 1, isReturn = 1, isBarrier = 1 in {
  let Uses = [RETS] in
  def RTS : Inst<(outs), (ins), "rts">;
  let isCall = 1, Uses = [SP, RETS] in
  def TAILCALLa : Inst<(outs), (ins symbolic:$to), "jump.l $to">;
}

// Frames. LINK pushes rets and fp, points fp at them and allocates the frame.

let mayStore = 1, Uses = [SP, FP, RETS] in
def LINK : Inst<(outs), (ins i32imm:$size), "link $size", [SP, FP]>;
let mayLoad = 1, Uses = [FP] in
def UNLINK : Inst<(outs), (ins), "unlink", [SP, FP, RETS]>;

let isPseudo = 1, hasSideEffects = 1, Uses = [SP] in {
  def ADJCALLSTACKDOWN : Inst<(outs), (ins i32imm:$size, i32imm:$pushed), "",
                              [SP]>;
  def ADJCALLSTACKUP : Inst<(outs), (ins i32imm:$size, i32imm:$popped), "",
                            [SP]>;
}

let hasSideEffects = 1 in
def NOP : Inst<(outs), (ins), "nop">;
