"""Damages programs' liveness, repairs them with mirfix, and runs them in qemu."""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from .cases import seeded_case, silent_cases, undamaged_cases
from .faults import KINDS
from .targets import ARM, TARGETS, THUMB, Target
from .toolchain import PROGRAMS, TOOLS, Result, Toolchain, ToolError
from .trial import Case, Outcome, Verdict, run_trial

ROUND = len(TARGETS) * len(KINDS)
QUICK_RUNS, LONG_RUNS = 2 * ROUND, 20 * ROUND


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
        self.program_runs = 0

    def run(self, name: str, case: Case, hint: str = "") -> Outcome:
        folder = Path(tempfile.mkdtemp(dir=self.work))
        outcome = run_trial(self.mirfix, self.tools, case, folder)
        self.verdicts[outcome.verdict] += 1
        self.faults += len(case.faults)
        self.needed_strict += outcome.needed_strict
        self.program_runs += sum(
            result is not Result.REJECTED for result in outcome.results.values()
        )
        if case.faults and outcome.verdict is Verdict.REPAIRED:
            self.unrepaired[outcome.results["unrepaired"]] += 1
        if outcome.problem:
            show(f"FAIL {name}: {outcome.problem}{hint}", case)
            (folder / "original.mir").write_text(self.tools.dump(case.subject))
            self.save(name, folder)
        shutil.rmtree(folder)
        return outcome

    def save(self, name: str, folder: Path) -> None:
        self.keep = self.keep or Path(tempfile.mkdtemp(prefix="mirfix-execution-"))
        shutil.copytree(folder, self.keep / name, dirs_exist_ok=True)
        print(f"  files: {self.keep / name}", flush=True)

    def run_undamaged(self, programs: list[str]) -> None:
        for index, case in enumerate(undamaged_cases(self.tools, programs)):
            self.run(f"undamaged-{index}", case)

    def run_seeded(self, first: int, count: int) -> None:
        for seed in range(first, first + count):
            hint = f" (again: --seed {seed} --runs 1)"
            self.run(f"seed-{seed}", seeded_case(self.tools, seed), hint)

    def show_miscompile(self, target: Target) -> None:
        """Finds a program that is wrong without the repair and right with it."""
        for index, case in enumerate(silent_cases(self.tools, target)):
            outcome = self.run(f"silent-{target.name}-{index}", case)
            if outcome.problem:
                return
            if outcome.results.get("unrepaired") is Result.WRONG:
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
            f"{verdicts[Verdict.REFUSED]} refused; "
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
    add("--runs", type=int, metavar="N", help="run N seeded cases, and nothing else")
    add("--quick", action="store_true", help=f"{QUICK_RUNS} seeds, not {LONG_RUNS}")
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
    with tempfile.TemporaryDirectory() as work:
        campaign = Campaign(arguments.mirfix, Path(work), arguments.keep)
        try:
            if arguments.runs is None:
                campaign.run_undamaged(["halves"] if arguments.quick else PROGRAMS)
                # On Hexagon, llc exploits none of these faults.
                for target in (ARM, THUMB):
                    campaign.show_miscompile(target)
            default = QUICK_RUNS if arguments.quick else LONG_RUNS
            campaign.run_seeded(arguments.seed, arguments.runs or default)
        except ToolError as error:
            print(f"error: {error}", file=sys.stderr)
            return 2
    print(campaign.summary())
    return 1 if campaign.verdicts[Verdict.FAILED] else 0
