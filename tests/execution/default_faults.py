"""Scratch defs, lost defs and half registers: what tempts a repair to hide a loss.

Each fault leaves a read that the flags and lists do not provide for. One that
leaves them consistent is a matter for the family 'miscompiles'.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from .faults import add_flag, describe
from .mir import Block, Bundle, Function, Instruction, Operand
from .miscompiles import COPIES, is_word, spill_slots, unbundled
from .targets import Units

PLACEHOLDERS = ("IMPLICIT_DEF", "KILL")
CONDITION = re.compile(r"(\d+) /\* CC::\w+ \*/")


@dataclass(frozen=True)
class Loss:
    description: str
    apply: Callable[[], None]
    register: str  # Whose value is at stake.


def touching(function: Function, operands: list[Operand], units: Units) -> list[Operand]:
    return [o for o in operands if function.units([o]) & units]


def listed(function: Function, block: Block) -> Units:
    return Units().union(*map(function.listed_units, block.live_ins))


def clobbers(function: Function, instruction: Instruction, units: Units) -> bool:
    returns = instruction.is_call and not function.is_terminator(instruction)
    return returns and not units <= function.target.callee_saved


def next_reader(
    function: Function, block: Block, start: int, units: Units
) -> Instruction | None:
    """The block's first instruction to read what the units hold at the position."""
    for later in block.code[start:]:
        if touching(function, later.reads, units):
            return None if later.opcode in PLACEHOLDERS else later
        if touching(function, later.defs, units) or clobbers(function, later, units):
            break
    return None


def is_needed(function: Function, block: Block, start: int, units: Units) -> bool:
    """Whether the block reads the value at the position, or hands it on."""
    rest = block.code[start:]
    if any(touching(function, i.defs, units) or clobbers(function, i, units) for i in rest):
        return bool(next_reader(function, block, start, units))
    return bool(next_reader(function, block, start, units)) or any(
        units & listed(function, b) and next_reader(function, b, 0, units)
        for b in function.blocks
        if block.precedes(b)
    )


# Scratch defs


def scratch(function: Function, block: Block, index: int, unit: str) -> Loss:
    target = function.target
    is_flag = unit in target.conditions
    text = target.compare.format(unit) if is_flag else "dead " + target.overwrite(unit)
    return Loss(
        describe(function, block, f"'{text}' inserted before '{block.code[index].head}'"),
        partial(block.code.insert, index, Instruction(text)),
        unit,
    )


def scratch_over_argument(function: Function) -> Iterator[Loss]:
    entry = function.blocks[0]
    for unit in sorted(listed(function, entry) & function.target.caller_saved):
        if entry.code and is_needed(function, entry, 0, Units([unit])):
            yield scratch(function, entry, 0, unit)


def between_reads(function: Function, units: Units) -> Iterator[Loss]:
    """The def follows a read, or the branch that read it in the block before."""
    for block, reader in function.instructions():
        if function.is_terminator(reader):
            successors = [b for b in function.blocks if block.precedes(b)]
            places = [(b, 0) for b in successors if function.predecessors(b) == [block]]
        else:
            places = [(block, block.code.index(reader) + 1)]
        kept = function.units(reader.reads) - function.units(reader.defs)
        for unit in sorted(kept & units):
            for place, index in places:
                if next_reader(function, place, index, Units([unit])):
                    yield scratch(function, place, index, unit)


def scratch_between_reads(function: Function) -> Iterator[Loss]:
    words = Units(u for u in function.target.allocatable if is_word(function, u))
    return between_reads(function, words)


def flags_between_readers(function: Function) -> Iterator[Loss]:
    return between_reads(function, function.target.conditions)


# Lost defs


class Origin(Enum):
    VALUE = auto()  # An argument, or what the function wrote.
    CALLER = auto()  # What the function has saved for its caller.
    NOTHING = auto()  # Never written, or clobbered by a call.


def origins(function: Function, block: Block, end: int, units: Units) -> set[Origin]:
    """What the units hold on the paths to the position, whatever the flags say."""
    entry, found = function.blocks[0], set()
    work, seen = [(block, block.code[:end])], set()
    while work:
        block, code = work.pop()
        for earlier in reversed(code):
            if touching(function, earlier.defs, units):
                found.add(Origin.VALUE)
                break
            if clobbers(function, earlier, units):
                found.add(Origin.NOTHING)
                break
        else:
            if block is entry and not units & listed(function, entry):
                found.add(Origin.NOTHING)
            elif block is entry:
                saved = units <= function.target.callee_saved
                found.add(Origin.CALLER if saved else Origin.VALUE)
            work += [(b, b.code) for b in function.predecessors(block) if b not in seen]
            seen.update(function.predecessors(block))
    return found


def is_free(function: Function, block: Block, end: int, units: Units) -> bool:
    """Whether the flags and the list say that the units hold nothing."""
    for earlier in reversed(block.code[:end]):
        if writes := touching(function, earlier.defs, units):
            return earlier.members == [earlier] and all("dead" in o.flags for o in writes)
        killed = any("killed" in o.flags for o in touching(function, earlier.reads, units))
        if killed or clobbers(function, earlier, units):
            return True
    return not units & listed(function, block)


