"""The cases for RISC-V's table.

A form lists an instruction's operands, results first and in capitals:

    X x     an integer register         i u n w   12 signed or 20 bits, a shift, one of a word
    S s     a float                     c         a condition code
    D d     a double                    m         any rounding mode
    H h     a half                      e         a mode that rounds to nearest
    old     the tied input              @         a base and an offset

qemu 7.2 has neither Zicond nor Zcmp, so it runs other instructions that do the same.
"""

import struct
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from .harness import Case, Machine, Suite, expand, word
from .riscv_machines import HERE, RISCV, SAVED, machine

INTEGERS = """
ADD SUB AND{,N} OR{,N} X{,N}OR S{LL,RL,RA} SLT{,U} MUL{,H,HU,HSU} {DIV,REM,MIN,MAX}{,U} : X x x
RO{L,R} B{SET,CLR,INV,EXT} SH{1,2,3}ADD PACK{,H} CZERO_{EQZ,NEZ} : X x x
{ADD,AND,OR,XOR,SLT}I SLTIU : X x i
{SLL,SRL,SRA,ROR,BSET,BCLR,BINV,BEXT}I : X x n
CLZ CTZ CPOP SEXT_{B,H} ORC_B {ZEXT_H,REV8}_RV<XLEN> : X x
LUI : X u
L{B,H}{,U} LW : X @
S{B,H,W} : x @
PseudoCC{ADD,SUB,MUL,AND,ANDN,OR,ORN,XOR,XNOR,SLL,SRL,SRA,MIN,MINU,MAX,MAXU} : X x x c old x x
PseudoCC{ADD,AND,OR,XOR}I : X x x c old x i
PseudoCC{SLL,SRL,SRA}I : X x x c old x n
PseudoCCMOVGPR{,NoX0} : X x x c old x
PseudoCCLUI : X x x c old u
"""
WORDS = """
{ADD,SUB,MUL,SLL,SRL,SRA,ROL,ROR,DIV,DIVU,REM,REMU,PACK}W {,SH1,SH2,SH3}ADD_UW : X x x
ADDIW : X x i
{SLL,SRL,SRA,ROR}IW : X x w
SLLI_UW : X x n
{CLZ,CTZ,CPOP}W : X x
LWU LD : X @
SD : x @
PseudoCC{ADD,SUB,SLL,SRL,SRA}W : X x x c old x x
PseudoCCADDIW : X x x c old x i
PseudoCC{SLL,SRL,SRA}IW : X x x c old x w
"""
# <T> is S or D, and <I> is the suffix of Zdinx's opcodes.
FLOATS = """
F{ADD,SUB,MUL,DIV}_<T><I> : <T> <t> <t> e
FSQRT_<T><I> : <T> <t> e
F{,N}M{ADD,SUB}_<T><I> : <T> <t> <t> <t> e
F{MIN,MAX,SGNJ,SGNJN,SGNJX}_<T><I> : <T> <t> <t>
F{EQ,LT,LE}_<T><I> : X <t> <t>
FCVT_{W,WU}_<T><I> : X <t> m
FCVT_<T>_{W,WU}<I> : <T> x e
"""
LONGS = "FCVT_{L,LU}_<T><I> : X <t> m\nFCVT_<T>_{L,LU}<I> : <T> x e"
CONVERSIONS = "FCVT_D_S<I> : D s e\nFCVT_S_D<I> : S d e"
MOVES = """
FLH : H @
FLW : S @
FLD : D @
FSH : h @
FSW : s @
FSD : d @
FMV_X_W : X s
FMV_W_X : S x
"""
INX_MOVES = """
LH_INX : H @
LW_INX : S @
SH_INX : h @
SW_INX : s @
PseudoMV_FPR16INX : H h
PseudoMV_FPR32INX : S s
"""
# Instruction selection's own, which become other instructions at its end.
SELECTED = """
Select_FPR<N><J>_Using_CC_GPR : <T> x x c <t> <t>
PseudoQuietF{LT,LE}_<T><I> : X <t> <t>
"""
ROUNDS = "PseudoFROUND_<T><I> : <T> <t> limit m"
UNTESTABLE = """
PseudoBRIND{,NonX7,X7} Pseudo{CALL,TAIL}Indirect{,NonX7,X7} UNIMP CM_POPRET{,Z}
PseudoLGA PseudoLA_TLS_{IE,GD} PseudoAddTPRel
"""
REALS = (0, 0.25, 0.5, 1, 1.5, 2.5, 3.75, 2**23 + 1, 2**31, 2**32, 2**63, 2**64, 1e30)
MEMORY = 16  # Bytes that a load or store may reach. The result comes after them.


