"""Hexagon's cases, built from the lists of operands in hexagon_forms.py."""

import re
import struct
from collections.abc import Iterator, Sequence
from math import inf, nan
from random import Random

from . import hexagon_forms as forms
from .harness import Case, Machine, Suite, expand, signed, word
from .hexagon_machines import HERE, PACKETS, PSEUDOS, packet, put

VECTOR = 128  # Bytes.
FLOATS = (0, 1, 0.5, 1.5, 2.5, 3, 1e-40, 3e38, 2**31, 2**32, 2**63, 2**64, inf, nan)
RESULTS = {"R": "$r0", "D": "$d0", "P": "$p3", "M": "$m1", "V": "$v0", "W": "$w0"}


class Builder:
    """One case. Its memory comes first at r14, and its results after that."""

    def __init__(self, rng: Random, turn: int, opcode: str, form: list[str], size: int):
        self.rng, self.turn, self.opcode, self.form = rng, turn, opcode, form
        self.size = size
        self.lines = [HERE]
        self.producers: list[str] = []
        self.free = {"r": [*range(2, 12)], "p": [2, 1, 0], "v": [*range(2, 12)]}
        self.last = word(rng)
        self.origin = "$r14"

    def number(self) -> int:
        """Every other case stays near its previous number, so that compares vary.

        Two cases of a compare have equal sides, which its immediates can hold as well.
        """
        if "cmp" in self.opcode and self.turn in (5, 7):
            return self.last % 32 if self.turn == 5 else 2**32 - 1
        if self.turn % 2 and self.rng.random() < 0.7:
            return (self.last + self.rng.choice((0, 0, 1, -1))) % 2**32
        self.last = word(self.rng)
        return self.last

    def real(self, code: str) -> int:
        value = self.rng.choice((self.rng.choice(FLOATS), self.rng.uniform(0, 1e3)))
        packed = struct.pack(f"<{code}", self.rng.choice((value, value, -value)))
        return int.from_bytes(packed, "little")

    def immediate(self, kind: str) -> int:
        bits, _, shift = kind[1:].partition(":")
        value = (self.number() | word(self.rng) << 32) % (1 << int(bits))
        if kind[0] == "s" and value >> (int(bits) - 1):
            value -= 1 << int(bits)
        return value << int(shift or 0)

    def take(self, kind: str, pair: str = "") -> str:
        free = self.free[kind]
        if not pair:
            return f"${kind}{free.pop(0)}"
        free.pop()
        return f"${pair}{free.pop() // 2}"

    def fill(self, register: str, value: int | None = None) -> str:
        kind, index = register[1], int(register[2:])
        if kind in "dw":
            for half in (0, 1):
                part = f"${'r' if kind == 'd' else 'v'}{2 * index + half}"
                self.fill(part, None if value is None else value >> 32 * half)
        elif kind == "v":
            self.lines.append(f"$r13 = A2_addi $r14, {self.rng.randrange(VECTOR)}")
            self.lines.append(f"{register} = V6_vL32Ub_ai $r13, 0")
        elif kind == "r":
            value = self.number() if value is None else value
            self.lines.append(f"{register} = A2_tfrsi {signed(value)}")
        else:
            move = "C2_tfrrp" if kind == "p" else "A2_tfrrcr"
            self.lines.append(f"{register} = {move} {self.fill('$r13', value)}")
        return register

    def produce(self, kind: str, move: str, source: str) -> str:
        register = self.fill(self.take(kind))
        self.producers.append(f"{register} = {move} {source}")
        return f"internal {register}"

    def address(self, mode: str) -> str:
        """Operands that lead to somewhere in the case's memory."""
        rng, size = self.rng, self.size
        at = rng.randrange(VECTOR) if size == VECTOR else rng.randrange(0, 16, size)
        symbol = "target-flags(hexagon-ext) <here>"

        def base(less: int, register: str = "$r15") -> str:
            self.lines.append(f"{register} = A2_addi {self.origin}, {signed(at - less)}")
            return register

        if mode == "abs":
            return symbol
        if mode == "ur":
            shift = rng.choice([n for n in range(4) if at % 2**n == 0])
            return f"{self.fill(self.take('r'), at >> shift)}, {shift}, {symbol}"
        if mode == "rr":
            index, shift = word(rng), rng.randrange(4)
            return f"{base(index << shift)}, {self.fill(self.take('r'), index)}, {shift}"
        if mode == "pi":
            return f"{base(0)}, {rng.randrange(-4, 4) * size}"
        if mode == "pr":
            return f"{base(0)}, {self.fill('$m0', rng.randrange(-1000, 1000))}"
        least, most = {"io": (0, 64), "io32": (-4096, 4096), "ai": (-8, 8)}[mode]
        offset = rng.randrange(least, most) * size
        return f"{base(offset)}, {offset}"

    def operand(self, kind: str, previous: str) -> str:
        truth = self.rng.getrandbits(7) << 1 | self.turn % 2
        if re.fullmatch(r"[su]\d.*", kind):
            return str(self.immediate(kind))
        match kind:
            case "r" | "p" | "v":
                return self.fill(self.take(kind))
            case "d":
                return self.fill(self.take("r", "d"))
            case "w":
                return self.fill(self.take("v", "w"))
            case "m":
                return self.fill("$m0")
            case "f":
                return self.fill(self.take("r"), self.real("f"))
            case "g":
                return self.fill(self.take("r", "d"), self.real("d"))
            case "x":
                old = self.real("f") if "f" in self.form else None
                return self.fill(RESULTS[self.form[0]], old)
            case "carry":
                return self.fill(RESULTS["P"])
            case "again":
                return previous
            case "-1":
                return kind
            case "?":
                return self.fill(self.take("p"), truth)
            case "?new":
                return self.produce("p", "C2_tfrrp", self.fill(self.take("r"), truth))
            case "new":
                return self.produce("r", "A2_tfr", self.fill(self.take("r")))
            case "vnew":
                return self.produce("v", "V6_vassign", self.fill(self.take("v")))
            case "pcrel":
                return "target-flags(hexagon-pcrel, hexagon-ext) <here>"
            case "block":
                return "%bb.<to>"
            case "pointer":
                self.lines.append("$r15 = A2_tfrsi target-flags(hexagon-ext) %bb.<to>")
                return "$r15"
        return self.address(kind)

    def run(self) -> list[str]:
        """Adds the instruction with its inputs, and returns its results."""
        results, implicit = [], []
        operands: list[str] = []
        for kind in self.form:
            if kind in RESULTS or kind == "A":
                results.append(RESULTS.get(kind, "$r15"))
            elif re.fullmatch(r"[-+][a-z]\w*", kind):
                implicit.append(f"implicit{'-def' * (kind[0] == '+')} ${kind[1:]}")
                if kind in ("-p0", "-p1"):
                    self.fill(f"${kind[1:]}")
            else:
                operands.append(self.operand(kind, operands[-1] if operands else ""))
        if "again" in self.form:
            operands = [f"undef {operand}" for operand in operands]
        if {"?", "?new"} & set(self.form):
            implicit += [f"implicit {self.fill(r)}" for r in results if r != "$r15"]
        text = f"{self.opcode} {', '.join(operands + implicit)}"
        text = f"{', '.join(results)} = {text}" if results else text
        self.lines += packet(*self.producers, text)
        return results

    def keep(self, registers: Sequence[str], offset: int) -> int:
        """Stores scalar results from `offset` on, and returns where they end."""
        for register in registers:
            if register == "$r15":
                self.lines.append(f"$r15 = A2_sub $r15, {self.origin}")
            elif register[1] in "pm":
                move = "C2_tfrpr" if register[1] == "p" else "A2_tfrcrr"
                self.lines.append(f"$r13 = {move} {register}")
                register = "$r13"
            for part in ("$r0", "$r1") if register == "$d0" else (register,):
                self.lines.append(f"S2_storeri_io $r14, {offset}, {part}")
                offset += 4
        return offset

    def noise(self, words: int) -> None:
        self.lines += put([self.rng.getrandbits(32) for _ in range(words)])

    def scalar(self) -> int:
        memory = 16 if self.size else 0
        if not self.form:
            memory = 4
        self.noise(memory // 4)
        return self.keep(self.run(), memory)

    def jump(self) -> int:
        """The first word says whether it jumped."""
        self.form = [*self.form, "+pc"]
        self.lines += put([1])
        results = self.run() + [f"${k[1:]}" for k in self.form if k in ("+p0", "+p1")]
        live = f"liveins: {', '.join(('$r14', '$r31', *results))}"
        falls = any(kind in self.form for kind in ("?", "?new", "block")) and "R" not in self.form
        self.lines = [
            "bb.<from>:",
            "liveins: $r31",
            "successors: %bb.<to>" + ", %bb.<on>" * falls,
            *self.lines,
            *(("bb.<on>:", live, *put([0])) if falls else ()),
            f"bb.<to>{' (machine-block-address-taken)' * ('pointer' in self.form)}:",
            live,
        ]
        return self.keep(results, 4)

    def vector(self) -> int:
        """Two vectors of noise, which become the results. Then memory, in three more.

        The buffer is not aligned to a vector, so the memory moves to its start at the end.
        """
        self.size, self.origin = VECTOR, "$r12"
        self.noise(VECTOR // 2)
        self.lines += [f"$r12 = A2_addi $r14, {3 * VECTOR - 1}"]
        self.lines += [f"$r12 = A2_andir $r12, {-VECTOR}"]
        for at in (0, VECTOR):
            self.lines.append(f"V6_vS32b_ai $r12, {at}, {self.fill('$v12')}")
        results = self.run()
        self.lines += [f"$v{12 + n} = V6_vL32b_ai $r12, {n * VECTOR}" for n in (0, 1)]
        self.lines.append("$v14 = V6_vd0")
        first = [0, 1] if "$w0" in results else [0, 14] if "$v0" in results else [14, 14]
        for index, number in enumerate((*first, 12, 13, 14)):
            self.lines.append(f"V6_vS32Ub_ai $r14, {index * VECTOR}, $v{number}")
        self.keep([r for r in results if r[1] == "r"], 4 * VECTOR)
        return 5 * VECTOR

    def case(self) -> Case:
        if {"block", "pointer"} & set(self.form):
            size = self.jump()
        elif self.opcode.startswith(("V6_", "PS_v", "PS_w")):
            size = self.vector()
        else:
            size = self.scalar()
        return Case(self.opcode, self.lines, size // 4)


def built(rng: Random, count: int, text: str, size: int = 0, **holes: str) -> Iterator[Case]:
    for hole, filling in holes.items():
        text = text.replace(f"<{hole}>", filling)
    for line in filter(None, text.splitlines()):
        names, operands = line.split(" :")
        for name in expand(names):
            for new in ("", "new") if "~" in name else ("",):
                opcode, form = name.replace("~", new), operands.replace("?", f"?{new}").split()
                for turn in range(count):
                    yield Builder(rng, turn, opcode, form, size).case()


def accesses(rng: Random, count: int) -> Iterator[Case]:
    sizes = {"b": 1, "h": 2, "f": 2, "i": 4, "d": 8}
    for kind in ("b", "ub", "h", "uh", "i", "d"):
        result = "D" if kind == "d" else "R"
        yield from built(rng, count, forms.LOADS, sizes[kind[-1]], T=f"r{kind}", R=result)
    for kind in ("b", "h", "f", "i", "d", "bnew", "hnew", "inew"):
        value = "d" if kind == "d" else kind[1:] or "r"
        yield from built(rng, count, forms.STORES, sizes[kind[0]], T=f"r{kind}", r=value)
    for kind, unit in zip("bhi", "bhw"):
        yield from built(rng, count, forms.UPDATES, sizes[kind], T=kind, U=unit)


def loops() -> Iterator[Case]:
    """Each counts its rounds."""
    own = {"0": ("lc0", "sa0", "usr"), "1": ("lc1", "sa1")}
    for opcode in expand("J2_loop{0,1}{i,r}{,ext}"):
        level, form = opcode[7], opcode[8:]
        # LLVM lists the registers of one loop for both levels of an extended form.
        listed = own[{"iext": "0", "rext": "1"}.get(form, level)]
        defs = ", ".join(f"implicit-def ${r}" for r in dict.fromkeys(listed + own[level]))
        lc, sa = f"$lc{level}", f"$sa{level}"
        end = (
            f"ENDLOOP{level} %bb.<loop>, implicit-def $pc, implicit-def {lc},"
            f" implicit {sa}, implicit {lc}"
        )
        for rounds in (0, 1, 2, 5):
            lines = [
                HERE,
                "$r0 = A2_tfrsi 0",
                f"$r1 = A2_tfrsi {rounds}",
                f"{opcode} %bb.<loop>, {'$r1' if form[0] == 'r' else rounds}, {defs}",
                "bb.<loop> (machine-block-address-taken):",
                "successors: %bb.<loop>, %bb.<done>",
                f"liveins: $r0, $r14, $r31, {lc}, {sa}",
                *packet("$r0 = A2_addi $r0, 1", end),
                "bb.<done>:",
                "liveins: $r0, $r14, $r31",
                "S2_storeri_io $r14, 0, $r0",
            ]
            lines = ["bb.<from>:", "successors: %bb.<loop>", "liveins: $r31", *lines]
            yield Case(opcode, lines, 1)
            if form == "r":
                yield Case(f"ENDLOOP{level}", lines, 1)


def frames(rng: Random) -> Iterator[Case]:
    """The stack is in the buffer for a moment."""
    allocate = (
        "$r29 = A2_addi $r14, 8",
        f"$r30 = A2_tfrsi {signed(word(rng))}",
        f"$r31 = A2_tfrsi {signed(word(rng))}",
        f"$r29 = S2_allocframe $r29, {8 * rng.randrange(2048)}, implicit-def $r30,"
        " implicit $framekey, implicit $framelimit, implicit $r30, implicit $r31",
        "$r0 = A2_sub $r29, $r14",
        "$r1 = A2_sub $r30, $r14",
        "$r2 = A2_tfr $r31",
    )
    deallocate = (
        "$r30 = A2_tfr $r14",
        "$d15 = L2_deallocframe $r30, implicit-def $r29, implicit $framekey",
        "$r0 = A2_sub $r29, $r14",
        "$d1 = A2_combinew $r31, $r30",
        "$r1 = A2_tfr $r3",
    )
    for opcode, body in (("S2_allocframe", allocate), ("L2_deallocframe", deallocate)):
        lines = [
            HERE,
            *put([rng.getrandbits(32), rng.getrandbits(32)]),
            *(f"$r{n - 20} = A2_tfr $r{n}" for n in (29, 30, 31)),
            *body,
            *(f"$r{n} = A2_tfr $r{n - 20}" for n in (29, 30, 31)),
            *(f"S2_storeri_io $r14, {8 + 4 * n}, $r{n}" for n in range(3)),
        ]
        yield Case(opcode, lines, 5)


def cases(rng: Random, count: int) -> dict[Machine, list[Case]]:
    # Accesses have many forms, and little that depends on their values.
    few = max(2, count // 4)
    return {
        PACKETS: [
            *built(rng, count, forms.SCALAR),
            *accesses(rng, few),
            *built(rng, count, forms.JUMPS),
            *(c for p in ("p0", "p1") for c in built(rng, count, forms.COMPOUNDS, P=p)),
            *built(rng, few, forms.VECTORS),
            *loops(),
            *frames(rng),
        ],
        PSEUDOS: list(built(rng, few, forms.PSEUDOS)),
    }


SUITE = Suite(
    cases=cases,
    untestable=frozenset(expand(forms.UNTESTABLE)),
    planted="target hexagon\nS2_asr_i_r (d s n) d = (s >> n) ^ 1\n",
    planted_opcode="S2_asr_i_r",
)
