"""Makes a case of a template: an instruction in MIR, with `{names}` to be drawn.

Every register in it gets a value, and every def is stored. $r4 or $sp as `{base}` points
so that the access hits a window of random words, however far the offset reaches.

After ` => ` comes a stand-in for qemu. There `<0>` is what the first name drew, and
`<reach>` is the offset in bytes. It may use $r12 and $q15 as scratch.
"""

import re
import struct
from collections.abc import Callable
from random import Random

from .arm_machines import ALWAYS, Arm
from .harness import Case, signed, word

Forms = list[tuple[str, str]]  # Opcodes, and their template.

SETS, READS = "implicit-def $cpsr", "implicit $cpsr"
ASR, LSL, LSR, ROR, RRX = range(1, 6)
FLOATS = (0.0, 1.0, 0.5, 1.5, 2.0**31, 2.0**32, 1e-40, 3e38, float("inf"), float("nan"))
REGISTER = r"\$(?:[rsdq]\d+(?:_[dq]\d+)*|sp)\b"


def rotate(value: int, by: int) -> int:
    return (value >> by | value << (32 - by)) & 0xFFFFFFFF


def parts(register: str) -> list[str]:
    """Those that can be filled and stored."""
    if "_" in register:
        return [p for name in register[1:].split("_") for p in parts(f"${name}")]
    if register[1] == "q":
        return [f"$d{2 * int(register[2:]) + half}" for half in (0, 1)]
    return [register]


