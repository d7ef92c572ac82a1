"""The AArch64 machine, and how a template becomes a case.

A template is lines of MIR with `;` between them, and OP for the opcode. Each of the
registers 0 to 3 that it names gets random bits first, and is stored whole afterwards, so a
case of `$w0` or `$s0` shows what became of the upper part. So do the flags, if it names them.
`{name arguments}` is replaced by what that method of `Draft` gives.
"""

import re
import struct
from collections.abc import Sequence
from random import Random

from .harness import Case, Emulated, signed, word

NZCV = 0xDA10  # The number of the system register.
FLOATS = (0.0, -0.0, 1.0, -1.5, 2.5, 3e9, -3e9, 1e19, -1e19, 2e19)
ROUNDING = "F(N?M(UL|ADD|SUB)|ADD|SUB|DIV|ABD|SQRT|CMP|CVT)|[SU]CVTF"  # They read $fpcr.
START = """
.globl _start
_start:
{calls}
  mov x0, #1
  ldr x1, =buffer
  ldr x2, ={size}
  mov x8, #64
  svc #0
  mov x0, #0
  mov x8, #93
  svc #0
"""
LOW = "target-flags(aarch64-pageoff, aarch64-nc)"
POINT = f"$x7 = MOVaddr target-flags(aarch64-page) <here>, {LOW} <here>"


def constant(register: str, value: int) -> str:
    return f"{register} = MOVi64imm {(value + 2**63) % 2**64 - 2**63}"


def put(register: str, offset: int) -> str:
    return f"STUR{register[1].upper()}i {register}, $x7, {offset}"


class AArch64(Emulated):
    def enter(self) -> list[str]:
        return ["liveins: $lr"]

    def leave(self) -> list[str]:
        return ["RET undef $lr"]

    def store(self, words: Sequence[int]) -> list[str]:
        lines = [POINT]
        for index, value in enumerate(words):
            lines += [f"$w6 = MOVi32imm {signed(value)}", put("$w6", 4 * index)]
        return lines

    def start(self, functions: Sequence[str], size: int) -> str:
        return START.format(calls="\n".join(f"  bl {name}" for name in functions), size=size)


AARCH64 = AArch64(
    name="aarch64",
    triple="aarch64-linux-gnu",
    cpu="generic",
    features="+neon,+fullfp16,+rcpc",
    calling_convention="",
    llc_options=("-O0", "-start-after=prologepilog"),
    clang_options=("--target=aarch64-linux-gnu",),
    qemu=("qemu-aarch64", "-cpu", "max"),
)


class Draft:
    """One case in the making."""

    def __init__(self, rng: Random, opcode: str) -> None:
        self.rng = rng
        self.opcode = opcode
        self.float_bits = 0
        self.memory = 0
        self.inputs: dict[str, int] = {}
        self.displacement = 0  # What the instruction adds to its base, $x4.

    def bits(self) -> int:
        low = word(self.rng)
        wide = word(self.rng) << 32 | low
        return self.rng.choice((wide, wide, signed(low) % 2**64, low << 32))

    def lane(self) -> int:
        if not self.float_bits:
            return self.rng.getrandbits(64)
        value = self.rng.choice((self.rng.choice(FLOATS), self.rng.uniform(-1e3, 1e3)))
        if "CMP" in self.opcode and self.rng.random() < 0.2:
            value = float("nan")
        if self.float_bits == 64:
            return int.from_bytes(struct.pack("<d", value), "little")
        return int.from_bytes(struct.pack("<fI", value, word(self.rng)), "little")

    def floats(self, bits: int) -> str:
        """Makes the inputs in vector registers numbers."""
        self.float_bits = bits
        return ""

    def between(self, low: int, high: int, step: int = 1) -> int:
        choices = range(low, high + 1, step)
        return self.rng.choice((low, choices[-1], *self.rng.choices(choices, k=3)))

    def twin(self) -> str:
        """Makes registers 1 and 2 equal now and then."""
        if self.rng.random() < 0.25:
            self.inputs["1"] = self.inputs["2"] = self.bits()
        return ""

    def shift(self, kinds: int, bits: int) -> int:
        return self.rng.randrange(kinds) << 6 | self.between(0, bits - 1)

    def extend(self, *kinds: int) -> int:
        return self.rng.choice(kinds) << 3 | self.between(0, 4)

    def logical(self, bits: int) -> int:
        size = self.rng.choice([size for size in (2, 4, 8, 16, 32, 64) if size <= bits])
        ones = -2 * size & 63 | self.between(0, size - 2)
        return (size == 64) << 12 | self.between(0, size - 1) << 6 | ones

    def base(self, size: int) -> str:
        """$x4, such that the access has `size` bytes of the case's memory."""
        self.memory = size + -size % 16
        return "$x4"

    def offset(self, low: int, high: int, scale: int) -> int:
        """A scale of 0 is for an offset that is added after the access."""
        value = self.between(low, high)
        self.displacement = value * scale
        return value

    def index(self, bits: int, size: int) -> str:
        is_signed, scales, value = self.rng.randrange(2), self.rng.randrange(2), self.bits()
        self.inputs["2"] = value
        if bits == 32:
            value = signed(value) if is_signed else value % 2**32
        self.displacement = value * (size if scales else 1)
        return f"${'w' if bits == 32 else 'x'}2, {is_signed}, {scales}"

    def fill_in(self, match: re.Match[str]) -> str:
        name, *arguments = match[1].split()
        return str(getattr(self, name)(*map(int, arguments)))

    def case(self, template: str) -> Case:
        text = re.sub(r"\{(.*?)\}", self.fill_in, template).replace("OP", self.opcode)
        if re.match(ROUNDING, self.opcode):
            text += ", implicit $fpcr"
        before, after = [POINT], []
        for offset in range(0, self.memory, 8):
            before += [constant("$x6", self.rng.getrandbits(64)), put("$x6", offset)]
        end = self.memory
        for number in sorted(set(re.findall(r"[$_][bhsdq]([0-3])(?!\d)", text))):
            before += [
                constant("$x6", self.lane()),
                f"$d{number} = FMOVXDr $x6, implicit-def $q{number}",
                constant("$x6", self.rng.getrandbits(64)),
                f"$q{number} = INSvi64gpr $q{number}, 1, $x6",
            ]
            after.append(put(f"$q{number}", end))
            end += 16
        for number in sorted(set(re.findall(r"\$[wx]([0-3])\b", text))):
            before.append(constant(f"$x{number}", self.inputs.get(number, self.bits())))
            after.append(put(f"$x{number}", end))
            end += 8
        if "$x4" in text:
            before += [constant("$x6", self.displacement), "$x4 = SUBXrs $x7, $x6, 0"]
            after += ["$x4 = SUBXrs $x4, $x7, 0", put("$x4", end)]
            end += 8
        if "$nzcv" in text:
            before.append(constant("$x6", self.rng.getrandbits(4) << 28))
            before.append(f"MSR {NZCV}, $x6, implicit-def $nzcv")
            if "dead $nzcv" not in text:
                after += [f"$x6 = MRS {NZCV}, implicit-def dead $nzcv, implicit $nzcv"]
                after += [put("$x6", end)]
                end += 8
        lines = [line.strip() for line in text.split(";")]
        return Case(self.opcode, [*before, *lines, *after], end // 4)
