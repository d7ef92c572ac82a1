"""What checking after every pass costs, beside a compile with and without the verifier."""

import os
from pathlib import Path
from statistics import median

from .measure import CHECKED, Bench, BenchmarkError, Command
from .table import Table

MOST_OF_PLAIN = 2.5
MOST_OF_VERIFIER, AIM_OF_VERIFIER = 1.25, 0.5


def row(table: Table, name: str, times: list[tuple[float, float]], judged: str, most: float) -> None:
    ratios = [ours / theirs for theirs, ours in times]
    figures = {"median": median(ratios), "worst": max(ratios)}
    table.row(name, str(len(times)), *(f"{sum(column):.1f} s" for column in zip(*times)),
              *(f"{figure:.2f}" for figure in figures.values()), f"{judged} {most}",
              met=figures[judged] <= most)


def blame(bench: Bench, folder: Path) -> bool:
    times = [(bench.typical([bench.llc, path, "-o", os.devnull]).cpu,
              # The verifier rejects some of LLVM's own output. llc then stops early.
              bench.typical([bench.llc, "-verify-machineinstrs", path, "-o", os.devnull], None),
              bench.typical([bench.mirfix, "blame", path], CHECKED).cpu)
             for path in sorted(folder.rglob("*.ll"))]
    plain = [(theirs, ours) for theirs, _, ours in times]
    verified = [(theirs.cpu, ours) for _, theirs, ours in times if theirs.status == 0]
    if not verified:
        raise BenchmarkError(f"{folder} has no .ll file that the verifier accepts")

    table = Table("CPU time of blame", "beside", "modules", "llc", "mirfix", "median ratio", "worst",
                  "goal")
    row(table, "llc", plain, "worst", MOST_OF_PLAIN)
    row(table, "llc -verify-machineinstrs", verified, "median", MOST_OF_VERIFIER)
    reached = median(ours / theirs for theirs, ours in verified) <= AIM_OF_VERIFIER
    print(f"\nThe further goal, a median of {AIM_OF_VERIFIER}, is {'met' if reached else 'not met'}.")
    return table.all_met


def plugin(bench: Bench, folder: Path) -> bool:
    module = Path(bench.mirfix).absolute().with_name("mirfix-plugin.so")
    if not module.exists():
        raise BenchmarkError(f"{module} is missing")
    times = []
    for path in sorted(folder.rglob("*.ll")):
        rest: Command = [path, "-o", os.devnull]
        theirs = bench.typical([bench.llc, "-verify-machineinstrs", *rest], None)
        if theirs.status == 0:
            ours = bench.typical([bench.llc, "-load", module, "-mirfix-warn", *rest])
            times.append((theirs.cpu, ours.cpu))
    if not times:
        raise BenchmarkError(f"{folder} has no .ll file that the verifier accepts")

    table = Table("CPU time of llc with the plugin", "beside", "modules", "llc", "plugin",
                  "median ratio", "worst", "goal")
    row(table, "llc -verify-machineinstrs", times, "median", MOST_OF_VERIFIER)
    return table.all_met
