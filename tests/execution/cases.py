"""Chooses what to damage, and how."""

import itertools
import random
from collections.abc import Iterator

from .faults import KINDS, damage, dropped_passing_live_in
from .mir import Module
from .targets import TARGETS, Target
from .toolchain import PROGRAMS, STAGES, Subject, Toolchain
from .trial import Case


def seeded_case(tools: Toolchain, seed: int) -> Case:
    """Consecutive seeds go through every pair of target and kind of fault."""
    rng = random.Random(seed)
    turn, index = divmod(seed, len(TARGETS))
    target = TARGETS[index]
    subjects = [Subject(p, target, s) for p in PROGRAMS for s in STAGES]
    rng.shuffle(subjects)
    # A kind that has no place on this target gives its turn to the next.
    for lead in itertools.islice(itertools.cycle(KINDS), turn % len(KINDS), None):
        for subject in subjects:
            module = Module(target, tools.dump(subject))
            if faults := damage(module, lead, rng):
                return Case(subject, str(module), faults, strict=rng.random() < 0.4)
    raise AssertionError("the cycle has no end")


def undamaged_cases(tools: Toolchain, programs: list[str]) -> Iterator[Case]:
    """The control: what llc made must survive --strict and scrambling."""
    for program, target, stage in itertools.product(programs, TARGETS, STAGES):
        subject = Subject(program, target, stage)
        yield Case(subject, tools.dump(subject), [], strict=True)


def silent_cases(tools: Toolchain, target: Target) -> Iterator[Case]:
    """Single faults that LLVM's verifier accepts, and that may cost a copy."""
    subject = Subject("copies", target, STAGES[0])
    for index in itertools.count():
        module = Module(target, tools.dump(subject))
        faults = [x for f in module.functions for x in dropped_passing_live_in(f)]
        if index == len(faults):
            return
        faults[index].apply()
        yield Case(subject, str(module), [faults[index]])
