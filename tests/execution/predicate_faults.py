"""Damage for predicated code.

A default is the value that a register keeps when its def's predicate is false.
"""

from collections.abc import Iterator
from functools import partial

from .faults import Fault, add_flag, describe, given_up_before
from .mir import Block, Function, Instruction
from .targets import Units


def defaults(function: Function) -> Iterator[tuple[Block, Instruction, Units]]:
    """The instructions and bundles that keep a default, with its units."""
    for block, instruction in function.instructions():
        for member in filter(function.is_predicated, instruction.members):
            outer = [o for o in member.reads if o in instruction.reads]
            kept = function.units([o for o in outer if "implicit" in o.flags])
            if units := kept & function.units(member.results):
                yield block, instruction, units


def given_up_default(function: Function) -> Iterator[Fault]:
    for block, instruction, units in defaults(function):
        yield from given_up_before(function, block, instruction, units)


def killed_under_predicate(function: Function) -> Iterator[Fault]:
    """The if-converter's own fault: the other arm may still read the value."""
    for block, instruction in function.instructions():
        for member in filter(function.is_predicated, instruction.members):
            for use in member.reads:
                if "killed" not in use.flags and function.units([use]):
                    yield Fault(
                        describe(function, block, f"'killed' on ${use.register}", member),
                        partial(add_flag, instruction, use, "killed"),
                    )


def may_hold_nothing(function: Function, block: Block, end: int, units: Units) -> bool:
    """Whether a path to the position has no value in the units, whatever the flags."""
    entry, target = function.blocks[0], function.target
    listed = Units().union(*map(function.listed_units, entry.live_ins))
    arguments = listed - target.callee_saved
    work, seen = [(block, block.code[:end])], set()
    while work:
        block, code = work.pop()
        for earlier in reversed(code):
            if units & function.units(earlier.defs):
                break
            clobbers = earlier.is_call and not function.is_terminator(earlier)
            if clobbers and units <= target.caller_saved:
                return True
        else:
            if block is entry and not units & arguments:
                return True
            work += [(b, b.code) for b in function.predecessors(block) if b not in seen]
            seen.update(function.predecessors(block))
    return False


def deleted_default(function: Function) -> Iterator[Fault]:
    """Only where a path is left with no value at all.

    If an older value arrives on every path, the dump is that of another, valid
    program with an early kill, and no tool can tell which was meant.
    """
    for block, instruction, units in defaults(function):
        before = block.code[: block.code.index(instruction)]
        for default in [i for i in before if function.units(i.defs) & units][-1:]:
            plain = len(default.defs) == 1 and default.results
            real = default.opcode not in ("IMPLICIT_DEF", "KILL")
            if plain and real and not function.is_predicated(default):
                if may_hold_nothing(function, block, before.index(default), units):
                    yield Fault(
                        describe(function, block, f"'{default}' deleted"),
                        partial(block.code.remove, default),
                        loses_code=True,
                    )
