"""Runs instructions under qemu, and demands that mirfix computes the same.

A case sets up an instruction's inputs, runs it, and stores the results to its part of
a buffer. qemu fills the buffer. Then mirfix gets the case as the code after a pass, and
as the code before it stores of the constants that qemu gave. It must call them the same.

Inputs are constants, so code under a false condition never runs, and mirfix calls it
unknown. That passes only if mirfix reports the same function once a result is spoiled,
which shows that it did run the rest to the end.
"""

import itertools
import json
import re
import struct
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from execution.toolchain import CLANG, LLC, LLD, ToolError, execute, require

ALIGNMENT = 16  # Of each case's part of the buffer, in bytes.
EDGES = (0, 1, 2, 31, 32, 33, 0x7F, 0x80, 0xFF, 0x100, 0x7FFF, 0x8000, 0xFFFF, 0x10000)
DEAD_CODE = ("no run got there", "only on a forced path")  # Reasons for an unknown.


@dataclass(frozen=True)
class Case:
    """Lines of MIR that write the first `words` words at `<here>`, and no others.

    `<here>` is `@buffer + <offset>`. `bb.<name>` is a block of the case's own, and
    `%const.<i>` holds the word `pool[i]`.
    `note` tells the reader of a failure which instruction ran. If there is a `stand_in`,
    qemu runs that instead: a pseudo's expansion, or the same work in other instructions.
    """

    opcode: str
    lines: Sequence[str]
    words: int
    note: str = ""
    pool: Sequence[int] = ()
    stand_in: Sequence[str] = ()


@dataclass(frozen=True)
class Run:
    """A case with its place in the buffer, and what it should leave there."""

    case: Case
    offset: int
    words: Sequence[int] = ()


Groups = Sequence[Sequence[Run]]  # Each becomes a function.
Body = Callable[[Run], Sequence[str]]


@dataclass(frozen=True)
class Machine(ABC):
    """A sub-target, and how to write MIR and a program for it."""

    name: str
    triple: str
    cpu: str
    features: str
    calling_convention: str

    @abstractmethod
    def enter(self) -> list[str]:
        """The first lines of a function."""

    @abstractmethod
    def leave(self) -> list[str]:
        """Its last lines."""

    @abstractmethod
    def store(self, words: Sequence[int]) -> list[str]:
        """Lines that store these constants at `<here>`."""

    @abstractmethod
    def results(self, groups: Groups, folder: Path) -> Groups:
        """The groups with the words that each case should write."""


@dataclass(frozen=True)
class Emulated(Machine):
    """A machine whose results come from qemu."""

    # They say where llc starts, and keep it from rewriting the instructions.
    llc_options: tuple[str, ...]
    clang_options: tuple[str, ...]
    qemu: tuple[str, ...]

    @abstractmethod
    def start(self, functions: Sequence[str], size: int) -> str:
        """Assembly that calls each, prints `size` bytes of `buffer`, and exits with 0."""

    def results(self, groups: Groups, folder: Path) -> Groups:
        mir, code, start, stub, program, output = (
            folder / f"{self.name}{suffix}"
            for suffix in (".mir", ".o", "-start.s", "-start.o", "", ".out")
        )
        mir.write_text(module(self, groups, lambda r: r.case.stand_in or r.case.lines))
        start.write_text(self.start([f"f{i}" for i in range(len(groups))], extent(groups)))
        require(LLC, *self.llc_options, "-filetype=obj", mir, "-o", code)
        require(CLANG, *self.clang_options, "-c", start, "-o", stub)
        require(LLD, "--threads=1", stub, code, "-o", program)
        require("sh", "-c", 'exec "$@" >"$0"', output, *self.qemu, program)
        buffer = output.read_bytes()

        def filled(run: Run) -> Run:
            words = struct.unpack_from(f"<{run.case.words}I", buffer, run.offset)
            return Run(run.case, run.offset, words)

        return [[filled(run) for run in runs] for runs in groups]


@dataclass(frozen=True)
class Suite:
    """What a target's module calls `SUITE`."""

    # With a source of chance and a number of cases per opcode, each machine's cases.
    cases: Callable[[Random, int], dict[Machine, list[Case]]]
    # The opcodes that have an entry and can have no case.
    untestable: frozenset[str]
    # A table with a wrong entry, and that entry's opcode.
    planted: str
    planted_opcode: str


def expand(patterns: str) -> list[str]:
    """The names in `A{b,c} D`, as in a table."""
    return [
        "".join(choice)
        for pattern in patterns.split()
        for choice in itertools.product(
            *(part.split(",") for part in re.split("[{}]", pattern))
        )
    ]


def word(rng: Random) -> int:
    """32 bits, at an edge half of the time."""
    if rng.random() < 0.5:
        return rng.getrandbits(32)
    edge = rng.choice((*EDGES, 0, 1, 0x7FFFFFFF, 0x80000000, 0x80008000))
    return rng.choice((edge, edge, -edge)) & 0xFFFFFFFF


