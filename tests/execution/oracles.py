"""What must hold of a trial. Each oracle returns its complaint, or nothing."""

import re
from collections.abc import Callable

from .faults import Refusal
from .toolchain import execute, parsable
from .trial import Case, Trial, Verdict

Oracle = Callable[[Trial], str]

STRICT = ("--strict", "--pedantic")
HALF_PAIR_WARNING = re.compile(r"warning: .*\[(partial-def|partly-clobbered)\]")


def judge_refusal(case: Case, report: str) -> str:
    if all(fault.refusal is Refusal.WRONG for fault in case.faults):
        return "mirfix refused damage that destroys no value"
    if "[clobbered-value]" not in report and "[partly-clobbered]" not in report:
        return "mirfix refused, but names no clobbered value"
    return ""


def repairs_or_refuses(trial: Trial) -> str:
    """A destroyed value is refused. Wrong annotations get a repair that runs."""
    case, outcome = trial.case, trial.outcome
    if any(fault.loses_code for fault in case.faults):
        # No repair brings the code back, but the loss must be reported.
        outcome.verdict = Verdict.LOST
        status = execute(trial.mirfix, "check", *STRICT, trial.for_strict).returncode
        return "" if status == 1 else f"mirfix check exited with {status}"

    if case.subject.target.lanes and not case.strict:
        # Hexagon may spill or copy a half-defined pair: that is repaired on request.
        shown = execute(trial.mirfix, "check", "--pedantic", trial.damaged).stdout
        outcome.needed_strict = bool(HALF_PAIR_WARNING.search(shown))
    options = STRICT if case.strict or outcome.needed_strict else ()
    repair = trial.repair("repaired", *options)
    if repair.status == 1:
        # A stale flag may look like a lost value, and only the user knows better.
        repair = trial.repair("repaired", *options, "--assume-stale")
        outcome.needed_stale = repair.status == 0
    if repair.status == 1:
        outcome.verdict = Verdict.REFUSED
        return judge_refusal(case, repair.report)
    if repair.status:
        return f"mirfix exited with {repair.status}"
    if any(fault.refusal is Refusal.REQUIRED for fault in case.faults):
        return "mirfix accepted a destroyed value"
    if parsable(repair.text) == parsable(case.damaged):
        outcome.verdict = Verdict.HARMLESS
    else:
        outcome.verdict = Verdict.REPAIRED
        outcome.unrepaired = trial.run("unrepaired", case.damaged)
    return trial.misbehaviour("repaired", repair.text)


def safe_runs_rightly(trial: Trial) -> str:
    """Whatever --safe-only alone accepts runs rightly, whatever the faults were."""
    repair = trial.repair("safe", "--safe-only")
    if repair.status:
        return "" if repair.status == 1 else f"--safe-only exited with {repair.status}"
    trial.outcome.accepted_as_safe = True
    return trial.misbehaviour("safe", repair.text)


ORACLES = (repairs_or_refuses, safe_runs_rightly)
