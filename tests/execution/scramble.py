"""Overwrites every register that the annotations call free.

llc exploits a wrong annotation only now and then. This is the worst that a
later pass may do: it writes a constant after each 'killed', 'dead' and
IMPLICIT_DEF, and at the top of each block to what is not listed as live-in.
A bundle is not split: what its members free is overwritten after it.
"""

from .mir import Function, Instruction, Module
from .targets import Units


def freed_by(function: Function, instruction: Instruction) -> Units:
    if function.is_terminator(instruction):
        return Units()
    if instruction.opcode == "IMPLICIT_DEF":
        return function.units(instruction.results)
    freed = written = Units()
    for member in instruction.members:
        for use in member.uses:
            if "killed" in use.flags:
                # Without 'internal' it kills the value from before the bundle.
                replaced = Units() if "internal" in use.flags else written
                freed |= function.units([use]) - replaced
        begun = function.units([o for o in member.defs if "dead" not in o.flags])
        freed = (freed | function.units(member.defs)) - begun
        written |= begun
    return freed


def scramble_function(function: Function) -> None:
    target = function.target

    def overwrite(units: Units) -> list[Instruction]:
        writable = sorted(units - target.conditions)
        return [Instruction(target.overwrite(unit)) for unit in writable]

    ours = function.units([o for _, i in function.instructions() for o in i.defs])
    if function.has_frame:
        # Outside the prologue and epilogue these hold the caller's values.
        ours -= target.callee_saved
    for block in function.blocks:
        listed = Units().union(*map(function.listed_units, block.live_ins))
        code = [] if block is function.blocks[0] else overwrite(ours - listed)
        for instruction in block.code:
            code += [instruction, *overwrite(freed_by(function, instruction))]
        block.code = code


def scramble(module: Module) -> Module:
    for function in module.functions:
        scramble_function(function)
    return module
