"""ARM functions of any size, with faults planted in them.

A function is a chain of regions. A region has five blocks: a preheader, and a loop
around an if-else with a call on one side. Twenty regions make an outer loop, which
may also leave for the function's last block.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

REGION_BLOCKS = 5
OUTER_LOOP_REGIONS = 20
ALWAYS = "14, $noreg"
CALL = ("BL &callee, csr_aapcs, implicit-def dead $lr, implicit $sp, implicit killed $r0, "
        "implicit-def $sp, implicit-def $r0")


@dataclass(frozen=True)
class Region:
    index: int
    count: int
    fault: str | None

    def bb(self, offset: int) -> int:
        """The number of a block. The entry block comes before all regions."""
        return 1 + self.index * REGION_BLOCKS + offset

    def plant(self, rule: str, wrong: str, right: str = "") -> str:
        return wrong if self.fault == rule else right

    def branch(self, offset: int, target: int) -> str:
        """Ends a block, which otherwise falls through."""
        return f"Bcc %bb.{target}, 1, killed $cpsr\n    B %bb.{self.bb(offset + 1)}"

    def end_of_preheader(self, limit: str) -> str:
        """The first region of a group may leave, and the last may go round again."""
        place = self.index % OUTER_LOOP_REGIONS
        if place == 0:
            target = 1 + self.count * REGION_BLOCKS
        elif place == OUTER_LOOP_REGIONS - 1:
            target = self.bb(-place * REGION_BLOCKS)
        else:
            return f"B %bb.{self.bb(1)}"
        return f"CMPri {limit}, 7, {ALWAYS}, implicit-def $cpsr\n    {self.branch(0, target)}"


def physical_region(r: Region) -> str:
    return f"""
  bb.{r.bb(0)}:
    liveins: $r4, $r5
    $r6 = MOVi 0, {ALWAYS}, $noreg
    {r.end_of_preheader("$r5")}
  bb.{r.bb(1)}:
    liveins: $r4, $r5, $r6
    {r.plant("false-dead", "dead ")}$r0 = LDRi12 $r4, 0, {ALWAYS}
    CMPri {r.plant("early-kill", "killed ")}$r0, 0, {ALWAYS}, implicit-def $cpsr
    {r.branch(1, r.bb(3))}
  bb.{r.bb(2)}:
    liveins: $r0, $r4, $r5, $r6
    {CALL}
    B %bb.{r.bb(4)}
  bb.{r.bb(3)}:
    liveins: {r.plant("missing-live-in", "", "$r0, ")}$r4, $r5, $r6
    $r0 = ADDri killed $r0, 1, {ALWAYS}, $noreg{r.plant("missing-undef", ", implicit $r8")}
  bb.{r.bb(4)}:
    liveins: $r0, $r4, $r5, $r6
    STRi12 killed $r0, $r4, 0, {ALWAYS}
    $r6 = ADDri killed $r6, 1, {ALWAYS}, $noreg
    CMPrr $r6, $r5, {ALWAYS}, implicit-def $cpsr
    {r.branch(4, r.bb(1))}"""


def virtual_region(r: Region, address: str = "%0") -> str:
    first = 2 + r.index * 8
    zero, count, loaded, called, added, joined, step, unset = (f"%{first + n}" for n in range(8))
    return f"""
  bb.{r.bb(0)}:
    {zero}:gpr = MOVi 0, {ALWAYS}, $noreg
    {r.end_of_preheader("%1")}
  bb.{r.bb(1)}:
    {count}:gpr = PHI {zero}, %bb.{r.bb(0)}, {step}, %bb.{r.bb(4)}
    {r.plant("false-dead", "dead ")}{loaded}:gpr = LDRi12 {address}, 0, {ALWAYS}
    CMPri {r.plant("early-kill", "killed ")}{loaded}, 0, {ALWAYS}, implicit-def $cpsr
    {r.branch(1, r.bb(3))}
  bb.{r.bb(2)}:
    $r0 = COPY {loaded}
    {CALL}
    {called}:gpr = COPY killed $r0
    B %bb.{r.bb(4)}
  bb.{r.bb(3)}:
    {added}:gpr = ADDrr {loaded}, {r.plant("missing-def", f"{unset}:gpr", "%1")}, {ALWAYS}, $noreg
  bb.{r.bb(4)}:
    {joined}:gpr = PHI {called}, %bb.{r.bb(2)}, {added}, %bb.{r.bb(3)}
    STRi12 killed {joined}, %0, 0, {ALWAYS}
    {step}:gpr = ADDri {count}, 1, {ALWAYS}, $noreg
    CMPrr {step}, %1, {ALWAYS}, implicit-def $cpsr
    {r.branch(4, r.bb(1))}"""


def long_range_region(r: Region) -> str:
    """Each region of the second half reads a value from half a function earlier."""
    earlier = r.index - r.count // 2
    return virtual_region(r, f"%{2 + earlier * 8}" if earlier >= 0 else "%0")


@dataclass(frozen=True)
class Shape:
    name: str
    entry: str
    region: Callable[[Region], str]
    faults: tuple[str, ...]


FLAG_FAULTS = ("early-kill", "false-dead")
VIRTUAL_ENTRY = "%0:gpr = COPY $r0\n    %1:gpr = COPY $r1"
PHYSICAL = Shape("physical", "$r4 = COPY $r0\n    $r5 = COPY $r1", physical_region,
                 (*FLAG_FAULTS, "missing-live-in", "missing-undef"))
VIRTUAL = Shape("virtual", VIRTUAL_ENTRY, virtual_region, (*FLAG_FAULTS, "missing-def"))
LONG_RANGES = Shape("virtual, long ranges", VIRTUAL_ENTRY, long_range_region, VIRTUAL.faults)


def write_functions(path: Path, shape: Shape, blocks: int, functions: int = 1,
                    faults: int = 0) -> Counter[str]:
    """Each function has that many faults, evenly spread. Returns their number by rule."""
    count = blocks // REGION_BLOCKS
    planted = {n * count // faults: shape.faults[n % len(shape.faults)] for n in range(faults)}
    with path.open("w") as out:
        out.write('--- |\n  target triple = "armv7a-none-eabi"\n')
        out.writelines(f"  define void @f{n}(ptr, i32) {{ ret void }}\n" for n in range(functions))
        out.write("...\n")
        for number in range(functions):
            out.write(f"---\nname: f{number}\ntracksRegLiveness: true\nbody: |\n"
                      f"  bb.0:\n    liveins: $r0, $r1\n    {shape.entry}")
            for index in range(count):
                out.write(shape.region(Region(index, count, planted.get(index))))
            out.write(f"\n  bb.{1 + count * REGION_BLOCKS}:\n    BX_RET {ALWAYS}\n...\n")
    return Counter(list(planted.values()) * functions)
