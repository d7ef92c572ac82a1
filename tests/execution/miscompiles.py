"""Faults that change what a function computes, and leave its flags consistent.

They expect a function without kill flags. A kind may also propose code that is
illegal or harmless: llc and qemu sort that out.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from .faults import Fault, describe, read_after
from .mir import Block, Bundle, Function, Instruction, Operand

COPIES = ("COPY", "MOVr", "tMOVr", "A2_tfr", "A2_tfrp")


def remove_kills(function: Function) -> None:
    for _, instruction in function.instructions():
        for each in (instruction, *instruction.members):
            for operand in each.operands:
                operand.flags.discard("killed")


def is_word(function: Function, register: str) -> bool:
    return register.startswith("r") and register in function.target.allocatable


def rename(operands: list[Operand], register: str) -> None:
    for operand in operands:
        operand.register = register
        operand.flags.discard("renamable")  # The new one may be reserved.


def unbundled(function: Function) -> Iterator[tuple[Block, Instruction]]:
    return ((b, i) for b, i in function.instructions() if not isinstance(i, Bundle))


@dataclass(frozen=True)
class Temporary:
    """A word that is written, read once, and then overwritten within a block."""

    block: Block
    span: list[Instruction]  # From the writer to the reader.
    write: Operand
    read: Operand

    def move_to(self, function: Function, register: str) -> Fault:
        what = f"temporary ${self.write.register} takes ${register}"
        return Fault(
            describe(function, self.block, what, self.span[0]),
            partial(rename, [self.write, self.read], register),
        )


def temporaries(function: Function) -> Iterator[Temporary]:
    for block, writer in unbundled(function):
        if len(writer.results) != 1 or function.is_predicated(writer):
            continue
        write, first = writer.results[0], block.code.index(writer)
        if not is_word(function, write.register):
            continue
        reads: list[tuple[int, Operand]] = []
        for index, later in enumerate(block.code[first + 1 :], first + 1):
            reads += [(index, o) for o in later.reads if function.units([o]) & {write.register}]
            if write.register in function.units(later.defs):
                break
        else:
            if block.successors:  # The value may live on.
                continue
        if len(reads) == 1:
            last, read = reads[0]
            explicit = read.register == write.register and "implicit" not in read.flags
            if explicit and not isinstance(block.code[last], Bundle):
                yield Temporary(block, block.code[first : last + 1], write, read)


def live_words(function: Function, block: Block, after: Instruction) -> list[str]:
    return sorted(u for u in read_after(function, block, after) if is_word(function, u))


def taken_live_register(function: Function) -> Iterator[Fault]:
    for each in temporaries(function):
        written = function.units([o for i in each.span for o in i.defs])
        for other in live_words(function, each.block, each.span[-1]):
            if other not in written:
                yield each.move_to(function, other)


def taken_unsaved_register(function: Function) -> Iterator[Fault]:
    if function.has_frame:
        written = function.units([o for _, i in function.instructions() for o in i.defs])
        unsaved = [u for u in function.target.callee_saved - written if is_word(function, u)]
        for each in temporaries(function):
            yield from (each.move_to(function, other) for other in sorted(unsaved))


def read_of_other_register(function: Function) -> Iterator[Fault]:
    for each in temporaries(function):
        for other in live_words(function, each.block, each.span[-2]):
            if other != each.read.register:
                what = f"${other} read for ${each.read.register}"
                yield Fault(
                    describe(function, each.block, what, each.span[-1]),
                    partial(rename, [each.read], other),
                )


def undef_read(function: Function) -> Iterator[Fault]:
    """The flag does no harm until a pass believes it, so the def goes as well."""

    def apply(each: Temporary) -> None:
        each.read.flags.add("undef")
        each.block.code.remove(each.span[0])

    for each in temporaries(function):
        if len(each.span[0].defs) == 1:
            what = f"'undef' on ${each.read.register}, whose def is deleted,"
            yield Fault(describe(function, each.block, what, each.span[-1]), partial(apply, each))


def lost_copy(function: Function) -> Iterator[Fault]:
    for block, copy in unbundled(function):
        if copy.opcode in COPIES:
            yield Fault(
                describe(function, block, f"'{copy}' deleted"), partial(block.code.remove, copy)
            )


def def_above_read(function: Function) -> Iterator[Fault]:
    for block in function.blocks:
        for index, (reader, writer) in enumerate(zip(block.code, block.code[1:])):
            if any(i.is_call or function.is_terminator(i) for i in (reader, writer)):
                continue
            if function.units(reader.reads) & function.units(writer.results):
                yield Fault(
                    describe(function, block, f"'{writer}' moved above the read", reader),
                    partial(block.code.__setitem__, slice(index, index + 2), [writer, reader]),
                )


def spill_slots(function: Function) -> list[str]:
    return re.findall(r"id: (\d+), name: '', type: spill-slot", function.header)


def confused_reloads(function: Function) -> Iterator[tuple[Block, Instruction, Instruction]]:
    """Each reload, with one of the same form from each other spill slot."""
    slots = spill_slots(function)
    reloads = [
        (block, load)
        for block, load in unbundled(function)
        if any(load.memory.endswith(f"from %stack.{slot})") for slot in slots)
    ]
    others = {(load.opcode, load.memory): load for _, load in reloads}
    for block, load in reloads:
        for other in others.values():
            if other.opcode == load.opcode and other.memory != load.memory:
                yield block, load, other


def readdress(load: Instruction, like: Instruction, memory: str) -> None:
    load.operands[:2], load.memory = like.operands[:2], memory


def reload_of_other_slot(function: Function) -> Iterator[Fault]:
    for block, load, other in confused_reloads(function):
        yield Fault(
            describe(function, block, f"the slot of '{other}'", load),
            partial(readdress, load, other, other.memory),
        )


def reload_at_other_offset(function: Function) -> Iterator[Fault]:
    """The memory operand still names the right slot."""
    for block, load, other in confused_reloads(function) if function.has_frame else ():
        yield Fault(
            describe(function, block, f"the address of '{other}'", load),
            partial(readdress, load, other, load.memory),
        )


def restores(function: Function) -> Iterator[tuple[Block, Instruction, Operand]]:
    saves = re.findall(r"id: (\d+),[^}]*callee-saved-register: '\$(\w+)'", function.header)
    for block, load in unbundled(function):
        for slot, register in saves:
            if "frame-destroy" in load.head or f"from %fixed-stack.{slot})" in load.memory:
                yield from ((block, load, o) for o in load.defs if o.register == register)


def lost_restore(function: Function) -> Iterator[Fault]:
    for block, load, write in restores(function):
        yield Fault(
            describe(function, block, f"${write.register} not restored", load),
            partial(block.code.remove, load)
            if write in load.results
            else partial(load.operands.remove, write),
        )


def restore_to_other_register(function: Function) -> Iterator[Fault]:
    for block, load, write in restores(function):
        # Caller-saved everywhere, and below what a list of restores names.
        other = "d3" if write.register.startswith("d") else "r3"
        yield Fault(
            describe(function, block, f"${write.register} restored to ${other}", load),
            partial(rename, [write], other),
        )


KINDS = (
    taken_live_register,
    taken_unsaved_register,
    read_of_other_register,
    undef_read,
    lost_copy,
    def_above_read,
    reload_of_other_slot,
    reload_at_other_offset,
    lost_restore,
    restore_to_other_register,
)
