"""What the test knows of each target: its tools' options and its registers."""

import re
from dataclasses import dataclass, replace
from typing import Callable

# A register is the set of its smallest parts, named as in MIR without the '$'.
Units = frozenset[str]


def numbered(prefix: str, first: int, count: int) -> Units:
    return frozenset(f"{prefix}{first + i}" for i in range(count))


def arm_units(register: str) -> Units:
    if "_" in register:
        return Units().union(*map(arm_units, register.split("_")))
    match = re.fullmatch(r"([dq])(\d+)", register)
    if not match:
        return Units([register])
    number = int(match[2])
    if match[1] == "q":
        return arm_units(f"d{2 * number}_d{2 * number + 1}")
    return numbered("s", 2 * number, 2) if number < 16 else Units([register])


def hexagon_units(register: str) -> Units:
    match = re.fullmatch(r"d(\d+)", register)
    return numbered("r", 2 * int(match[1]), 2) if match else Units([register])


@dataclass(frozen=True)
class Target:
    name: str
    clang_options: tuple[str, ...]
    llc_options: tuple[str, ...]
    qemu: str
    units: Callable[[str], Units]
    # The lane masks of a pair's low and high half, if live-in lists use them.
    lanes: tuple[int, ...]
    caller_saved: Units
    callee_saved: Units
    conditions: Units
    # A caller-saved register that never carries an argument.
    scratch: str
    # By a unit's first letter, an instruction that writes a constant to it.
    constants: dict[str, str]
    # An instruction that writes the condition named '{}', and marks it dead.
    compare: str
    terminators: str
    # Matches somewhere in the text of a predicated instruction.
    predicated: str
    # The pass after which there are bundles, if there is one.
    bundler: str = ""
    # Whether a bundle's members run at once, and not one after the other.
    packets: bool = False

    @property
    def allocatable(self) -> Units:
        return self.caller_saved | self.callee_saved | self.conditions

    def overwrite(self, unit: str) -> str:
        return f"${unit} = {self.constants[unit[0]]}"


ARM_FLOATS = {"s": "FCONSTS 37, 14, $noreg", "d": "FCONSTD 37, 14, $noreg"}

ARM = Target(
    name="arm",
    clang_options=("--target=armv7a-linux-gnueabihf", "-mfpu=neon"),
    llc_options=(),
    qemu="qemu-arm",
    units=arm_units,
    lanes=(),
    caller_saved=(
        numbered("r", 0, 4) | {"r12"} | numbered("s", 0, 16) | numbered("d", 16, 16)
    ),
    callee_saved=numbered("r", 4, 8) | {"lr"} | numbered("s", 16, 16),
    conditions=Units(["cpsr"]),
    scratch="r12",
    constants=dict.fromkeys("rl", "MOVi 165, 14, $noreg, $noreg") | ARM_FLOATS,
    compare="CMPri $sp, 0, 14, $noreg, implicit-def dead ${}",
    terminators=r"(t2?)?(B|Bcc|BR_JT\w*|TAILJMP\w*)|\w+_RET|TCRETURN\w+",
    predicated=r"CC::(?!al)",
)

THUMB = replace(
    ARM,
    name="thumb",
    clang_options=(*ARM.clang_options, "-mthumb"),
    constants=dict.fromkeys("rl", "t2MOVi 165, 14, $noreg, $noreg") | ARM_FLOATS,
    compare="t2CMPri $sp, 0, 14, $noreg, implicit-def dead ${}",
    # llc has no name for the pass that makes IT blocks. This is the next one.
    bundler="postmisched",
)

# qemu 7.2 runs nothing newer than V67, and lld has no small-data relocations.
HEXAGON = Target(
    name="hexagon",
    clang_options=("--target=hexagon-unknown-linux-musl", "-mv67", "-G0"),
    llc_options=("-mcpu=hexagonv67", "-hexagon-small-data-threshold=0"),
    qemu="qemu-hexagon",
    units=hexagon_units,
    lanes=(2, 1),
    caller_saved=numbered("r", 0, 16) | {"r28"},
    callee_saved=numbered("r", 16, 12),
    conditions=numbered("p", 0, 4),
    scratch="r14",
    constants={"r": "A2_tfrsi 165"},
    compare="dead ${} = C2_cmpeqi $r29, 0",
    terminators=r"J\d_\w*jump\w*|PS_(jmpret|tailcall)\w*|L4_return\w*|ENDLOOP\d+",
    predicated=r"\b(A2_tfrp?[tf](new)?|C2_cmove\w+|[ALS]\d_p[a-z]+[tf](new)?(_\w+)?) ",
    bundler="hexagon-packetizer",
    packets=True,
)

TARGETS = (ARM, THUMB, HEXAGON)
