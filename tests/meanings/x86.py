"""Cases for X86's table.

A case's part of the buffer has the memory operand first, in 32 bytes, then 32 for a vector
register, which first carry its inputs, then $rax and $rdx, and a byte for each flag.
"""

import math
import re
import struct
from collections.abc import Iterator
from random import Random

from .harness import Case, Machine, Suite, expand, signed, word
from .x86_forms import CONDITIONS, FORMS, UNTESTABLE, Form
from .x86_machines import AVX, I386, X86

VECTOR, RAX, RDX, FLAGS, END = 32, 64, 72, 80, 96
REGISTERS = {
    "8": ("$al", "$dl", "$cl"),
    "16": ("$ax", "$dx", "$cx"),
    "32": ("$eax", "$edx", "$ecx"),
    "64": ("$rax", "$rdx", "$rcx"),
    "x": ("$xmm0", "$xmm1", "$xmm2"),
    "f": ("$xmm0", "$xmm1", "$xmm2"),
    "y": ("$ymm0", "$ymm1", "$ymm2"),
}
FLOATS = (0.0, 1.0, -1.0, 2.5, -2.5, 2.0**31, -(2.0**31), 2.0**32, 2.0**63, -(2.0**64))


def quad(rng: Random) -> int:
    low = word(rng)
    return rng.choice((signed(low) % 2**64, word(rng) << 32 | low, word(rng) << 32))


def words(value: int, count: int) -> list[int]:
    return [value >> 32 * index & 0xFFFFFFFF for index in range(count)]


def sext(value: int, bits: int) -> int:
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def number(rng: Random, form: Form) -> bytes:
    """No float gives a NaN as a result, since the table has only one."""
    special = (math.nan,) * 3 * bool(re.search("CMP|COMI|CVTT|MINS|MAXS", form.opcode))
    value = rng.choice((rng.uniform(-1e4, 1e4), rng.choice(FLOATS + special)))
    if re.search("SQRT|DIV", form.opcode):
        value = abs(value) + 1
    return struct.pack("<f" if form.floats == 32 else "<d", value)


