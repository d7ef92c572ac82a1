"""Damage for Hexagon's packets and Thumb's IT blocks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from .faults import Fault, add_flag, describe, given_up_before, refusal_if_unwritten
from .mir import Bundle, Function, Instruction, Operand


def can_lead_packet(function: Function, member: Instruction) -> bool:
    """Order matters only to memory, to branches, and to reads of new values."""
    ordered = member.memory or member.is_call or function.is_terminator(member)
    return not ordered and not any("internal" in o.flags for o in member.uses)


def lost_old_value(function: Function) -> Iterator[Fault]:
    """A value is given up before a bundle that reads it and writes its register.

    In a packet the writer is also moved to the front. That changes nothing for
    the processor, but the read now looks as if it had only lost 'internal'.
    """

    def reorder(bundle: Bundle, writer: Instruction, loss: Fault) -> None:
        bundle.members.remove(writer)
        bundle.members.insert(0, writer)
        loss.apply()

    for block, bundle in function.bundles():
        read = function.units([])
        for writer in bundle.members:
            old = read & function.units(writer.results)
            read |= function.units([o for o in writer.reads if o in bundle.reads])
            for loss in given_up_before(function, block, bundle, old) if old else ():
                if not function.target.packets:
                    yield loss
                elif can_lead_packet(function, writer):
                    yield replace(
                        loss,
                        description=f"{loss.description}; '{writer}' leads its packet",
                        apply=partial(reorder, bundle, writer, loss),
                    )


def dropped_internal(function: Function) -> Iterator[Fault]:
    """The header either stays as it was, or lists the read."""

    def drop(bundle: Bundle, use: Operand, listed: bool) -> None:
        use.flags.remove("internal")
        if listed:
            bundle.operands.append(Operand(use.register, {"implicit"}, "", False))

    for block, bundle in function.bundles():
        for member in bundle.members:
            for use in member.reads:
                if "internal" in use.flags and (units := function.units([use])):
                    for listed in (False, True):
                        what = f"'internal' dropped from ${use.register}"
                        what += ", which the header now reads," * listed
                        yield Fault(
                            describe(function, block, what, member),
                            partial(drop, bundle, use, listed),
                            refusal_if_unwritten(function, block, bundle, units),
                        )


def flagged_members(function: Function, flag: str) -> Iterator[Fault]:
    for block, bundle in function.bundles():
        for member in bundle.members:
            for operand in member.defs if flag == "dead" else member.reads:
                if flag not in operand.flags and function.units([operand]):
                    what = f"'{flag}' on ${operand.register}"
                    yield Fault(
                        describe(function, block, what, member),
                        partial(add_flag, bundle, operand, flag),
                    )


def killed_in_bundle(function: Function) -> Iterator[Fault]:
    return flagged_members(function, "killed")


def dead_in_bundle(function: Function) -> Iterator[Fault]:
    return flagged_members(function, "dead")
