"""The family 'miscompiles': does `check --before` report what goes wrong in qemu?"""

import itertools
import json
import random
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from .faults import Fault, Kind
from .mir import Module
from .miscompiles import KINDS, remove_kills
from .targets import TARGETS, Target
from .toolchain import PROGRAMS, Result, Subject, Toolchain, ToolError, execute

NAME = "miscompiles"
STAGES = (
    "virtregrewriter",
    "machine-cp",
    "prologepilog",
    "branch-folder",
    "postrapseudos",
    "if-converter",
    "block-placement",
)
ROUND = len(TARGETS) * len(KINDS)
LEAST_PERCENT = 95
ATTEMPTS = 20


def is_known(subject: Subject, error: dict[str, Any]) -> bool:
    """LLVM's if-converter leaves a wrong kill flag: see docs/llvm-faults.md."""
    converted = subject.stage in STAGES[STAGES.index("if-converter") :]
    return converted and (error["rule"], error["repair"]) == ("early-kill", "safe")


class Detection:
    def __init__(self, mirfix: Path, tools: Toolchain, save: Callable[[str, Path], None]):
        self.mirfix = mirfix
        self.tools = tools
        self.save = save
        self.folder = tools.folder / NAME
        self.true_pairs: set[str] = set()
        self.false_errors = 0
        self.results: Counter[Result] = Counter()
        self.harmful: Counter[str] = Counter()
        self.reported: Counter[str] = Counter()

    def errors(self, subject: Subject, text: str) -> list[dict[str, Any]]:
        before, after = self.folder / "before.mir", self.folder / "after.mir"
        before.write_text(self.tools.dump_before(subject))
        after.write_text(text)
        process = execute(self.mirfix, "check", "--format=json", after, "--before", before)
        (self.folder / "report.json").write_text(process.stdout)
        if process.returncode not in (0, 1):
            self.save("unchecked", self.folder)
            raise ToolError(f"mirfix exited with {process.returncode} on {subject}")
        (file,) = json.loads(process.stdout)["files"]
        return [each for each in file["findings"] if each["severity"] == "error"]

    def without_kills(self, subject: Subject) -> Module:
        module = Module(subject.target, self.tools.dump(subject))
        for function in module.functions:
            remove_kills(function)
        return module

    def check_true_pair(self, subject: Subject) -> None:
        """The control: all but the fault must run rightly, and get no error."""
        if str(subject) in self.true_pairs:
            return
        self.true_pairs.add(str(subject))
        prepared = str(self.without_kills(subject))
        result = self.tools.finish(subject, prepared, self.folder / "control")
        if result is not Result.RIGHT:
            raise ToolError(f"without a fault, {subject} {result.value}")
        for text in (self.tools.dump(subject), prepared):
            if errors := [e for e in self.errors(subject, text) if not is_known(subject, e)]:
                self.false_errors += 1
                print(f"FAIL: an error on {subject}: {errors[0]['message']}")
                self.save(f"true-{subject.program}-{subject.target.name}-{subject.stage}", self.folder)
                return

    def candidates(
        self, target: Target, kind: Kind, rng: random.Random
    ) -> Iterator[tuple[Subject, str, Fault, str]]:
        """Programs with one fault each, and the name of its function."""
        subjects = [Subject(p, target, stage) for p in PROGRAMS for stage in STAGES]
        rng.shuffle(subjects)
        for subject in subjects * 3:
            module = self.without_kills(subject)
            if functions := [f for f in module.functions if any(kind(f))]:
                function = rng.choice(functions)
                fault = rng.choice(list(kind(function)))
                fault.apply()
                yield subject, str(module), fault, function.name

    def run(self, seed: int) -> None:
        """Plants faults until one does harm. Only then is mirfix asked about it."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        turn, index = divmod(seed, len(TARGETS))
        kind = KINDS[turn % len(KINDS)]
        candidates = self.candidates(TARGETS[index], kind, random.Random(seed))
        for subject, text, fault, function in itertools.islice(candidates, ATTEMPTS):
            self.check_true_pair(subject)
            result = self.tools.finish(subject, text, self.folder / "faulty")
            self.results[result] += 1
            if result in (Result.WRONG, Result.CRASH):
                break
        else:
            print(f"seed {seed}: no {kind.__name__} did harm on {TARGETS[index].name}")
            return
        self.harmful[kind.__name__] += 1
        errors = self.errors(subject, text)
        if any(e["function"] == function and e["repair"] == "none" for e in errors):
            self.reported[kind.__name__] += 1
            return
        print(f"missed (again: --family {NAME} --seed {seed} --runs 1)")
        print(f"  {subject} {result.value}\n  {fault.description}")
        self.save(f"{NAME}-{seed}", self.folder)

    @property
    def passed(self) -> bool:
        harmful, reported = self.harmful.total(), self.reported.total()
        return not self.false_errors and 100 * reported >= LEAST_PERCENT * harmful > 0

    def summary(self) -> str:
        results = self.results
        lines = [f"{self.reported[k]:5} of {n:3} {k}" for k, n in self.harmful.items()]
        lines.append(
            f"{NAME}: {results[Result.REJECTED]} rejected by llc, "
            f"{results[Result.RIGHT]} harmless, {results[Result.WRONG]} wrong, "
            f"{results[Result.CRASH]} crashed; mirfix reports {self.reported.total()} of "
            f"{self.harmful.total()} (at least {LEAST_PERCENT}% needed), and an error on "
            f"{self.false_errors} of {len(self.true_pairs)} true pairs; "
            f"{'passed' if self.passed else 'FAILED'}"
        )
        return "\n".join(lines)
