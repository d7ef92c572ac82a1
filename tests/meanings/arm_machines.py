"""ARM, Thumb and MVE machines, and how a case's inputs and results get in and out.

$r7 points at the case's part of the buffer. $r6 and $r12 are scratch, and $r8 and $r9 keep
$sp and $lr. GHC's convention has no register to save for the caller.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from .harness import Emulated, signed

ALWAYS = "14, $noreg"
# qemu takes the start's FPSCR for every function: each NaN is to be the default one.
START = """
.syntax unified
.{mode}
.globl _start
.type _start, %function
_start:
  mov r0, #0x02000000
  vmsr fpscr, r0
{calls}
  mov r0, #1
  ldr r1, =buffer
  ldr r2, ={size}
  mov r7, #4 @ write
  svc #0
  mov r0, #0
  mov r7, #1 @ exit
  svc #0
"""


@dataclass(frozen=True)
class Arm(Emulated):
    @property
    def t2(self) -> str:
        return "t2" if self.triple.startswith("thumb") else ""

    def move(self, to: str, source: str) -> str:
        if self.t2:
            return f"{to} = tMOVr {source}, {ALWAYS}"
        return f"{to} = MOVr {source}, {ALWAYS}, $noreg"

    def constant(self, register: str, value: int) -> str:
        return f"{register} = {self.t2}MOVi32imm {signed(value)}"

    def operate(self, opcode: str, to: str, left: str, right: str | int) -> str:
        return f"{to} = {self.t2}{opcode} {left}, {right}, {ALWAYS}, $noreg"

    def point(self) -> str:
        """llc cannot encode half of a symbol with an offset."""
        return (
            f"$r7 = {self.t2}MOVi32imm @buffer\n$r6 = {self.t2}MOVi32imm <offset>\n"
            + self.operate("ADDrr", "$r7", "$r7", "$r6")
        )

    def put(self, register: str, index: int) -> str:
        if register[1] in "sd":
            return f"VSTR{register[1].upper()} {register}, $r7, {index}, {ALWAYS}"
        return f"{self.t2}STRi12 {register}, $r7, {4 * index}, {ALWAYS}"

    def fill(self, register: str, value: int) -> list[str]:
        low = self.constant("$r6", value)
        if register[1] == "s":
            return [low, f"{register} = VMOVSR $r6, {ALWAYS}"]
        if register[1] == "d":
            high = self.constant("$r12", value >> 32)
            return [low, high, f"{register} = VMOVDRR $r6, $r12, {ALWAYS}"]
        return [self.constant(register, value)]

    def set_flags(self, nzcv: int) -> list[str]:
        opcode = "t2MSR_M 2048" if self is MVE else "t2MSR_AR 8" if self.t2 else "MSR 8"
        write = f"{opcode}, $r6, {ALWAYS}, implicit-def $cpsr"
        return [self.constant("$r6", nzcv << 28), write]

    def get_flags(self) -> list[str]:
        """Into $r6."""
        opcode = "t2MRS_M 2048," if self is MVE else "t2MRS_AR" if self.t2 else "MRS"
        read = f"$r6 = {opcode} {ALWAYS}, implicit $cpsr"
        return [read, self.operate("ANDri", "$r6", "$r6", signed(0xF0000000))]

    def enter(self) -> list[str]:
        return ["liveins: $lr"]

    def leave(self) -> list[str]:
        return [f"{'t' if self.t2 else ''}BX_RET {ALWAYS}"]

    def store(self, words: Sequence[int]) -> list[str]:
        lines = [self.point()]
        for index, value in enumerate(words):
            lines += [self.constant("$r6", value), self.put("$r6", index)]
        return lines

    def start(self, functions: Sequence[str], size: int) -> str:
        calls = "\n".join(f"  bl {name}" for name in functions)
        return START.format(mode="thumb" if self.t2 else "arm", calls=calls, size=size)


def machine(name: str, triple: str, cpu: str, features: str) -> Arm:
    no_narrowing = (f"-t2-reduce-limit{n}=0" for n in ("", "2", "3"))
    return Arm(
        name=name,
        triple=triple,
        cpu=cpu,
        features=features,
        llc_options=("-O0", "-start-after=prologepilog", *no_narrowing),
        clang_options=(f"--target={triple}", f"-mcpu={cpu}"),
        qemu=("qemu-arm", "-cpu", "max"),
        calling_convention="ghccc",
    )


ARM = machine("arm", "armv8a-none-eabihf", "cortex-a53", "+neon,+fullfp16")
THUMB = machine("thumb", "thumbv8a-none-eabihf", "cortex-a53", "+neon,+fullfp16")
MVE = machine("mve", "thumbv8.1m.main-none-eabihf", "cortex-m55", "+mve")
