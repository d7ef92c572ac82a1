"""One trial: a damaged program, and the means to repair it and to run it."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from .faults import Fault
from .mir import Module
from .scramble import scramble
from .toolchain import Result, Subject, Toolchain, execute, parsable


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
    LOST = "lost code"
    FAILED = "failed"


@dataclass
class Outcome:
    verdict: Verdict = Verdict.FAILED
    needed_strict: bool = False
    needed_stale: bool = False
    accepted_as_safe: bool = False
    unrepaired: Result | None = None


@dataclass(frozen=True)
class Repair:
    status: int
    report: str
    text: str  # Empty unless the status is 0.


class Trial:
    def __init__(self, mirfix: Path, tools: Toolchain, case: Case, folder: Path):
        self.mirfix = mirfix
        self.tools = tools
        self.case = case
        self.folder = folder
        self.outcome = Outcome()
        # By the program's text, since two repairs often give the same.
        self.runs: dict[str, Result] = {}
        self.original = folder / "original.mir"
        self.original.write_text(tools.dump(case.subject))
        self.damaged = folder / "damaged.mir"
        self.damaged.write_text(case.damaged)
        # --strict fails on a file that llc cannot parse, even if llc printed it.
        self.for_strict = folder / "for-strict.mir"
        self.for_strict.write_text(parsable(case.damaged))

    def repair(self, name: str, *options: str | Path) -> Repair:
        output = self.folder / f"{name}.mir"
        source = self.for_strict if "--strict" in options else self.damaged
        process = execute(self.mirfix, source, "-o", output, *options)
        (self.folder / f"{name}.report").write_text(process.stderr)
        text = "" if process.returncode else output.read_text()
        return Repair(process.returncode, process.stderr, text)

    def run(self, name: str, text: str) -> Result:
        if text not in self.runs:
            stem = self.folder / name
            self.runs[text] = self.tools.finish(self.case.subject, text, stem)
        return self.runs[text]

    def misbehaviour(self, name: str, text: str) -> str:
        """Runs the program as it is and scrambled, and says what went wrong."""
        scrambled = str(scramble(Module(self.case.subject.target, text)))
        for variant, program in ((name, text), (f"{name}-scrambled", scrambled)):
            if (result := self.run(variant, program)) is not Result.RIGHT:
                return f"the {variant} program {result.value}"
        return ""
