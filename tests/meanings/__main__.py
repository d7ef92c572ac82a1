"""Tests a target's table of meanings. In tests/: python3 -m meanings."""

import argparse
import importlib
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from execution.toolchain import ToolError

from .harness import Case, Harness, Machine, Suite, expand, lay_out


def coverage(suite: Suite, entries: set[str], tested: set[str]) -> Iterator[str]:
    for problem, opcodes in (
        ("an entry but no case", entries - tested - suite.untestable),
        ("a case but no entry", tested - entries),
        ("a case, yet listed as untestable", tested & suite.untestable),
        ("no entry, yet listed as untestable", suite.untestable - entries),
    ):
        if opcodes:
            yield f"{problem}: {' '.join(sorted(opcodes))}"


def problems(
    harness: Harness, suite: Suite, cases: dict[Machine, list[Case]], whole: bool
) -> Iterator[str]:
    caught = False
    for machine, its_cases in cases.items():
        if not its_cases:
            continue
        groups = machine.results(lay_out(its_cases), harness.folder)
        yield from harness.failures(machine, groups)
        if planted := [g for g in groups if g[0].case.opcode == suite.planted_opcode]:
            findings = harness.judge(machine, planted, suite.planted).values()
            caught = any(finding.is_change for finding in findings)
    tested = {case.opcode for its_cases in cases.values() for case in its_cases}
    print(f"{sum(map(len, cases.values()))} cases of {len(tested)} opcodes")
    if whole:
        if not caught:
            yield f"a wrong entry for {suite.planted_opcode} went unnoticed"
        yield from coverage(suite, set().union(*map(harness.entries, cases)), tested)


def main() -> int:
    parser = argparse.ArgumentParser(prog="meanings", description=__doc__)
    parser.add_argument("target", choices=("aarch64", "arm", "blackfin", "hexagon", "riscv", "x86"))
    parser.add_argument("--mirfix", type=Path, required=True)
    parser.add_argument("--meanings", type=Path, help="a table to use instead")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=8, help="for each opcode")
    parser.add_argument("--only", type=expand, help="opcodes, like '{,t2}ADDri tADC'")
    parser.add_argument("--keep", type=Path, help="a folder to leave the files in")
    options = parser.parse_args()

    suite: Suite = importlib.import_module(f".{options.target}", __package__).SUITE
    cases = {
        machine: [c for c in its_cases if not options.only or c.opcode in options.only]
        for machine, its_cases in suite.cases(Random(options.seed), options.cases).items()
    }
    failed = False
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        harness = Harness(options.mirfix, options.meanings, folder)
        try:
            for problem in problems(harness, suite, cases, whole=not options.only):
                print(f"FAIL {problem}", flush=True)
                failed = True
        except ToolError as error:
            print(f"FAIL {error}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