def vector(rng: Random, form: Form) -> int:
    if not form.floats or "CVTSI" in form.opcode:
        return sum(quad(rng) << 64 * index for index in range(4))
    lanes = b"".join(number(rng, form) for _ in range(256 // form.floats))
    return int.from_bytes(lanes, "little")


def scalars(rng: Random, form: Form) -> tuple[int, int, int]:
    """$rax, $rdx and the second input, such that the opcode does not trap or break a promise."""
    a, d, b = quad(rng), quad(rng), quad(rng)
    if rng.random() < 0.2:
        a = d = b
    if form.opcode == "CDQ":  # See the table.
        a %= 2**32
    if form.opcode.endswith("_DB"):
        a &= ~b & 0x55
        b &= ~0x55
    if re.match(r"I?DIV\d", form.opcode):
        bits = int(form.size)
        b = b | 4 if sext(b, bits) in (0, 1) else 5 if sext(b, bits) == -1 else b
        negative = form.opcode[0] == "I" and sext(a, bits) < 0
        d = -negative
        if bits == 8:
            a = a & ~0xFF00 | d & 0xFF00
        elif bits < 64 and form.opcode[0] == "D":
            d = rng.randrange(b % (1 << bits))
    return a, d, b


def instruction(rng: Random, form: Form) -> str:
    bits = int(form.size) if form.size.isdigit() else 64

    def operand(name: str) -> str:
        if name[0] in "DTAB":
            return REGISTERS[name[1:] or form.size][max(0, "TAB".find(name[0]))]
        immediate = sext(word(rng), min(bits, 32))
        scale = rng.choice((1, 2, 4, 8))
        return {
            "M": f"$rsi, {scale}, $rdi, {-3 * scale}, $noreg",
            "L": f"$rdx, {scale}, $rcx, {signed(word(rng))}, $noreg",
            "I": str(immediate & ~0x55 if form.opcode.endswith("_DB") else immediate),
            "N": str(rng.randrange(1, bits)),
            "U": str(rng.randrange(256)),
            "K": str(rng.randrange(16)),
            "P": str(rng.randrange(32 if form.opcode[0] == "V" else 8)),
        }[name]

    result, _, inputs = form.operands.rpartition("=")
    operands = [operand(name) for name in inputs.split()]
    operands += ["implicit-def $eflags"] * (form.flags is not None)
    operands += [form.implicit] * bool(form.implicit)
    return f"{operand(result) + ' = ' if result else ''}{form.opcode} {', '.join(operands)}"


def built(rng: Random, form: Form) -> Case:
    at, (a, d, b) = AVX.at, scalars(rng, form)
    is_vector = not form.size.isdigit()
    lines = [AVX.here(), *AVX.put(0, [0] * (END // 4)), "$rdi = MOV64ri32 3"]
    memory = vector(rng, form) if is_vector else b
    if is_vector:
        for n in range(3):
            value = memory if n == 2 or rng.random() < 0.2 else vector(rng, form)
            lines += [*AVX.put(VECTOR, words(value, 8)), f"$ymm{n} = VMOVUPSYrm {at(VECTOR)}"]
        lines += AVX.put(VECTOR, [0] * 8)
    lines += AVX.put(0, words(memory, 8 if is_vector else 2))
    if "implicit $eflags" in form.implicit:
        lines += [
            f"$eax = MOV32ri {signed(word(rng))}",
            f"CMP32ri $eax, {signed(word(rng))}, implicit-def $eflags",
        ]
    for register, value in zip(REGISTERS["64"], (a, d, b)):
        lines.append(f"{register} = MOV64ri {sext(value, 64)}")
    tested = instruction(rng, form)
    after = [f"MOV64mr {at(RAX)}, $rax", f"MOV64mr {at(RDX)}, $rdx"]
    for index, flag in enumerate(form.flags or ""):
        after.append(f"SETCCm {at(FLAGS + index)}, {CONDITIONS[flag]}, implicit $eflags")
    if form.operands.startswith("Df"):
        bits = 96 - form.floats if re.search("CVTS[SD]2", form.opcode) else form.floats
        after.append(f"MOVS{'S' if bits == 32 else 'D'}mr {at(VECTOR)}, $xmm0")
    elif is_vector:
        # The table has the older encodings clear the upper half too.
        whole = form.opcode[0] == "V" or form.size == "y"
        after.append(f"VMOVUPS{'Y' * whole}mr {at(VECTOR)}, ${'xy'[whole]}mm0")
    note = f"{tested} with {a % 2**64:#x}, {d % 2**64:#x}, {b % 2**64:#x}, memory {memory:#x}"
    # The buffer is aligned to only 16 bytes.
    unaligned = re.sub(r"VMOV(AP[SD]|DQA|NT..)Y(rm|mr)", r"VMOVUPSY\2", tested)
    stand_in = [*lines, unaligned, *after]
    return Case(form.opcode, [*lines, tested, *after], END // 4, note, stand_in=stand_in)


def jumps(rng: Random) -> Iterator[Case]:
    for code in range(16):
        lines = [
            AVX.here(),
            f"$eax = MOV32ri {signed(word(rng))}",
            *AVX.put(0, [1]),
            f"CMP32ri $eax, {signed(word(rng))}, implicit-def $eflags",
            f"JCC_1 %bb.<past>, {code}, implicit $eflags",
            "bb.<next>:",
            AVX.here(),
            *AVX.put(0, [2]),
            "bb.<past>:",
        ]
        yield Case("JCC_1", lines, 1)


def stack(rng: Random, machine: X86) -> Iterator[Case]:
    n, sp, ax, dx = machine.bits, machine.wide("sp"), machine.wide("ax"), machine.wide("dx")
    moves = f"implicit-def {sp}, implicit {sp}"
    immediate = f"PUSH{n}i{'32' * (n == 64)}"
    for opcode, push in (
        (f"PUSH{n}r", f"PUSH{n}r {ax}"),
        (f"POP{n}r", f"PUSH{n}r {ax}"),
        (immediate, f"{immediate} {signed(word(rng))}"),
        (f"PUSH{n}rmm", f"PUSH{n}rmm {machine.at(0)}"),
    ):
        lines = [
            *machine.store([word(rng), word(rng), 0, 0, 0, 0]),
            f"{ax} = MOV{n}rm {machine.at(0)}",
            f"{dx} = MOV{n}rr {sp}",
            f"{push}, {moves}",
            f"{dx} = SUB{n}rr {dx}, {sp}, implicit-def $eflags",
            f"{ax} = POP{n}r {moves}",
            f"MOV{n}mr {machine.at(8)}, {ax}",
            f"MOV{n}mr {machine.at(16)}, {dx}",
        ]
        yield Case(opcode, lines, 6)


def address(rng: Random) -> Case:
    lines = [
        I386.here(),
        *(f"{register} = MOV32ri {signed(word(rng))}" for register in ("$eax", "$edx")),
        f"$eax = LEA32r $eax, {rng.choice((1, 2, 4, 8))}, $edx, {signed(word(rng))}, $noreg",
        f"MOV32mr {I386.at(0)}, $eax",
    ]
    return Case("LEA32r", lines, 1)


def cases(rng: Random, count: int) -> dict[Machine, list[Case]]:
    def times(form: Form) -> int:
        """An opcode's forms share their macros, and moves have little that depends on values."""
        is_rich = (form.flags is not None or form.floats) and "M" not in form.operands
        return count if is_rich or "K" in form.operands else max(2, count // 4)

    return {
        AVX: [
            *(built(rng, form) for form in FORMS for _ in range(times(form))),
            *jumps(rng),
            *stack(rng, AVX),
        ],
        I386: [*stack(rng, I386), *(address(rng) for _ in range(count))],
    }


SUITE = Suite(
    cases=cases,
    untestable=frozenset(expand(UNTESTABLE)),
    planted="target x86_64\nNOT32r (d a) d = -a\n",
    planted_opcode="NOT32r",
)
