"""RISC-V's machines. $x31 points at the case's part of the buffer, and $x30 is scratch."""

from collections.abc import Sequence
from dataclasses import dataclass

from .harness import Emulated, signed

HERE = (
    "$x31 = LUI target-flags(riscv-hi) <here>",
    "$x31 = ADDI $x31, target-flags(riscv-lo) <here>",
)
SAVED = (1, 8, 9, *range(18, 28))  # In the order of Zcmp's lists.


@dataclass(frozen=True)
class RISCV(Emulated):
    xlen: int
    # Whether floats are kept in the integer registers, as with Zdinx.
    inx: bool

    @property
    def load(self) -> str:
        return "LD" if self.xlen == 64 else "LW"

    @property
    def save(self) -> str:
        return "SD" if self.xlen == 64 else "SW"

    def constant(self, register: str, value: int) -> str:
        half = 1 << self.xlen - 1
        return f"{register} = PseudoMovImm {(value + half) % (2 * half) - half}"

    def put(self, words: Sequence[int]) -> list[str]:
        return [
            line
            for index, value in enumerate(words)
            for line in (self.constant("$x30", signed(value)), f"SW $x30, $x31, {4 * index}")
        ]

    def enter(self) -> list[str]:
        # Neither side may depend on the rounding mode that a run starts with.
        live = ", ".join(f"$x{number}" for number in SAVED)
        return [f"liveins: {live}", "WriteFRMImm 0, implicit-def $frm"]

    def leave(self) -> list[str]:
        return ["PseudoRET"]

    def store(self, words: Sequence[int]) -> list[str]:
        return [*HERE, *self.put(words)]

    def start(self, functions: Sequence[str], size: int) -> str:
        write = ("li a0, 1", "la a1, buffer", f"li a2, {size}", "li a7, 64", "ecall")
        leave = ("li a0, 0", "li a7, 93", "ecall")
        calls = (f"call {name}" for name in functions)
        return "\n".join((".globl _start", "_start:", *calls, *write, *leave, ""))


def machine(xlen: int, inx: bool = False, start: str = "before=postrapseudos") -> RISCV:
    triple = f"riscv{xlen}-unknown-linux-gnu"
    floats = "+zdinx" if inx else "+d,+zfh"
    cpu = "f=false,d=false,zfinx=true,zdinx=true" if inx else "Zfh=true"
    return RISCV(
        name=f"riscv{xlen}{'-zdinx' * inx}-{start.partition('=')[2]}",
        triple=triple,
        cpu=f"generic-rv{xlen}",
        features=f"+m,+zba,+zbb,+zbs,+zbkb,{floats}",
        calling_convention="",
        llc_options=("-O0", f"-start-{start}"),
        clang_options=(f"--target={triple}", f"-march=rv{xlen}im", "-mno-relax"),
        qemu=(f"qemu-riscv{xlen}", "-cpu", f"rv{xlen},zbkb=true,{cpu}"),
        xlen=xlen,
        inx=inx,
    )
