"""The family 'defaults': is a program right if plain `mirfix` accepts it?"""

import json
import random
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import default_faults as faults
from .default_faults import Loss
from .mir import Function, Module
from .targets import HEXAGON, TARGETS, THUMB, Target
from .toolchain import PROGRAMS, Result, Subject, Toolchain, ToolError, execute, stages
from .trial import Case, Trial

NAME = "defaults"
COLUMNS = ("planted", "harmful", "refused", "right", "assumed", "wrong")
PLANTED, HARMFUL, REFUSED, RIGHT, ASSUMED, WRONG = COLUMNS


@dataclass(frozen=True)
class Kind:
    losses: Callable[[Function], Iterator[Loss]]
    targets: Sequence[Target] = TARGETS
    # A column that some of its faults must reach, or refusing all would pass.
    expected: str = PLANTED
    # Whether the computation is intact, and only flags or lists are wrong.
    intact: bool = False
    # Why no single dump can show it. The verdict then comes from --before.
    ambiguity: str = ""

    @property
    def name(self) -> str:
        return self.losses.__name__


KINDS = (
    Kind(faults.scratch_over_argument),
    Kind(faults.scratch_between_reads),
    Kind(faults.flags_between_readers),
    Kind(faults.lost_only_def, expected=ASSUMED),
    Kind(faults.lost_def_of_saved),
    Kind(faults.lost_def_of_unkilled_saved),
    Kind(faults.lost_writer_in_it_block, [THUMB]),
    Kind(faults.killed_half, [HEXAGON], expected=RIGHT, intact=True),
    Kind(faults.dead_half, [HEXAGON], expected=RIGHT, intact=True),
    Kind(faults.unlisted_half, [HEXAGON], expected=RIGHT, intact=True),
    Kind(
        faults.lost_def_after_kill,
        ambiguity="the dump is also that of another program with a stale flag or list",
    ),
    Kind(
        faults.half_before_move,
        [HEXAGON],
        expected=RIGHT,
        intact=True,
        ambiguity="it is legal to spill or copy a pair of which half is live",
    ),
)
ROUND = len(TARGETS) * len(KINDS)


def plant(tools: Toolchain, kind: Kind, turn: int) -> tuple[Case, str, Loss]:
    """Returns a program with one fault, the name of its function, and the fault."""
    rng = random.Random(f"{kind.name} {turn}")
    target = kind.targets[turn % len(kind.targets)]
    subjects = [Subject(p, target, stage) for p in PROGRAMS for stage in stages(target)]
    rng.shuffle(subjects)
    for subject in subjects:
        module = Module(target, tools.dump(subject))
        if losses := [(f, loss) for f in module.functions for loss in kind.losses(f)]:
            function, loss = rng.choice(losses)
            loss.apply()
            return Case(subject, str(module), []), function.name, loss
    raise ToolError(f"no program has a place for {kind.name} on {target.name}")


def credulous_repair(case: Case, name: str, register: str) -> str:
    """Quiets the verifier: whatever is in the register is live everywhere."""
    module = Module(case.subject.target, case.damaged)
    (function,) = (f for f in module.functions if f.name == name)
    units = function.target.units(register)
    for block in function.blocks:
        if not units <= faults.listed(function, block):
            block.live_ins.append(f"${register}")
        for each in (i for outer in block.code for i in {outer, *outer.members}):
            for operand in faults.touching(function, each.results + each.operands, units):
                operand.flags -= {"killed", "dead"}
    return str(module)


def admits(report: str, target: Target, function: str, register: str) -> bool:
    """Whether the report names an assumed IMPLICIT_DEF or 'undef' for the register."""
    (file,) = json.loads(report)["files"]
    for found in file["findings"]:
        if (found["function"], found["repair"], found["repaired"]) == (function, "assumed", True):
            named = re.findall(r"\$(\w+) = IMPLICIT_DEF", found["advice"])
            if "add 'undef'" in found["advice"]:
                named.append(found["register"].lstrip("$"))
            if any(target.units(each) & target.units(register) for each in named):
                return True
    return False


def judge(trial: Trial, function: str, loss: Loss, before: bool) -> tuple[str, str]:
    """Repairs and runs. Returns the column, and what went wrong."""
    name = "with-before" if before else "repaired"
    output = trial.folder / f"{name}.mir"
    options = ["--before", str(trial.original)] if before else []
    process = execute(trial.mirfix, trial.damaged, "-o", output, "--format", "json", *options)
    output.with_suffix(".json").write_text(process.stderr)
    if process.returncode == 1:
        return REFUSED, ""
    if process.returncode:
        return WRONG, f"mirfix exited with {process.returncode}: {process.stderr}"
    text = output.read_text()
    if admits(process.stderr, trial.case.subject.target, function, loss.register):
        rejected = trial.run(name, text) is Result.REJECTED
        return (WRONG, "llc rejects the repair") if rejected else (ASSUMED, "")
    problem = trial.misbehaviour(name, text)
    return WRONG if problem else RIGHT, problem


class Defaults:
    def __init__(self, mirfix: Path, tools: Toolchain, save: Callable[[str, Path], None]):
        self.mirfix = mirfix
        self.tools = tools
        self.save = save
        self.folder = tools.folder / NAME
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        # The ambiguous kinds, without --before.
        self.alone: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def run(self, seed: int) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        turn, index = divmod(seed, len(KINDS))
        kind = KINDS[index]
        case, function, loss = plant(self.tools, kind, turn)
        trial = Trial(self.mirfix, self.tools, case, self.folder)

        # The control: would a mirfix that saw nothing, or believed all, be caught?
        text = case.damaged if kind.intact else credulous_repair(case, function, loss.register)
        trial.misbehaviour("control", text)
        harmful = bool({Result.WRONG, Result.CRASH} & set(trial.runs.values()))
        tally = Counter({PLANTED: 1, HARMFUL: int(harmful)})

        column, problem = judge(trial, function, loss, before=False)
        if kind.ambiguity:
            self.alone[kind.name] += tally + Counter([column])
            column, problem = judge(trial, function, loss, before=True)
        self.counts[kind.name] += tally + Counter([column])
        if problem:
            print(f"FAIL {kind.name}: {problem} (again: --family {NAME} --seed {seed} --runs 1)")
            print(f"  {case.subject}\n  {loss.description}")
            self.save(f"{NAME}-{seed}", self.folder)

    def conclude(self, complete: bool) -> bool:
        """Prints the counts, and returns whether the family has passed."""

        def row(counts: Counter[str], title: str) -> None:
            print("".join(f"{counts[column]:8}" for column in COLUMNS), "", title)

        print("".join(f"{column:>8}" for column in COLUMNS))
        for kind in KINDS:
            row(self.counts[kind.name], kind.name + ", with --before" * bool(kind.ambiguity))
        total = sum(self.counts.values(), Counter[str]())
        row(total, "in all")
        for kind in (k for k in KINDS if k.ambiguity):
            row(self.alone[kind.name], f"{kind.name} alone, not judged: {kind.ambiguity}")
        passed = not total[WRONG]
        for kind in KINDS if complete else ():
            for column in (HARMFUL, kind.expected):
                if not self.counts[kind.name][column]:
                    print(f"FAIL: no {kind.name} is counted as {column}")
                    passed = False
        print(f"{NAME}: {total[WRONG]} accepted and wrong; {'passed' if passed else 'FAILED'}")
        return passed
