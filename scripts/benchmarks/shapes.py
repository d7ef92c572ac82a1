"""Small ARM files that are extreme in one way, and whose faults grow with their size.

`KILLED` and `DEAD` stand for wrong flags, so that each shape also has a form without them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

ALWAYS = "14, $noreg, $noreg"
RETURN = "BX_RET 14, $noreg, implicit $r0"
ADD = f"$r0 = ADDrr killed $r0, KILLED $r1, {ALWAYS}"
Lines = Iterable[str]


def function(lines: Lines, name: str = "f") -> Lines:
    yield f"---\nname: {name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $r0, $r1"
    yield from (f"  {line}" if line.startswith("bb.") else f"    {line}" for line in lines)
    yield f"    {RETURN}\n..."


def kills(n: int) -> Lines:
    return function([ADD] * n)


def dead_defs(n: int) -> Lines:
    return function([f"DEAD $r0 = ADDrr $r0, $r1, {ALWAYS}"] * n)


def functions(n: int) -> Lines:
    for index in range(n):
        yield from function([ADD] * 2, f"f{index}")


def wide_phi(n: int) -> Lines:
    arms = range(1, n + 1)
    lines = ["successors: " + ", ".join(f"%bb.{arm}" for arm in arms), "BX $r0"]
    for arm in arms:
        lines += [f"bb.{arm}:", f"DEAD %{arm}:gpr = MOVi 1, {ALWAYS}", f"B %bb.{n + 1}"]
    inputs = ", ".join(f"%{arm}, %bb.{arm}" for arm in arms)
    return function([*lines, f"bb.{n + 1}:", f"%0:gpr = PHI {inputs}", "$r0 = COPY %0"])


def wide_instruction(n: int) -> Lines:
    defs = [f"%{index}:gpr = COPY $r0" for index in range(n)]
    return function([*defs, *(f"$r0 = MOVr $r0, {ALWAYS}" + "".join(f", implicit {flag}%{index}" for index in range(n))
                              for flag in ("KILLED ", ""))])


def wide_mentions(n: int) -> Lines:
    return function([f"$r0 = MOVr $r0, {ALWAYS}" + ", implicit $r2" * n])


def wide_live_ins(n: int) -> Lines:
    return function(["bb.1:", "liveins: $r0" + ", $r2, $r3" * n, ADD])


def long_ranges(n: int) -> Lines:
    """Each register is defined in a block of its own, and read after a chain of loops."""
    lines = []
    for index in range(n):
        head = 3 * index + 1
        lines += [f"bb.{head}:", f"DEAD %{index}:gpr = MOVi 1, {ALWAYS}",
                  f"bb.{head + 1}:", f"Bcc %bb.{head + 3}, 1, undef $cpsr",
                  f"bb.{head + 2}:", f"B %bb.{head + 1}"]
    return function([*lines, f"bb.{3 * n + 1}:", *(f"$r0 = COPY %{index}" for index in range(n))])


def long_killed_ranges(n: int) -> Lines:
    lines = [f"%{index}:gpr = COPY $r0" for index in range(n)]
    for index in range(n):
        lines += [f"bb.{index + 1}:", f"$r0 = COPY KILLED %{index}"]
    return function([*lines, f"bb.{n + 1}:", *(f"$r0 = COPY %{index}" for index in range(n))])


def killing_blocks(n: int) -> Lines:
    return function(line for index in range(n) for line in (f"bb.{index + 1}:", "liveins: $r0, $r1", ADD))


def bundle(member: str) -> Callable[[int], Lines]:
    return lambda n: function(["BUNDLE implicit-def $r0, implicit-def $r2, implicit $r0, implicit $r1 {",
                               f"$r2 = MOVi 1, {ALWAYS}", *[member] * n, "}"])


def empty_mentions(n: int) -> Lines:
    return function([f"$r0 = MOVr $r0, {ALWAYS}, implicit $r2"] * n)


def empty_virtual_mentions(n: int) -> Lines:
    return function([f"$r0 = MOVr $r0, {ALWAYS}, implicit %0:gpr"] * n)


def passed_on(n: int) -> Lines:
    return function(line for index in range(n) for line in
                    (f"bb.{index + 1}:", "liveins: $r0", "$r2 = KILL $r2"))


@dataclass(frozen=True)
class Extreme:
    name: str
    lines: Callable[[int], Lines]
    size: int

    def write(self, path: Path, scale: int, wrong: bool = True) -> None:
        with path.open("w") as out:
            out.write("# RUN: llc -mtriple=armv7-none-eabihf\n")
            for line in self.lines(scale * self.size):
                for flag in "KILLED ", "DEAD ":
                    line = line.replace(flag, flag.lower() * wrong)
                out.write(line + "\n")


EXTREMES = [
    Extreme("early kills in one block", kills, 2000),
    Extreme("dead defs in one block", dead_defs, 2000),
    Extreme("an early kill in each block", killing_blocks, 2000),
    Extreme("an early kill in each function", functions, 1000),
    Extreme("a wide PHI of dead defs", wide_phi, 1000),
    Extreme("early kills on one line", wide_instruction, 1000),
    Extreme("empty mentions on one line", wide_mentions, 1000),
    Extreme("a wide live-in list", wide_live_ins, 1000),
    Extreme("long ranges, marked dead", long_ranges, 1000),
    Extreme("long ranges, killed on the way", long_killed_ranges, 1000),
    Extreme("a bundle of early kills", bundle(f"$r0 = ADDrr $r0, KILLED $r1, {ALWAYS}"), 2000),
    Extreme("a bundle that lacks `internal`", bundle(f"$r2 = ADDrr $r2, $r1, {ALWAYS}"), 2000),
    Extreme("a bundle of empty mentions", bundle(f"$r0 = MOVr $r1, {ALWAYS}, implicit $r3"), 2000),
    Extreme("empty mentions", empty_mentions, 2000),
    Extreme("empty mentions, virtual", empty_virtual_mentions, 2000),
    Extreme("empty mentions, passed on", passed_on, 2000),
]
