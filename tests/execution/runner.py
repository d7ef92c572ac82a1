"""Damages programs' liveness, repairs them with mirfix, and runs them in qemu."""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import defaults, detection
from .cases import old_value_cases, seeded_case, silent_cases, undamaged_cases
from .families import FAMILIES, Family
from .oracles import ORACLES, Oracle
from .targets import ARM, THUMB, Target
from .toolchain import PROGRAMS, TOOLS, Result, Toolchain, ToolError
from .trial import Case, Outcome, Trial, Verdict

QUICK_ROUNDS, LONG_ROUNDS = 2, 20
ALL_FAMILIES = [*FAMILIES, defaults.NAME, detection.NAME]
DEFAULT_FAMILIES = ALL_FAMILIES


class Campaign:
    """Runs trials, reports those that fail, and keeps the counts."""

    def __init__(self, mirfix: Path, work: Path, keep: Path | None) -> None:
        self.mirfix = mirfix
        self.work = work
        self.keep = keep
        self.tools = Toolchain(work)
        self.verdicts: Counter[Verdict] = Counter()
        self.unrepaired: Counter[Result] = Counter()
        self.faults = 0
        self.needed_strict = 0
        self.needed_stale = 0
        self.program_runs = 0
        self.accepted_as_safe = 0

    def run(
        self, name: str, case: Case, oracles: Sequence[Oracle] = ORACLES, hint: str = ""
    ) -> Outcome:
        folder = Path(tempfile.mkdtemp(dir=self.work))
        trial = Trial(self.mirfix, self.tools, case, folder)
        problems = [problem for oracle in oracles if (problem := oracle(trial))]
        outcome = trial.outcome
        self.faults += len(case.faults)
        self.needed_strict += outcome.needed_strict
        self.needed_stale += outcome.needed_stale
        self.accepted_as_safe += outcome.accepted_as_safe
        self.program_runs += sum(r is not Result.REJECTED for r in trial.runs.values())
        if problems:
            outcome.verdict = Verdict.FAILED
            show(f"FAIL {name}: {'; '.join(problems)}{hint}", case)
            self.save(name, folder)
        elif case.faults and outcome.unrepaired:
            self.unrepaired[outcome.unrepaired] += 1
        self.verdicts[outcome.verdict] += 1
        shutil.rmtree(folder)
        return outcome

    def save(self, name: str, folder: Path) -> None:
        self.keep = self.keep or Path(tempfile.mkdtemp(prefix="mirfix-execution-"))
        shutil.copytree(folder, self.keep / name, dirs_exist_ok=True)
        print(f"  files: {self.keep / name}", flush=True)

    def run_all(self, name: str, cases: Iterable[Case]) -> None:
        for index, case in enumerate(cases):
            self.run(f"{name}-{index}", case)

    def run_seeded(self, family: Family, first: int, count: int) -> None:
        for seed in range(first, first + count):
            hint = f" (again: --family {family.name} --seed {seed} --runs 1)"
            case = seeded_case(self.tools, family, seed)
            self.run(f"{family.name}-{seed}", case, family.oracles, hint)

    def show_miscompile(self, target: Target) -> None:
        """Finds a program that is wrong without the repair and right with it."""
        for index, case in enumerate(silent_cases(self.tools, target)):
            outcome = self.run(f"silent-{target.name}-{index}", case)
            if outcome.verdict is Verdict.FAILED:
                return
            if outcome.unrepaired is Result.WRONG:
                show("wrong result without the repair, right with it:", case)
                return
        print(f"FAIL: no damage gave a wrong result on {target.name}")
        self.verdicts[Verdict.FAILED] += 1

    def summary(self) -> str:
        verdicts, unrepaired = self.verdicts, self.unrepaired
        failed = verdicts[Verdict.FAILED]
        return (
            f"{self.faults} faults, {self.program_runs} program runs; "
            f"{verdicts[Verdict.REPAIRED]} repaired, "
            f"{verdicts[Verdict.HARMLESS]} harmless, "
            f"{verdicts[Verdict.REFUSED]} refused, "
            f"{verdicts[Verdict.LOST]} lost code; "
            f"{self.accepted_as_safe} accepted by --safe-only; "
            f"{self.needed_stale} needed --assume-stale; "
            f"{self.needed_strict} needed --strict; without the repair "
            f"{unrepaired[Result.REJECTED]} rejected by llc, "
            f"{unrepaired[Result.WRONG]} wrong, {unrepaired[Result.CRASH]} crashed, "
            f"{unrepaired[Result.RIGHT]} right; "
            f"{verdicts.total() - failed} passed, {failed} failed"
        )


def show(title: str, case: Case) -> None:
    subject = f"{case.subject}{', with --strict --pedantic' if case.strict else ''}"
    lines = [title, subject, *(fault.description for fault in case.faults)]
    print("\n  ".join(lines), flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--mirfix", type=Path, required=True, metavar="PATH", help="the program")
    add("--seed", type=int, default=0, metavar="N", help="the first seed (default 0)")
    add("--runs", type=int, metavar="N", help="only N seeded cases of each family")
    add("--family", choices=ALL_FAMILIES, action="append", help="only its seeded cases")
    add("--quick", action="store_true", help="a tenth of the seeds")
    add("--keep", type=Path, metavar="DIR", help="where the files of failures go")
    arguments = parser.parse_args()
    if arguments.runs is not None and arguments.runs < 1:
        parser.error("--runs must be at least 1")
    arguments.mirfix = arguments.mirfix.absolute()
    if missing := [str(t) for t in (arguments.mirfix, *TOOLS) if not shutil.which(t)]:
        parser.error("cannot find " + ", ".join(missing))
    return arguments


def main() -> int:
    arguments = parse_arguments()
    names = arguments.family or DEFAULT_FAMILIES
    with tempfile.TemporaryDirectory() as work:
        campaign = Campaign(arguments.mirfix, Path(work), arguments.keep)
        detector = detection.Detection(arguments.mirfix, campaign.tools, campaign.save)
        plain = defaults.Defaults(arguments.mirfix, campaign.tools, campaign.save)
        try:
            if arguments.runs is None and not arguments.family:
                programs = ["halves", "selects"] if arguments.quick else PROGRAMS
                campaign.run_all("undamaged", undamaged_cases(campaign.tools, programs))
                campaign.run_all("old-value", old_value_cases(campaign.tools))
                # On Hexagon, llc exploits none of these faults.
                for target in (ARM, THUMB):
                    campaign.show_miscompile(target)
            rounds = QUICK_ROUNDS if arguments.quick else LONG_ROUNDS
            for family in (FAMILIES[name] for name in names if name in FAMILIES):
                count = arguments.runs or rounds * family.round
                campaign.run_seeded(family, arguments.seed, count)
            if defaults.NAME in names:
                for index in range(arguments.runs or rounds * defaults.ROUND):
                    plain.run(arguments.seed + index)
            if detection.NAME in names:
                # Half as many rounds: a seed may take several runs to do harm.
                for index in range(arguments.runs or rounds // 2 * detection.ROUND):
                    detector.run(arguments.seed + index)
        except ToolError as error:
            print(f"error: {error}", file=sys.stderr)
            return 2
    failed = bool(campaign.verdicts[Verdict.FAILED])
    if campaign.verdicts:
        print(campaign.summary())
    if defaults.NAME in names:
        # A few chosen seeds need not reach every kind.
        failed |= not plain.conclude(complete=arguments.runs is None)
    if detection.NAME in names:
        print(detector.summary())
        failed |= not detector.passed
    return int(failed)
