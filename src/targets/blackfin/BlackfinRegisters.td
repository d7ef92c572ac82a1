// Blackfin's registers, their parts, their classes and the callee-saved set.
// MIR spells each of these names in lower case.

let Namespace = "Bfin" in {
  def lo16 : SubRegIndex<16, 0>;
  def hi16 : SubRegIndex<16, 16>;
  def lo32 : SubRegIndex<32, 0>;
  def hi8 : SubRegIndex<8, 32>;
}

class BfinReg<string name> : Register<!tolower(name)> {
  let Namespace = "Bfin";
}

// A register that is nothing more than its parts: writing all of them defines
// it, and it has no register unit of its own.
class Composite<string name, list<string> parts, list<SubRegIndex> indices>
    : BfinReg<name> {
  let SubRegs = !foreach(part, parts, !cast<Register>(part));
  let SubRegIndices = indices;
  let CoveredBySubRegs = 1;
}

multiclass Halved {
  def L : BfinReg<NAME # ".l">;
  def H : BfinReg<NAME # ".h">;
  def "" : Composite<NAME, [NAME # "L", NAME # "H"], [lo16, hi16]>;
}

// lo16 and hi16 of an accumulator reach through its word to the halves.
multiclass Accumulator {
  def L : BfinReg<NAME # ".l">;
  def H : BfinReg<NAME # ".h">;
  def X : BfinReg<NAME # ".x">;
  def W : Composite<NAME # ".w", [NAME # "L", NAME # "H"], [lo16, hi16]>;
  def "" : Composite<NAME, [NAME # "W", NAME # "X"], [lo32, hi8]>;
}

foreach n = 0...7 in defm R # n : Halved;
foreach n = 0...5 in defm P # n : Halved;
defm SP : Halved;
defm FP : Halved;
foreach group = ["I", "M", "B", "L"] in
  foreach n = 0...3 in defm group # n : Halved;

defm A0 : Accumulator;
defm A1 : Accumulator;

// A flag and its bit of astat.
class Flag<int position> : BfinReg<NAME> {
  int Position = position;
}

def AZ : Flag<0>;
def AN : Flag<1>;
def CC : Flag<5>;
def AQ : Flag<6>;
def AC0 : Flag<12>;
def AC1 : Flag<13>;
def AV0 : Flag<16>;
def AV0S : Flag<17>;
def AV1 : Flag<18>;
def AV1S : Flag<19>;
def V : Flag<24>;
def VS : Flag<25>;

defvar Flags = [AZ, AN, CC, AQ, AC0, AC1, AV0, AV0S, AV1, AV1S, V, VS];

let Namespace = "Bfin" in
foreach flag = Flags in
  def bit_ # flag.AsmName : SubRegIndex<1, flag.Position>;

// Not a Composite: astat has further bits, such as the rounding mode.
def ASTAT : BfinReg<"astat"> {
  let SubRegs = Flags;
  let SubRegIndices =
      !foreach(flag, Flags, !cast<SubRegIndex>("bit_" # flag.AsmName));
}

def RETS : BfinReg<"rets">;

// Count, top and bottom of the two hardware loops.
foreach part = ["LC", "LT", "LB"] in
  foreach n = 0...1 in def part # n : BfinReg<part # n>;

class Class8<dag regs> : RegisterClass<"Bfin", [i8], 8, regs>;
class Class16<dag regs> : RegisterClass<"Bfin", [i16], 16, regs>;
class Class32<dag regs> : RegisterClass<"Bfin", [i32], 32, regs>;
class Class1<dag regs> : RegisterClass<"Bfin", [i1], 8, regs>;

def D : Class32<(sequence "R%u", 0, 7)>;
def P : Class32<(add (sequence "P%u", 0, 5), FP, SP)>;
def I : Class32<(sequence "I%u", 0, 3)>;
def M : Class32<(sequence "M%u", 0, 3)>;
def B : Class32<(sequence "B%u", 0, 3)>;
def L : Class32<(sequence "L%u", 0, 3)>;
def DP : Class32<(add D, P)>;
def PI : Class32<(add P, I)>;
def GR : Class32<(add DP, I, M, B, L)>;

def D16L : Class16<(sequence "R%uL", 0, 7)>;
def D16H : Class16<(sequence "R%uH", 0, 7)>;
def D16 : Class16<(interleave D16L, D16H)>;
def P16 : Class16<(add (sequence "P%uL", 0, 5), (sequence "P%uH", 0, 5),
                       FPL, FPH, SPL, SPH)>;
def GR16 : Class16<(add D16, P16,
                        (sequence "I%uL", 0, 3), (sequence "I%uH", 0, 3),
                        (sequence "M%uL", 0, 3), (sequence "M%uH", 0, 3),
                        (sequence "B%uL", 0, 3), (sequence "B%uH", 0, 3),
                        (sequence "L%uL", 0, 3), (sequence "L%uH", 0, 3))>;

// LLVM has no 40-bit value type.
def Accu : RegisterClass<"Bfin", [untyped], 32, (add A0, A1)> {
  let Size = 40;
}
def AccuW : Class32<(add A0W, A1W)>;
def AccuL : Class16<(add A0L, A1L)>;
def AccuH : Class16<(add A0H, A1H)>;
def AccuX : Class8<(add A0X, A1X)>;

def JustCC : Class1<(add CC)>;

let isAllocatable = 0 in {
  def Status : Class1<(sub !dag(add, Flags, ?), CC)>;
  def All : Class32<(add GR, AccuW, ASTAT, RETS, LC0, LT0, LB0, LC1, LT1, LB1)>;
}

def CSR_Bfin : CalleeSavedRegs<(add R4, R5, R6, R7, P3, P4, P5, FP)>;