def lost_defs(
    function: Function, wanted: Callable[[set[Origin]], bool], first_block: int = 0
) -> Iterator[Loss]:
    for block, writer in unbundled(function):
        if block in function.blocks[:first_block]:
            continue
        if len(writer.defs) != 1 or writer.opcode in PLACEHOLDERS:
            continue
        register, index = writer.defs[0].register, block.code.index(writer)
        units = Units([register])
        if (
            is_word(function, register)
            and is_needed(function, block, index + 1, units)
            and is_free(function, block, index, units)
            and wanted(origins(function, block, index, units))
        ):
            what = describe(function, block, f"'{writer}' deleted")
            yield Loss(what, partial(block.code.remove, writer), register)


def lost_only_def(function: Function) -> Iterator[Loss]:
    return lost_defs(function, lambda found: Origin.NOTHING in found)


def lost_def_of_saved(function: Function) -> Iterator[Loss]:
    return lost_defs(function, lambda found: found - {Origin.VALUE} == {Origin.CALLER})


def lost_def_of_unkilled_saved(function: Function) -> Iterator[Loss]:
    """The save has no kill flag, so only a list keeps the caller's value away."""

    def apply(loss: Loss) -> None:
        reads = [o for i in function.blocks[0].code for m in i.members for o in m.reads]
        for save in touching(function, reads, Units([loss.register])):
            save.flags.discard("killed")
        loss.apply()

    for loss in lost_defs(function, lambda found: found == {Origin.CALLER}, first_block=1):
        yield replace(loss, apply=partial(apply, loss))


def lost_def_after_kill(function: Function) -> Iterator[Loss]:
    """An older value, which was given up, arrives on every path."""
    return lost_defs(function, lambda found: found == {Origin.VALUE})


def remove_from_it_block(bundle: Bundle, writer: Instruction, register: str) -> None:
    """The IT instruction and the header follow, so that only 'internal' is left."""
    bundle.members.remove(writer)
    it, *rest = bundle.members
    first, *others = (int(CONDITION.findall(str(member))[0]) for member in rest)
    mask = "".join("01"[other != first] for other in others) + "1"
    it.operands[0].rest, it.operands[1].rest = str(first), str(int(mask.ljust(4, "0"), 2))
    accesses = [member.memory.removeprefix(" :: ") for member in rest if member.memory]
    bundle.memory = " :: " + ", ".join(accesses) if accesses else ""
    if all(o.register != register for o in bundle.defs):
        bundle.operands = [o for o in bundle.operands if not o.is_def or o.register != register]


def lost_writer_in_it_block(function: Function) -> Iterator[Loss]:
    for block, bundle in function.bundles():
        for index, writer in enumerate(bundle.members):
            if bundle.members[0].opcode != "t2IT" or len(writer.defs) != 1:
                continue
            register = writer.defs[0].register
            earlier = [o.register for m in bundle.members[:index] for o in m.defs]
            later = [o.register for m in bundle.members[index + 1 :] for o in m.reads]
            if is_word(function, register) and register in later and register not in earlier:
                yield Loss(
                    describe(function, block, f"'{writer}' deleted from its IT block"),
                    partial(remove_from_it_block, bundle, writer, register),
                    register,
                )


# Half registers


def only_moves(function: Function, reader: Instruction) -> bool:
    """Compilers spill and copy registers of which a part holds nothing."""
    slots = [f"%stack.{slot})" for slot in spill_slots(function)] + ["%fixed-stack."]
    return reader.opcode in COPIES or any(f"into {slot}" in reader.memory for slot in slots)


def wide_reads(function: Function, moves: bool) -> Iterator[tuple[Block, int, Units]]:
    for block, reader in unbundled(function):
        if reader.opcode not in PLACEHOLDERS and only_moves(function, reader) == moves:
            for read in reader.reads:
                if len(whole := function.units([read])) > 1:
                    yield block, block.code.index(reader), whole


def flagged_halves(function: Function, flag: str, moves: bool) -> Iterator[Loss]:
    """The flag goes on the last mention of a part before the whole is read."""
    for block, index, whole in wide_reads(function, moves):
        untouched = whole
        for earlier in reversed(block.code[:index]):
            written = function.units(earlier.defs)
            for operand in earlier.results if flag == "dead" else earlier.reads:
                part = function.units([operand])
                others = function.units([o for o in earlier.defs if o is not operand])
                last = part and part < whole and part <= untouched - others
                if last and flag not in operand.flags and earlier.opcode not in PLACEHOLDERS:
                    what = f"'{flag}' on ${operand.register}"
                    yield Loss(
                        describe(function, block, what, earlier),
                        partial(add_flag, earlier, operand, flag),
                        operand.register,
                    )
            untouched -= written | function.units(earlier.reads)


def killed_half(function: Function) -> Iterator[Loss]:
    return flagged_halves(function, "killed", moves=False)


def dead_half(function: Function) -> Iterator[Loss]:
    return flagged_halves(function, "dead", moves=False)


def unlisted_half(function: Function) -> Iterator[Loss]:
    def unlist(block: Block, live_in: str, unit: str) -> None:
        block.live_ins.remove(live_in)
        block.live_ins += [f"${u}" for u in sorted(function.listed_units(live_in) - {unit})]

    for block, index, whole in wide_reads(function, moves=False):
        before = function.units([o for i in block.code[:index] for o in i.defs + i.reads])
        for unit in sorted(whole - before) if block is not function.blocks[0] else ():
            lists = [each for each in block.live_ins if unit in function.listed_units(each)]
            if len(lists) == 1:
                what = describe(function, block, f"${unit} dropped from live-in {lists[0]}")
                yield Loss(what, partial(unlist, block, lists[0], unit), unit)


def half_before_move(function: Function) -> Iterator[Loss]:
    for flag in ("killed", "dead"):
        yield from flagged_halves(function, flag, moves=True)
