"""One trial: repair a damaged program, run it, and judge what happened."""

import re
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from .faults import Fault, Refusal
from .mir import Module
from .scramble import scramble
from .toolchain import Result, Subject, Toolchain, execute

HALF_PAIR_WARNING = re.compile(r"warning: .*\[(partial-def|partly-clobbered)\]")


@dataclass(frozen=True)
class Case:
    subject: Subject
    damaged: str
    faults: list[Fault]
    strict: bool = False


class Verdict(Enum):
    REPAIRED = "repaired"
    HARMLESS = "harmless"
    REFUSED = "refused"
    FAILED = "failed"


@dataclass
class Outcome:
    verdict: Verdict = Verdict.FAILED
    problem: str = ""
    needed_strict: bool = False
    # By the name of the variant: unrepaired, repaired or scrambled.
    results: dict[str, Result] = field(default_factory=dict)


def judge_refusal(case: Case, report: str) -> str:
    if all(fault.refusal is Refusal.WRONG for fault in case.faults):
        return "mirfix refused damage that destroys no value"
    if "[clobbered-value]" not in report and "[partly-clobbered]" not in report:
        return "mirfix refused, but names no clobbered value"
    return ""


def run_trial(mirfix: Path, tools: Toolchain, case: Case, folder: Path) -> Outcome:
    outcome = Outcome()

    def run(name: str, text: str) -> str:
        result = tools.finish(case.subject, text, folder / name)
        outcome.results[name] = result
        return "" if result is Result.RIGHT else f"the {name} program {result.value}"

    damaged, repaired = folder / "damaged.mir", folder / "repaired.mir"
    damaged.write_text(case.damaged)
    options = ["--strict", "--pedantic"] if case.strict else []
    process = execute(mirfix, damaged, "-o", repaired, *options)
    if case.subject.target.lanes and not case.strict:
        # A half-defined pair is legal on Hexagon: shown and repaired only on request.
        shown = execute(mirfix, "check", "--pedantic", damaged).stdout
        if HALF_PAIR_WARNING.search(shown):
            outcome.needed_strict = True
            process = execute(mirfix, damaged, "-o", repaired, "--strict", "--pedantic")
    (folder / "mirfix.log").write_text(process.stderr)

    if process.returncode == 1:
        outcome.verdict = Verdict.REFUSED
        outcome.problem = judge_refusal(case, process.stderr)
    elif process.returncode:
        outcome.problem = f"mirfix exited with {process.returncode}"
    elif any(fault.refusal is Refusal.REQUIRED for fault in case.faults):
        outcome.problem = "mirfix accepted a destroyed value"
    else:
        text = repaired.read_text()
        scrambled = str(scramble(Module(case.subject.target, text)))
        outcome.problem = run("repaired", text) or run("scrambled", scrambled)
        if text == case.damaged:
            outcome.verdict = Verdict.HARMLESS
        else:
            outcome.verdict = Verdict.REPAIRED
            run("unrepaired", case.damaged)
    if outcome.problem:
        outcome.verdict = Verdict.FAILED
    return outcome