class Draft:
    """A template's `{name 1 2}` is what the method of that name makes of 1 and 2."""

    def __init__(self, machine: Arm, rng: Random, opcode: str) -> None:
        self.machine, self.rng, self.opcode = machine, rng, opcode
        self.values: dict[str, int] = {}
        self.nzcv = rng.getrandbits(4)
        self.condition = rng.randrange(14) if rng.random() < 0.2 else 14
        self.predicated = False
        self.reads_carry = False
        self.pointer = ""
        self.window = 0  # In words.
        self.target = 0  # Of the access, in bytes into the window.
        self.reach = 0  # From the base to the access.
        self.pool: list[int] = []
        self.drawn: list[str] = []

    def between(self, low: int, high: int, step: int = 1) -> int:
        inner = self.rng.randrange(low, high + 1, step)
        return self.rng.choice((low, high, inner, inner))

    def p(self) -> str:
        self.predicated = self.condition != 14
        return f"{self.condition}, $cpsr" if self.predicated else ALWAYS

    def cc(self) -> str:
        self.condition = self.rng.randrange(14)
        return self.p()

    def al(self) -> str:
        return ALWAYS

    def s(self) -> str:
        return self.rng.choice(("$noreg", "def $cpsr", "def $cpsr"))

    def narrow(self) -> str:
        """Thumb-1 sets the flags unless it is in an IT block."""
        return "$cpsr" if self.condition == 14 else "$noreg"

    def keeps(self) -> str:
        """C and V are what the table says of flags that an instruction keeps."""
        self.nzcv = self.nzcv & 0b1100 | 1
        return ""

    def any(self) -> int:
        return signed(word(self.rng))

    def nonzero(self) -> int:
        return self.any() or 1

    def modified(self) -> int:
        byte = self.between(0, 255)
        if not self.machine.t2:
            return signed(rotate(byte, self.between(0, 30, 2)))
        repeated = byte * self.rng.choice((1, 0x00010001, 0x01000100, 0x01010101))
        return signed(self.rng.choice((repeated, rotate(byte | 128, self.between(8, 31)))))

    def shifter(self) -> tuple[int, int]:
        kind = self.rng.randint(ASR, RRX)
        if kind == RRX:
            self.nzcv |= self.rng.choice((0, 0b10))
            self.reads_carry = True
            return kind, 0
        return kind, self.between(1, 32 if kind in (ASR, LSR) else 31)

    def shift(self) -> int:
        kind, by = self.shifter()
        return by << 3 | kind

    def amount(self) -> str:
        low = self.rng.choice((self.between(0, 32), self.between(0, 32), 33, 64, 224, 250))
        self.values["$r3"] = word(self.rng) & ~255 | low
        return "$r3"

    def twin(self) -> str:
        """$r2, which is often $r1's equal or neighbour."""
        self.values["$r1"] = word(self.rng)
        if self.rng.random() < 0.4:
            self.values["$r2"] = self.values["$r1"] + self.rng.choice((-1, 0, 0, 1))
        return "$r2"

    def splat(self, *modes: int) -> int:
        """A vector's immediate, with one of these values of op and cmode."""
        return self.rng.choice(modes) << 8 | self.between(0, 255)

    def field(self) -> str:
        low = self.between(0, 31)
        return f"{low}, {self.between(0, 31 - low)}"

    def mask(self) -> int:
        low = self.between(0, 31)
        return signed(~((2 << self.between(0, 31 - low)) - 1 << low))

    def literal(self) -> str:
        self.pool.append(word(self.rng))
        return "%const.<0>"

    def base(self, size: int = 4, below: int = 0) -> str:
        """For `size` bytes, of which `below` may lie below the address."""
        self.window = (size + 3) // 4 + 1
        self.target = below + (self.rng.randrange(0, 4, size) if size < 4 else 0)
        self.pointer = "$r4"
        return self.pointer

    def stack(self, size: int = 4, below: int = 0) -> str:
        self.base(size, below)
        self.pointer = "$sp"
        return self.pointer

    def offset(self, low: int, high: int, step: int = 1) -> int:
        self.reach = self.between(low, high, step)
        return self.reach

    def scaled(self, high: int, scale: int) -> int:
        return self.offset(0, high * scale, scale) // scale

    def words(self, count: int) -> int:
        """An offset that is not drawn, so that two instructions can share it."""
        self.reach = 4 * count
        return count

    def index(self) -> str:
        self.reach = self.values["$r5"] = word(self.rng)
        return "$r5"

    def indexed(self) -> str:
        register, by = self.index(), self.between(0, 3)
        self.reach <<= by
        return f"{register}, {by}"

    def minus(self, bit: int) -> int:
        if self.rng.random() < 0.5:
            return 0
        self.reach = -self.reach
        return 1 << bit

    def mode2imm(self) -> str:
        return f"$noreg, {self.offset(0, 4095) | self.minus(12)}"

    def mode2reg(self) -> str:
        register, kind = self.index(), self.rng.randint(0, ROR)
        by, value = self.between(1, 31) if kind else 0, self.reach
        shifted = (signed(value) >> by, value << by, value >> by, rotate(value, by))
        self.reach = (value, *shifted)[kind]
        return f"{register}, {kind << 13 | by | self.minus(12)}"

    def mode3(self) -> str:
        if self.rng.random() < 0.5:
            return f"$noreg, {self.offset(0, 255) | self.minus(8)}"
        return f"{self.index()}, {self.minus(8)}"

    def mode5(self) -> int:
        return self.scaled(255, 4) | self.minus(8)

    def registers(self) -> str:
        """A list of two to four. VFP's are consecutive."""
        count = self.rng.randint(2, 4)
        names = [f"$r{n}" for n in sorted(self.rng.sample(range(4), count))]
        if self.opcode[0] == "V":
            names = [f"${self.opcode[4].lower()}{n + 1}" for n in range(count)]
        loads = "LDM" in self.opcode or "POP" in self.opcode
        return ", ".join("def " * loads + name for name in names)

    def value(self, register: str) -> int:
        rng = self.rng
        if register in self.values:
            return self.values[register]
        if register[1] == "r" or rng.random() < 0.2:
            return word(rng) << 32 | word(rng)
        number = rng.choice((rng.choice(FLOATS), rng.uniform(0, 9), rng.uniform(0, 1e10)))
        packed = struct.pack("<" + "df"[register[1] == "s"], rng.choice((1, -1)) * number)
        return int.from_bytes(packed, "little")

    def draw(self, match: re.Match[str]) -> str:
        name, *arguments = match[1].split()
        method: Callable[..., str | int] = getattr(self, name)
        self.drawn.append(str(method(*map(int, arguments))))
        return self.drawn[-1]

    def stand_in(self, template: str) -> list[str]:
        text = re.sub(r"<(\d)>", lambda match: self.drawn[int(match[1])], template)
        text = text.replace("<reach>", str(signed(self.reach)))
        return text.replace("{al}", ALWAYS).split("; ")

    def case(self, template: str) -> Case:
        arm = self.machine
        template, _, stand_in = template.partition(" => ")
        text = re.sub(r"\{(.*?)\}", self.draw, template.replace("OP", self.opcode))
        if self.reads_carry:
            text += f", {READS}"
        body = text.split("; ")
        named = list(dict.fromkeys(re.findall(REGISTER, text)))
        defs = [
            register
            for line in body
            for side in (line.rpartition(" = ")[0], *re.findall(r"def \S+", line))
            for register in re.findall(REGISTER, side)
        ]
        if self.predicated:
            body[0] += "".join(f", implicit {register}" for register in defs)

        lines = arm.store([word(self.rng) for _ in range(self.window)])
        inputs = {
            part: self.value(part)
            for register in named
            for part in parts(register)
            if part not in (self.pointer, "$r7")
        }
        for register, value in inputs.items():
            lines += arm.fill(register, value)
        if self.pointer:
            after = re.search("_post|wb_", self.opcode, re.I)
            lines.append(arm.constant("$r4", self.target - (0 if after else self.reach)))
            lines.append(arm.operate("ADDrr", "$r4", "$r7", "$r4"))
        if self.pointer == "$sp":
            lines += [arm.move("$r8", "$sp"), arm.move("$sp", "$r4")]
        if "$cpsr" in text:
            lines += arm.set_flags(self.nzcv)
        before, lines = lines, []

        results = [p for register in dict.fromkeys(defs) for p in parts(register)]
        if self.pointer == "$sp":
            lines += [arm.move("$r4", "$sp"), arm.move("$sp", "$r8")]
            results = ["$r4" if register == "$sp" else register for register in results]
        if self.pointer and "$r4" in results:
            lines.append(arm.operate("SUBrr", "$r4", "$r4", "$r7"))
        if re.search(r"def \$cpsr|, \$cpsr =", text):
            lines += arm.get_flags()
            results.append("$r6")
        words = self.window
        for register in results:
            lines.append(arm.put(register, words))
            words += 2 if register[1] == "d" else 1
        shown = (f"{r}={v % 2 ** (64 if r[1] == 'd' else 32):#x}" for r, v in inputs.items())
        note = f"{'; '.join(body)}\n    with {' '.join(shown)} nzcv={self.nzcv:04b}"
        emulated = [*before, *self.stand_in(stand_in), *lines] if stand_in else []
        return Case(self.opcode, [*before, *body, *lines], words, note, self.pool, emulated)