def signed(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31


@dataclass(frozen=True)
class Finding:
    rule: str
    message: str

    @property
    def is_change(self) -> bool:
        return self.rule == "changed-producer"

    @property
    def is_dead_code(self) -> bool:
        return self.rule == "unknown-value" and any(r in self.message for r in DEAD_CODE)


def lay_out(cases: Sequence[Case]) -> Groups:
    """The cases with their places, in a group for each opcode."""
    groups: dict[str, list[Run]] = {}
    size = 0
    for case in cases:
        size += -size % ALIGNMENT
        groups.setdefault(case.opcode, []).append(Run(case, size))
        size += 4 * case.words
    return list(groups.values())


def spoiled(runs: Sequence[Run]) -> list[Run]:
    """With a wrong bit in the last result."""
    *words, last = runs[-1].words
    return [*runs[:-1], replace(runs[-1], words=(*words, last ^ 1))]


def extent(groups: Groups) -> int:
    return max(run.offset + 4 * run.case.words for runs in groups for run in runs)


def function(machine: Machine, name: str, runs: Sequence[Run], body_of: Body) -> str:
    lines, blocks = machine.enter(), itertools.count(1)
    pool: dict[int, int] = {}  # llc crashes on two constants of one value.
    for run in runs:
        text = "\n".join(body_of(run))
        text = text.replace("<here>", "@buffer + <offset>")
        text = text.replace("<offset>", str(run.offset))
        for label in re.findall(r"^(bb\.<\w+>)", text, re.M):
            text = text.replace(label, f"bb.{next(blocks)}")
        for index, value in enumerate(run.case.pool):
            place = pool.setdefault(value, len(pool))
            text = text.replace(f"%const.<{index}>", f"%const.{place}")
        lines += text.splitlines()
    constants = ", ".join(
        f"{{id: {index}, value: 'i32 {signed(value)}', alignment: 4}}"
        for index, value in enumerate(pool)
    )
    body = "".join(
        f"  {line}\n" if line.startswith("bb.") else f"    {line}\n"
        for line in ("bb.0:", *lines, *machine.leave())
    )
    return (
        f"---\nname: {name}\nalignment: 4\ntracksRegLiveness: true\n"
        f"constants: [{constants}]\nbody: |\n{body}...\n"
    )


def module(machine: Machine, groups: Groups, body_of: Body) -> str:
    """A function for each group: `f0`, `f1` and so on."""
    size = extent(groups)
    ir = [
        f'target triple = "{machine.triple}"',
        f"@buffer = dso_local global [{size} x i8] zeroinitializer, align {ALIGNMENT}",
        *(
            f"define {machine.calling_convention} void @f{index}() #0 {{ ret void }}"
            for index in range(len(groups))
        ),
        f'attributes #0 = {{ nounwind "target-cpu"="{machine.cpu}"'
        f' "target-features"="{machine.features}" }}',
    ]
    functions = (
        function(machine, f"f{index}", runs, body_of)
        for index, runs in enumerate(groups)
    )
    return "--- |\n" + "".join(f"  {line}\n" for line in ir) + "...\n" + "".join(functions)


class Harness:
    def __init__(self, mirfix: Path, table: Path | None, folder: Path) -> None:
        self.mirfix = mirfix
        self.table = table
        self.folder = folder

    def ask(self, *arguments: str | Path, table: str = "") -> str:
        """mirfix's output. The text `table` is laid over the table under test."""
        tables = [self.table] if self.table else []
        if table:
            tables.append(self.folder / "table.txt")
            tables[-1].write_text(table)
        options = [part for path in tables for part in ("--meanings", str(path))]
        process = execute(self.mirfix, *arguments, *options, cpu_seconds=300)
        if process.returncode not in (0, 1) or not process.stdout:
            raise ToolError(f"mirfix {' '.join(map(str, arguments))}\n{process.stderr}")
        return process.stdout

    def entries(self, machine: Machine) -> set[str]:
        return set(self.ask("meanings", "--list", f"--mtriple={machine.triple}").split())

    def judge(self, machine: Machine, groups: Groups, table: str = "") -> dict[int, Finding]:
        """For each group that mirfix does not call the same, its gravest finding."""
        if not groups:
            return {}
        folder = Path(tempfile.mkdtemp(dir=self.folder, prefix=f"{machine.name}-"))
        after, before = folder / "instructions.mir", folder / "constants.mir"
        after.write_text(module(machine, groups, lambda run: run.case.lines))
        before.write_text(module(machine, groups, lambda run: machine.store(run.words)))
        arguments = ("check", after, "--before", before, "--list-unknown", "--format=json")
        report = json.loads(self.ask(*arguments, table=table))
        findings: dict[int, Finding] = {}
        for each in report["files"][0]["findings"]:
            index, finding = int(each["function"][1:]), Finding(each["rule"], each["message"])
            if index not in findings or findings[index].is_dead_code:
                findings[index] = finding
        summary = report["summary"]
        reads = summary["reads"]
        if summary["checked"] != len(groups) or not (findings or reads["same"]):
            raise ToolError(f"mirfix did not compare all of {after}")
        if not findings and (reads["unknown"] or reads["changed"]):
            raise ToolError(f"mirfix has no finding for some of {reads} in {after}")
        return findings

    def faults(self, machine: Machine, groups: Groups) -> dict[int, Finding]:
        """The findings, less those that dead code explains."""
        findings = self.judge(machine, groups)
        doubted = [index for index, finding in findings.items() if finding.is_dead_code]
        controls = self.judge(machine, [spoiled(groups[index]) for index in doubted])
        for index, control in controls.items():
            if control.is_change:
                del findings[doubted[index]]
        return findings

    def failures(self, machine: Machine, groups: Groups) -> Iterator[str]:
        """For each group that fails, the first of its cases that fails alone."""
        findings = self.faults(machine, groups)
        suspects = [run for index in findings for run in groups[index]]
        alone = self.faults(machine, [[run] for run in suspects])
        culprits = {suspects[i].case.opcode: i for i in sorted(alone, reverse=True)}
        for index, finding in findings.items():
            opcode = groups[index][0].case.opcode
            if opcode in culprits:
                run, finding = suspects[culprits[opcode]], alone[culprits[opcode]]
                shown = run.case.note or "\n    ".join(run.case.lines)
                shown += f"\n    expected: {' '.join(map(hex, run.words))}"
            else:
                shown = "only with all of its cases in one function"
            yield f"{opcode} on {machine.name}: {finding.rule}: {finding.message}\n    {shown}"