class Builder:
    """One case of an instruction with a form."""

    def __init__(self, rng: Random, target: RISCV, turn: int) -> None:
        self.rng, self.target, self.turn = rng, target, turn
        self.lines = [*HERE]
        self.free = [12, 14, 16, 28, 6]
        self.last = word(rng)

    def number(self) -> int:
        """Every other case stays near its previous number, so that compares vary."""
        rng = self.rng
        if self.turn % 2:
            return self.last + rng.choice((0, 0, 1, -1))
        return word(rng) + (rng.choice((0, -1, word(rng), word(rng))) << 32)

    def real(self, code: str) -> int:
        rng = self.rng
        value = rng.choice((*REALS, float("inf"), float("nan"), float("nan")))
        if rng.random() < 0.4:
            value = rng.uniform(0, 100)
        if self.turn == 1:
            value = 0.0
        packed = struct.pack(f"<{code}", rng.choice((1.0, -1.0)) * value)
        return int.from_bytes(packed, "little")

    def register(self, kind: str, number: int) -> str:
        if kind == "x" or (kind == "d" and self.target.inx and self.target.xlen == 64):
            return f"$x{number}"
        if not self.target.inx:
            return f"$f{number}_{kind.replace('s', 'f')}"
        return f"$x{number}_{f'x{number + 1}' if kind == 'd' else kind.replace('s', 'w')}"

    def fill(self, kind: str, number: int, value: int) -> str:
        target, register = self.target, self.register(kind, number)
        if kind != "x" and not target.inx:
            self.lines += target.put([value % 2**32, value >> 32])
            self.lines.append(f"{register} = FL{kind.replace('s', 'w').upper()} $x31, 0")
        else:
            self.lines.append(target.constant(f"$x{number}", value))
            if "_x" in register:
                self.lines.append(target.constant(f"$x{number + 1}", value >> 32))
        return register

    def operand(self, kind: str, opcode: str) -> str:
        rng = self.rng
        match kind:
            case "x" | "h":
                return self.fill(kind, self.free.pop(), self.number())
            case "s" | "d":
                return self.fill(kind, self.free.pop(), self.real(kind.replace("s", "f")))
            case "limit" if "_S" in opcode:
                return self.fill("s", self.free.pop(), 0x4B000000)
            case "limit":
                return self.fill("d", self.free.pop(), 0x433 << 52)
            case "old":
                return self.fill("x", 10, self.number())
            case "i":
                return str((self.number() + 2048) % 4096 - 2048)
            case "u" | "n" | "w":
                return str(word(rng) % {"u": 2**20, "n": self.target.xlen, "w": 32}[kind])
            case "c":
                return str(self.turn % 6)
            case "m" if self.turn % 6 < 5 or "Pseudo" in opcode:
                return str(self.turn % 6 % 5)
            case "m" | "e":
                mode = rng.randrange(5) if kind == "m" else 0
                self.lines.append(f"WriteFRMImm {mode}, implicit-def $frm")
                return "7, implicit $frm" if kind == "m" or self.turn % 2 else "0"
        offset = rng.randrange(-2000, 2000)
        self.lines += self.target.put([rng.getrandbits(32) for _ in range(MEMORY // 4)])
        self.lines.append(f"$x5 = ADDI $x31, {rng.choice((0, 8)) - offset}")
        return f"$x5, {offset}"

    def keep(self, kind: str, at: int) -> list[str]:
        register = self.register(kind, 10)
        if kind == "x":
            return [f"{self.target.save} $x10, $x31, {at}"]
        if "_x" in register:
            return [f"SW $x{10 + n}, $x31, {at + 4 * n}" for n in (0, 1)]
        size = kind.replace("s", "w").upper()
        opcode = f"S{size}{'_INX' * (kind != 'd')}" if self.target.inx else f"FS{size}"
        return [f"{opcode} {register}, $x31, {at}"]

    def case(self, opcode: str, form: list[str]) -> Case:
        at = MEMORY if "@" in form else 0
        words = at // 4 + 2
        self.lines += [f"SW $x0, $x31, {at + 4 * n}" for n in (0, 1)]
        result = form[0].lower() if form[0].isupper() else ""
        operands = [self.operand(kind, opcode) for kind in form[bool(result) :]]
        text = f"{opcode} {', '.join(operands)}"
        after = self.keep(result, at) if result else []
        if "m" in form:
            after.append("WriteFRMImm 0, implicit-def $frm")
        if result:
            text = f"{self.register(result, 10)} = {text}"
        case = Case(opcode, [*self.lines, text, *after], words)
        if opcode.startswith("CZERO"):
            value, test = operands
            mask = (
                f"$x10 = SLTIU {test}, 1" if "EQZ" in opcode else f"$x10 = SLTU $x0, {test}",
                "$x10 = ADDI $x10, -1",
                f"$x10 = AND $x10, {value}",
            )
            return replace(case, stand_in=[*self.lines, *mask, *after])
        if opcode.startswith(("Select_", "PseudoQuiet", "PseudoFROUND")):
            return replace(case, stand_in=self.virtual(opcode, form, operands, after))
        return case

    def virtual(
        self, opcode: str, form: list[str], operands: list[str], after: list[str]
    ) -> list[str]:
        """An expansion that makes blocks and PHIs needs virtual registers."""
        inx = {"x": "gpr", "s": "gprf32", "d": "gpr" if self.target.xlen == 64 else "gprpair"}
        classes = inx if self.target.inx else {"x": "gpr", "s": "fpr32", "d": "fpr64"}
        lines, names = [*self.lines], []
        result = form[0].lower()
        for index, (kind, operand) in enumerate(zip(form[1:], operands)):
            if operand[0] == "$":
                name = f"%in{index}_<offset>"
                lines.append(f"{name}:{classes.get(kind, classes[result])} = COPY {operand}")
                operand = name
            names.append(operand)
        return [
            *lines,
            f"%out_<offset>:{classes[result]} = {opcode} {', '.join(names)}",
            f"{self.register(result, 10)} = COPY %out_<offset>",
            *HERE,
            *after,
        ]


def built(rng: Random, target: RISCV, count: int, text: str) -> Iterator[Case]:
    for line in filter(None, text.replace("<XLEN>", str(target.xlen)).splitlines()):
        names, form = line.split(" : ")
        for opcode in expand(names):
            for turn in range(count):
                yield Builder(rng, target, turn).case(opcode, form.split())


def for_floats(target: RISCV, text: str, kinds: str = "SD") -> str:
    """The lines for each kind of float, with the machine's names."""
    lines = []
    for kind in kinds:
        suffix = "_IN32X" if kind == "D" and target.xlen == 32 else "_INX"
        suffix *= target.inx
        holes = {"T": kind, "t": kind.lower(), "I": suffix, "J": suffix[1:]}
        holes["N"] = "32" if kind == "S" else "64"
        lines.append(text)
        for hole, filling in holes.items():
            lines[-1] = lines[-1].replace(f"<{hole}>", filling)
    return "\n".join(lines)


def branches(rng: Random, target: RISCV, count: int) -> Iterator[Case]:
    """The word says whether it jumped."""
    for opcode in expand("B{EQ,NE,LT,GE,LTU,GEU}"):
        for turn in range(count):
            builder = Builder(rng, target, turn)
            a, b = builder.operand("x", opcode), builder.operand("x", opcode)
            lines = [
                *("bb.<from>:", *builder.lines, *target.put([1])),
                f"{opcode} {a}, {b}, %bb.<to>",
                *("bb.<on>:", "liveins: $x31", *target.put([0])),
                "bb.<to>:",
            ]
            yield Case(opcode, lines, 1)


def addresses(rng: Random, target: RISCV) -> Iterator[Case]:
    """Each way to reach the buffer, less the usual one."""
    label = "<mcsymbol .Lhigh<offset>>"
    high, low = "target-flags(riscv-hi) <here>", "target-flags(riscv-lo) <here>"
    pair = [
        f"$x10 = AUIPC target-flags(riscv-pcrel-hi) <here>, pre-instr-symbol {label}",
        f"$x10 = ADDI $x10, target-flags(riscv-pcrel-lo) {label}",
    ]
    keep = ("$x10 = SUB $x10, $x31", "SW $x10, $x31, 0")
    yield Case("PseudoMovAddr", [*HERE, f"$x10 = PseudoMovAddr {high}, {low}", *keep], 1)
    lines = [*HERE, "$x10 = PseudoLLA <here>", *keep]
    yield Case("PseudoLLA", lines, 1, stand_in=[*HERE, *pair, *keep])
    yield Case("AUIPC", [*HERE, *pair, *keep], 1)
    yield Case("PseudoMovImm", [*HERE, *target.put([word(rng)])], 1)


def modes(rng: Random, target: RISCV) -> Iterator[Case]:
    for mode in range(5):
        for opcode, text in (
            ("WriteFRMImm", f"WriteFRMImm {mode}, implicit-def $frm"),
            ("WriteFRM", "WriteFRM $x10, implicit-def $frm"),
            ("ReadFRM", "WriteFRM $x10, implicit-def $frm"),
            ("SwapFRMImm", f"$x10 = SwapFRMImm {mode}, implicit-def $frm, implicit $frm"),
        ):
            lines = [
                *HERE,
                f"WriteFRMImm {rng.randrange(5)}, implicit-def $frm",
                target.constant("$x10", mode + 8),
                text,
                "$x11 = ReadFRM implicit $frm",
                "WriteFRMImm 0, implicit-def $frm",
                *(f"SW $x{10 + n}, $x31, {4 * n}" for n in (0, 1)),
            ]
            yield Case(opcode, lines, 2)


def pairs(rng: Random, target: RISCV) -> Iterator[Case]:
    """Moves of two registers. Each row has the instruction, and then what qemu runs."""
    ones, others = "implicit $x10, implicit $x11", "implicit-def $x10, implicit-def $x11"
    rows = [
        ("CM_MVA01S", f"{{}} $x9, $x8, {others}", "$x10 = COPY $x9", "$x11 = COPY $x8"),
        ("CM_MVSA01", f"$x9, $x8 = {{}} {ones}", "$x9 = COPY $x10", "$x8 = COPY $x11"),
    ]
    numbers = (8, 9, 10, 11)
    before = [*HERE, "$x6 = COPY $x8", "$x7 = COPY $x9"]
    before += [target.constant(f"$x{n}", rng.getrandbits(32)) for n in numbers]
    after = [f"SW $x{n}, $x31, {4 * (n - 8)}" for n in numbers]
    after += ["$x8 = COPY $x6", "$x9 = COPY $x7"]
    for opcode, text, *same in rows:
        lines = [*before, text.format(opcode), *after]
        yield Case(opcode, lines, 4, stand_in=[*before, *same, *after])
    if target.xlen == 32:
        before = [*HERE, *target.put([word(rng), word(rng), 0, 0])]
        load = ("$x10 = LW $x31, 0", "$x11 = LW $x31, 4")
        store = ("SW $x10, $x31, 8", "SW $x11, $x31, 12")
        whole = ("$f0_d = FLD $x31, 0", "FSD $f0_d, $x31, 8")
        for opcode, body in (
            ("BuildPairF64Pseudo", (*load, "$f0_d = BuildPairF64Pseudo $x10, $x11", whole[1])),
            ("SplitF64Pseudo", (whole[0], "$x10, $x11 = SplitF64Pseudo $f0_d", *store)),
        ):
            yield Case(opcode, [*before, *body], 4, stand_in=[*before, *whole])


def stacks(rng: Random, target: RISCV) -> Iterator[Case]:
    """The stack is in the buffer for a moment. After it come sp and the saved registers."""
    size, top = target.xlen // 8, 176
    for code in range(4, 16):
        saved, more = SAVED[: 13 if code == 15 else code - 3], 16 * rng.randrange(4)
        room = -(-len(saved) * size // 16) * 16 + more
        places = [(f"$x{n}", top - size * (len(saved) - i)) for i, n in enumerate(saved)]
        spares = list(zip((2, *SAVED[:-1]), (5, 6, 7, *range(10, 18), 28, 29)))
        before = [*HERE, *target.put([rng.getrandbits(32) for _ in range(top // 4)])]
        before += [f"$x{spare} = COPY $x{n}" for n, spare in spares]
        before += ["$f0_d = FMV_D_X $x27" if size == 8 else "$f0_f = FMV_W_X $x27"]
        before += [target.constant(f"$x{n}", rng.getrandbits(64)) for n in SAVED]
        after = ["$x2 = SUB $x2, $x31"]
        for index, number in enumerate((2, *SAVED)):
            after.append(f"{target.save} $x{number}, $x31, {top + size * index}")
        after += [f"$x{n} = COPY $x{spare}" for n, spare in spares]
        after += ["$x27 = FMV_X_D $f0_d" if size == 8 else "$x27 = FMV_X_W $f0_f"]
        pushes = [f"{target.save} {r}, $x31, {at}" for r, at in places]
        pops = [f"{r} = {target.load} $x31, {at}" for r, at in places]
        for opcode, flag, start, end, same in (
            ("CM_PUSH", "implicit", top, top - room, pushes),
            ("CM_POP", "implicit-def", top - room, top, pops),
        ):
            named = ", ".join(f"{flag} {r}" for r, _ in places)
            text = f"{opcode} {code}, {more}, implicit-def $x2, implicit $x2, {named}"
            yield Case(
                opcode,
                [*before, f"$x2 = ADDI $x31, {start}", text, *after],
                (top + 14 * size) // 4,
                stand_in=[*before, f"$x2 = ADDI $x31, {end}", *same, *after],
            )


def cases(rng: Random, count: int) -> dict[Machine, list[Case]]:
    result: dict[Machine, list[Case]] = {}
    for xlen in (32, 64):
        for inx in (False, True):
            target = machine(xlen, inx)
            forms = [for_floats(target, FLOATS), for_floats(target, CONVERSIONS, "D")]
            forms.append(INX_MOVES if inx else f"{MOVES}\n{INTEGERS}")
            if xlen == 64:
                forms.append(for_floats(target, LONGS))
                forms.append("" if inx else f"{WORDS}FMV_X_D : X d\nFMV_D_X : D x")
            elif inx:
                forms.append("PseudoRV32ZdinxLD : D @\nPseudoRV32ZdinxSD : d @")
            # Zdinx's opcodes share the entries of the others.
            turns = max(2, count // 4) if inx else count
            result[target] = list(built(rng, target, turns, "\n".join(forms)))
            if not inx:
                result[target] += branches(rng, target, count)
                for others in (addresses, modes, pairs, stacks):
                    result[target] += others(rng, target)
            early = machine(xlen, inx, "before=finalize-isel")
            forms = [for_floats(early, SELECTED), "Select_GPR_Using_CC_GPR : X x x c x x"]
            forms.append(for_floats(early, ROUNDS, "SD" if xlen == 64 else "S"))
            result[early] = list(built(rng, early, turns, "\n".join(forms)))
    return result


SUITE = Suite(
    cases=cases,
    untestable=frozenset(expand(UNTESTABLE)),
    planted="target riscv32 riscv64\nSRAI (d s n) d = (s >> n) ^ 1\n",
    planted_opcode="SRAI",
)
