"""An ARM function of any size, before and after a pass, and IR of any size.

Each shape takes a number of instructions and a side, and yields lines. The sides
differ throughout, so that no comparison of text can stand in for following values.
The broken side is the later one with a single wrong read at the end.
"""

from collections.abc import Callable, Iterator
from enum import Enum
from pathlib import Path

from .generate import ALWAYS

Side = Enum("Side", "BEFORE AFTER BROKEN")
PairShape = Callable[[int, Side], Iterator[str]]


def start(*stack: str) -> Iterator[str]:
    yield from ("---", "name: f", "tracksRegLiveness: true", *stack, "body: |", "  bb.0:")
    yield "    liveins: $r0, $r1"


def finish(side: Side, right: str, wrong: str) -> Iterator[str]:
    yield f"    STRi12 {wrong if side is Side.BROKEN else right}, $r0, 0, {ALWAYS}"
    yield f"    BX_RET {ALWAYS}"


def chain(size: int, side: Side, offset: Callable[[int], int]) -> Iterator[str]:
    """One block that sums loads. The pass renames the temporary and forwards a copy."""
    yield from start()
    loaded, read = ("$r2", "$r3") if side is Side.BEFORE else ("$r12", "$r12")
    for n in range(size // 4):
        yield f"    {loaded} = LDRi12 $r0, {offset(n)}, {ALWAYS}"
        if loaded != read:
            yield f"    {read} = COPY {loaded}"
        yield f"    $r1 = ADDrr $r1, {read}, {ALWAYS}, $noreg"
        yield f"    STRi12 $r1, $r0, {offset(n // 4096)}, {ALWAYS}"
    yield f"    $r2 = MVNr $r1, {ALWAYS}, $noreg"
    yield from finish(side, "$r2", "$r1")


def long_block(size: int, side: Side) -> Iterator[str]:
    return chain(size, side, lambda n: n % 4096)


def look_alikes(size: int, side: Side) -> Iterator[str]:
    return chain(size, side, lambda n: 0)


def long_ranges(size: int, side: Side) -> Iterator[str]:
    """Blocks that may be skipped. Each value is read half a function later, where the
    pass has removed a copy of it."""
    yield from start()
    yield from ("    %0:gpr = COPY $r0", "    %1:gpr = COPY $r1")
    count = size // 6
    for n in range(count):
        value, copy = f"%{2 + 2 * n}", f"%{3 + 2 * n}"
        earlier = f"%{2 + 2 * (n - count // 2)}" if n >= count // 2 else "%1"
        yield f"  bb.{2 * n + 1}:"
        yield f"    {value}:gpr = LDRi12 %0, {n % 4096}, {ALWAYS}"
        yield f"    CMPri {value}, {n // 4096}, {ALWAYS}, implicit-def $cpsr"
        yield f"    Bcc %bb.{2 * n + 3}, 1, $cpsr"
        yield f"    B %bb.{2 * n + 2}"
        yield f"  bb.{2 * n + 2}:"
        if side is Side.BEFORE:
            yield f"    {copy}:gpr = COPY {earlier}"
        yield f"    STRi12 {copy if side is Side.BEFORE else earlier}, {value}, 0, {ALWAYS}"
    yield from (f"  bb.{2 * count + 1}:", "    $r0 = COPY %0")
    yield from finish(side, "%2", "%4")


def spill_slots(size: int, side: Side) -> Iterator[str]:
    """Register allocation: all values are live at once, and each gets its own slot."""
    count = size // 4
    if side is Side.BEFORE:
        yield from start()
        yield from (f"    %{n}:gpr = LDRi12 $r0, {n % 4096}, {ALWAYS}" for n in range(count))
        yield from (f"    $r1 = EORrr $r1, %{n}, {ALWAYS}, $noreg" for n in range(count))
    else:
        yield from start("stack:", *(f"  - {{ id: {n}, type: spill-slot, size: 4, alignment: 4 }}"
                                     for n in range(count)))
        for n in range(count):
            yield f"    $r2 = LDRi12 $r0, {n % 4096}, {ALWAYS}"
            yield f"    STRi12 $r2, %stack.{n}, 0, {ALWAYS} :: (store (s32) into %stack.{n})"
        for n in range(count):
            yield f"    $r3 = LDRi12 %stack.{n}, 0, {ALWAYS} :: (load (s32) from %stack.{n})"
            yield f"    $r1 = EORrr $r1, $r3, {ALWAYS}, $noreg"
    yield from finish(side, "$r1", "$r3")


PAIRS: dict[str, PairShape] = {
    "one long block": long_block,
    "look-alike instructions": look_alikes,
    "many blocks, long ranges": long_ranges,
    "many spill slots": spill_slots,
}
TRIPLE = 'target triple = "armv7a-none-eabi"'


def write_side(path: Path, shape: PairShape, size: int, side: Side) -> None:
    with path.open("w") as out:
        out.write(f"--- |\n  {TRIPLE}\n  define void @f(ptr, i32) {{ ret void }}\n...\n")
        out.writelines(f"{line}\n" for line in shape(size, side))
        out.write("...\n")


def write_ir(path: Path, size: int) -> None:
    """One function of short blocks and short ranges, on which llc is about linear."""
    with path.open("w") as out:
        out.write(f"{TRIPLE}\ndeclare i32 @next(i32, i32)\n"
                  "define i32 @f(ptr %p, i32 %v0) nounwind {\n  br label %b0\n")
        steps, count = 16, size // 56
        for block in range(count):
            out.write(f"b{block}:\n  %w{block}.0 = load volatile i32, ptr %p\n")
            for step in range(steps):
                at = f"{block}.{step}"
                out.write(f"  %l{at} = load volatile i32, ptr %p\n"
                          f"  %m{at} = mul i32 %l{at}, %w{at}\n"
                          f"  %w{block}.{step + 1} = xor i32 %m{at}, {step + 1}\n")
            out.write(f"  %v{block + 1} = call i32 @next(i32 %w{block}.{steps}, i32 %v{block})\n"
                      f"  %c{block} = icmp eq i32 %v{block + 1}, 0\n"
                      f"  br i1 %c{block}, label %b{block}, label %b{block + 1}\n")
        out.write(f"b{count}:\n  ret i32 %v{count}\n}}\n")
