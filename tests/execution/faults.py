"""Damage for any code. Each kind lists the faults that it could put in a function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import partial

from .mir import Block, Bundle, Function, Instruction, Operand
from .targets import Units


class Refusal(Enum):
    """Whether mirfix should refuse to repair a fault."""

    WRONG = 0
    ALLOWED = 1
    REQUIRED = 2


@dataclass(frozen=True)
class Fault:
    description: str
    apply: Callable[[], None]
    refusal: Refusal = Refusal.WRONG
    # A real instruction is gone, so an assumed repair may give a wrong result.
    loses_code: bool = False


Kind = Callable[[Function], Iterator[Fault]]


def describe(function: Function, block: Block, what: str, at: object = None) -> str:
    place = f" in '{' '.join(str(at).split())}'" if at else ""
    return f"{function.name}, {block.name}: {what}{place}"


def refusal_if_unwritten(
    function: Function, block: Block, instruction: Instruction, units: Units
) -> Refusal:
    """Without its placeholder, a register that a call last wrote looks clobbered."""
    before = block.code[: block.code.index(instruction)]
    work = [(block, before, u) for u in units - function.target.callee_saved]
    work += [(block, before, u) for u in units & {"lr"}]
    seen = set()
    while work:
        block, code, unit = work.pop()
        for earlier in reversed(code):
            if unit in function.units(earlier.defs):
                if earlier.is_call and unit == "lr":
                    return Refusal.ALLOWED
                break
            if earlier.is_call and not function.is_terminator(earlier):
                return Refusal.ALLOWED
        else:
            for other in function.predecessors(block):
                if (other, unit) not in seen:
                    seen.add((other, unit))
                    work.append((other, other.code, unit))
    return Refusal.WRONG


def add_flag(instruction: Instruction, operand: Operand, flag: str) -> None:
    """A bundle's header gets the flag too, as it would from finalizeBundle."""
    operand.flags.add(flag)
    if isinstance(instruction, Bundle) and "internal" not in operand.flags:
        for summary in instruction.operands:
            if (summary.register, summary.is_def) == (operand.register, operand.is_def):
                summary.flags.add(flag)


def added_flags(
    function: Function, flag: str, select: Callable[[Instruction], list[Operand]]
) -> Iterator[Fault]:
    for block, instruction in function.instructions():
        for operand in select(instruction):
            if flag not in operand.flags and function.units([operand]):
                what = f"'{flag}' on ${operand.register}"
                yield Fault(
                    describe(function, block, what, instruction),
                    partial(add_flag, instruction, operand, flag),
                )


def wrong_kill(function: Function) -> Iterator[Fault]:
    return added_flags(function, "killed", lambda instruction: instruction.reads)


def wrong_dead(function: Function) -> Iterator[Fault]:
    return added_flags(function, "dead", lambda instruction: instruction.defs)


def dropped_live_ins(function: Function, only_unread: bool) -> Iterator[Fault]:
    for block in function.blocks[1:]:
        read = function.units([o for i in block.code for o in i.reads])
        for live_in in block.live_ins:
            if not (only_unread and function.listed_units(live_in) & read):
                yield Fault(
                    describe(function, block, f"live-in {live_in} dropped"),
                    partial(block.live_ins.remove, live_in),
                )


def dropped_live_in(function: Function) -> Iterator[Fault]:
    return dropped_live_ins(function, only_unread=False)


def dropped_passing_live_in(function: Function) -> Iterator[Fault]:
    """The value only passes through the block, so LLVM's verifier is content."""
    return dropped_live_ins(function, only_unread=True)


