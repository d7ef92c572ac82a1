"""X86's machines. A base register points at the case's part of the buffer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .harness import Emulated, signed


@dataclass(frozen=True)
class X86(Emulated):
    bits: int = 64

    def wide(self, name: str) -> str:
        """`$rsi` or `$esi` for `si`."""
        return f"${'r' if self.bits == 64 else 'e'}{name}"

    def at(self, offset: int) -> str:
        return f"{self.wide('si')}, 1, $noreg, {offset}, $noreg"

    def here(self) -> str:
        if self.bits == 64:
            return "$rsi = LEA64r $rip, 1, $noreg, <here>, $noreg"
        return "$esi = MOV32ri <here>"

    def put(self, offset: int, words: Sequence[int]) -> list[str]:
        return [f"MOV32mi {self.at(offset + 4 * i)}, {signed(w)}" for i, w in enumerate(words)]

    def enter(self) -> list[str]:
        return []

    def leave(self) -> list[str]:
        return [f"RET{self.bits}"]

    def store(self, words: Sequence[int]) -> list[str]:
        return [self.here(), *self.put(0, words)]

    def start(self, functions: Sequence[str], size: int) -> str:
        if self.bits == 64:
            write = f"mov $1,%eax; mov $1,%edi; mov $buffer,%esi; mov ${size},%edx; syscall"
            leave = "mov $60,%eax; mov $0,%edi; syscall"
        else:
            write = f"mov $4,%eax; mov $1,%ebx; mov $buffer,%ecx; mov ${size},%edx; int $128"
            leave = "mov $1,%eax; mov $0,%ebx; int $128"
        calls = (f"call {name}" for name in functions)
        return "\n".join((".globl _start", "_start:", *calls, write, leave, ""))


AVX = X86(
    name="x86_64",
    triple="x86_64-linux-gnu",
    cpu="haswell",
    features="",
    calling_convention="ghccc",
    llc_options=("-O0", "-start-before=postrapseudos", "-x86-use-vzeroupper=0"),
    clang_options=("-target", "x86_64-linux-gnu"),
    qemu=("qemu-x86_64", "-cpu", "max"),
)
I386 = replace(
    AVX,
    name="i386",
    triple="i386-linux-gnu",
    clang_options=("-target", "i386-linux-gnu"),
    qemu=("qemu-i386", "-cpu", "max"),
    bits=32,
)
