"""Chooses what to damage, and how."""

import itertools
import random
from collections.abc import Iterator

from .bundle_faults import lost_old_value
from .families import Family
from .faults import Kind, dropped_passing_live_in
from .mir import Module
from .targets import HEXAGON, TARGETS, Target
from .toolchain import PROGRAMS, UNBUNDLED_STAGES, Subject, Toolchain, ToolError, stages
from .trial import Case


def seeded_case(tools: Toolchain, family: Family, seed: int) -> Case:
    """Consecutive seeds go through every pair of target and kind of fault."""
    rng = random.Random(seed)
    turn, index = divmod(seed, len(family.stages))
    target, stops = family.stages[index]
    subjects = [Subject(p, target, s) for p in PROGRAMS for s in stops]
    rng.shuffle(subjects)
    # A kind that has no place on this target gives its turn to the next.
    first = turn % len(family.leads)
    for lead in family.leads[first:] + family.leads[:first]:
        for subject in subjects:
            module = Module(target, tools.dump(subject))
            if faults := family.damage(module, lead, rng):
                return Case(subject, str(module), faults, strict=rng.random() < 0.4)
    raise ToolError(f"no program has a place for '{family.name}' on {target.name}")


def undamaged_cases(tools: Toolchain, programs: list[str]) -> Iterator[Case]:
    """The control: what llc made must survive --strict and scrambling."""
    for program, target in itertools.product(programs, TARGETS):
        for stage in stages(target):
            subject = Subject(program, target, stage)
            yield Case(subject, tools.dump(subject), [], strict=True)


def single_faults(tools: Toolchain, subject: Subject, kind: Kind) -> Iterator[Case]:
    """Every fault of the kind, each on its own."""
    for index in itertools.count():
        module = Module(subject.target, tools.dump(subject))
        faults = [fault for function in module.functions for fault in kind(function)]
        if not faults:
            raise ToolError(f"{subject} has no place for {kind.__name__}")
        if index == len(faults):
            return
        faults[index].apply()
        yield Case(subject, str(module), [faults[index]])


def silent_cases(tools: Toolchain, target: Target) -> Iterator[Case]:
    """Faults that LLVM's verifier accepts, and that may cost a copy."""
    subject = Subject("copies", target, UNBUNDLED_STAGES[0])
    return single_faults(tools, subject, dropped_passing_live_in)


def old_value_cases(tools: Toolchain) -> Iterator[Case]:
    """Faults for which adding 'internal' quiets the verifier and loses a value."""
    subject = Subject("selects", HEXAGON, HEXAGON.bundler)
    return single_faults(tools, subject, lost_old_value)
