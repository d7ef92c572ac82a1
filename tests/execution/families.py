"""A family is kinds of damage, the code that they go into, and their oracles."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from . import bundle_faults, faults, predicate_faults
from .faults import Fault, Kind
from .mir import Module
from .oracles import ORACLES, Oracle
from .targets import TARGETS, Target
from .toolchain import UNBUNDLED_STAGES, stages


@dataclass(frozen=True)
class Family:
    name: str
    stages: Sequence[tuple[Target, Sequence[str]]]
    # Kinds that change only annotations, and kinds that change the computation.
    repairable: tuple[Kind, ...]
    destroying: tuple[Kind, ...] = ()
    # Kinds that never lead, but may join in.
    joining: tuple[Kind, ...] = ()
    oracles: Sequence[Oracle] = ORACLES

    @property
    def leads(self) -> tuple[Kind, ...]:
        return self.repairable + self.destroying

    @property
    def round(self) -> int:
        """The number of seeds in which each kind leads once on each target."""
        return len(self.stages) * len(self.leads)

    def damage(self, module: Module, lead: Kind, rng: random.Random) -> list[Fault]:
        """Applies a fault of the lead kind, and up to four repairable ones.

        They share a function, so that they interact. Returns nothing if the lead
        kind has no place in the module.
        """
        functions = [f for f in module.functions if any(lead(f))]
        if not functions:
            return []
        function = rng.choice(functions)
        possible = [k for k in self.repairable + self.joining if any(k(function))]
        others = rng.choices(possible, k=rng.randrange(5)) if possible else []
        # A value is destroyed last: a later 'dead' could make it look unwanted.
        kinds = [*others, lead] if lead in self.destroying else [lead, *others]
        applied = []
        for kind in kinds:
            if choices := list(kind(function)):
                applied.append(rng.choice(choices))
                applied[-1].apply()
        return applied


FLAGS_AND_LISTS = (faults.wrong_kill, faults.wrong_dead, faults.dropped_live_in)

PLAIN = Family(
    name="plain",
    stages=[(target, UNBUNDLED_STAGES) for target in TARGETS],
    repairable=(
        *FLAGS_AND_LISTS,
        faults.dropped_passing_live_in,
        faults.narrowed_live_in,
        faults.deleted_placeholder,
        faults.lost_super_def,
    ),
    destroying=(faults.value_in_caller_saved, faults.overwritten_value),
)

BUNDLES = Family(
    name="bundles",
    stages=[(target, [target.bundler]) for target in TARGETS if target.bundler],
    repairable=(
        bundle_faults.lost_old_value,
        bundle_faults.dropped_internal,
        bundle_faults.killed_in_bundle,
        bundle_faults.dead_in_bundle,
    ),
    joining=FLAGS_AND_LISTS,
)

PREDICATES = Family(
    name="predicates",
    stages=[(t, stages(t)[stages(t).index("if-converter") :]) for t in TARGETS],
    repairable=(
        predicate_faults.given_up_default,
        predicate_faults.killed_under_predicate,
    ),
    destroying=(predicate_faults.deleted_default,),
    joining=FLAGS_AND_LISTS,
)

FAMILIES = {family.name: family for family in (PLAIN, BUNDLES, PREDICATES)}
