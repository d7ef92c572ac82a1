"""Hexagon's machines. $r14 points at the case's part of the buffer, and $r13 is scratch."""

import re
from collections.abc import Sequence
from dataclasses import replace

from execution.targets import HEXAGON

from .harness import Emulated, signed

HERE = "$r14 = A2_tfrsi <here>"


def put(words: Sequence[int]) -> list[str]:
    """Stores from r14 on. An offset reaches 64 words."""
    lines = []
    for index, value in enumerate(words):
        if index % 64 == 0:
            lines.append(f"$r13 = A2_addi $r{13 if index else 14}, {256 * bool(index)}")
        lines.append(f"S4_storeiri_io $r13, {index % 64 * 4}, {signed(value)}")
    return lines


class Hexagon(Emulated):
    def enter(self) -> list[str]:
        return ["liveins: $r31"]

    def leave(self) -> list[str]:
        return ["PS_jmpret $r31, implicit-def $pc"]

    def store(self, words: Sequence[int]) -> list[str]:
        return [HERE, *put(words)]

    def start(self, functions: Sequence[str], size: int) -> str:
        write = ("r0 = #1", "r1 = ##buffer", f"r2 = ##{size}", "r6 = #64", "trap0(#1)")
        leave = ("r0 = #0", "r6 = #93", "trap0(#1)")
        calls = (f"call {name}" for name in functions)
        return "\n".join((".globl _start", "_start:", *calls, *write, *leave, ""))


PACKETS = Hexagon(
    name="hexagon",
    triple="hexagon-unknown-linux-musl",
    cpu="hexagonv67",
    features="+hvxv66,+hvx-length128b",
    calling_convention="",
    llc_options=(*HEXAGON.llc_options, "-start-after=hexagon-packetizer"),
    clang_options=HEXAGON.clang_options,
    qemu=(HEXAGON.qemu,),
)
PSEUDOS = replace(
    PACKETS,
    name="hexagon-pseudos",
    llc_options=(*HEXAGON.llc_options, "-O0", "-start-before=postrapseudos"),
)


def packet(*members: str) -> list[str]:
    """A bundle, with the header that its members call for."""
    if len(members) == 1:
        return list(members)
    header: dict[str, None] = {}
    for member in members:
        results, _, rest = member.rpartition(" = ")
        for register in re.findall(r"\$\w+", results):
            header[f"implicit-def {register}"] = None
        for flag, register in re.findall(r"(implicit-def |internal |)(\$\w+)", rest):
            if flag != "internal ":
                header[f"{flag or 'implicit '}{register}"] = None
    return [f"BUNDLE {', '.join(header)} {{", *members, "}"]