def given_up_before(
    function: Function, block: Block, reader: Instruction, units: Units
) -> Iterator[Fault]:
    """The ways to say, within the block, that the reader's value is not wanted."""
    for earlier in reversed(block.code[: block.code.index(reader)]):
        writes = [o for o in earlier.defs if function.units([o]) & units]
        reads = [o for o in earlier.reads if function.units([o]) & units]
        flag = "dead" if writes else "killed"
        for operand in writes[-1:] or reads[-1:]:
            if flag not in operand.flags:
                what = f"'{flag}' on ${operand.register}"
                yield Fault(
                    describe(function, block, what, earlier),
                    partial(add_flag, earlier, operand, flag),
                )
        if writes:
            return
    for live_in in block.live_ins if block is not function.blocks[0] else ():
        if function.listed_units(live_in) & units:
            yield Fault(
                describe(function, block, f"live-in {live_in} dropped"),
                partial(block.live_ins.remove, live_in),
            )


def narrowed_live_in(function: Function) -> Iterator[Fault]:
    for block in function.blocks[1:]:
        for index, live_in in enumerate(block.live_ins):
            units = function.listed_units(live_in)
            if len(units) < 2:
                continue
            register = live_in.partition(":")[0]
            masked = [f"{register}:0x{lane:016X}" for lane in function.target.lanes]
            for part in masked or [f"${unit}" for unit in sorted(units)]:
                yield Fault(
                    describe(function, block, f"live-in {live_in} is now {part}"),
                    partial(block.live_ins.__setitem__, index, part),
                )


def deleted_placeholder(function: Function) -> Iterator[Fault]:
    for block, instruction in function.instructions():
        if instruction.opcode in ("IMPLICIT_DEF", "KILL"):
            units = function.units(instruction.defs) - function.units(instruction.reads)
            yield Fault(
                describe(function, block, f"'{instruction}' deleted"),
                partial(block.code.remove, instruction),
                refusal_if_unwritten(function, block, instruction, units),
            )


def lost_super_def(function: Function) -> Iterator[Fault]:
    """Only the half that the instruction really writes stays defined."""
    for block, instruction in function.instructions():
        written = function.units(instruction.results)
        for operand in instruction.operands:
            whole = function.units([operand])
            if operand.is_def and written and written < whole:
                what = f"implicit-def ${operand.register} lost"
                yield Fault(
                    describe(function, block, what, instruction),
                    partial(instruction.operands.remove, operand),
                    refusal_if_unwritten(function, block, instruction, whole - written),
                )


def value_in_caller_saved(function: Function) -> Iterator[Fault]:
    """A value that is read after a call crosses it in a scratch register."""

    def move(block: Block, call: Instruction, unit: str) -> None:
        scratch = function.target.scratch
        index = block.code.index(call)
        block.code.insert(index + 1, Instruction(f"${unit} = COPY killed ${scratch}"))
        block.code.insert(index, Instruction(f"${scratch} = COPY killed ${unit}"))

    for block, call in function.instructions():
        if call.is_call and not function.is_terminator(call):
            kept = read_after(function, block, call) & function.target.callee_saved
            for unit in sorted(u for u in kept if u.startswith("r")):
                what = f"${unit} moved to ${function.target.scratch}"
                yield Fault(
                    describe(function, block, what, call),
                    partial(move, block, call, unit),
                    Refusal.REQUIRED,
                )


def overwritten_value(function: Function) -> Iterator[Fault]:
    """A dead def lands between a def and its first read."""
    for block, instruction in function.instructions():
        if instruction.opcode in ("IMPLICIT_DEF", "KILL"):
            continue
        for result in instruction.results:
            unit = result.register
            if "dead" in result.flags or not unit.startswith("r"):
                continue
            if unit in read_after(function, block, instruction):
                clobber = Instruction("dead " + function.target.overwrite(unit))
                index = block.code.index(instruction) + 1
                yield Fault(
                    describe(function, block, f"${unit} overwritten", instruction),
                    partial(block.code.insert, index, clobber),
                    Refusal.REQUIRED,
                )


def read_after(function: Function, block: Block, instruction: Instruction) -> Units:
    """The units whose values a later explicit operand in the block reads."""
    read = Units()
    for later in reversed(block.code[block.code.index(instruction) + 1 :]):
        read -= function.units(later.defs)
        if later.opcode != "KILL":
            explicit = [o for o in later.reads if "implicit" not in o.flags]
            read |= function.units(explicit)
    return read
