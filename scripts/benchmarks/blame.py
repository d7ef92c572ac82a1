"""What checking after every pass costs, beside a plain compile."""

import os
from pathlib import Path
from statistics import median

from .measure import CHECKED, Bench, BenchmarkError
from .table import Table

MOST = 2.5


def blame(bench: Bench, folder: Path) -> bool:
    table = Table("CPU time of blame", "modules", "llc", "mirfix", "median ratio", "worst", "goal")
    times = [(bench.typical([bench.llc, path, "-o", os.devnull]).cpu,
              bench.typical([bench.mirfix, "blame", path], CHECKED).cpu)
             for path in sorted(folder.rglob("*.ll"))]
    if not times:
        raise BenchmarkError(f"{folder} has no .ll file")
    ratios = [ours / theirs for theirs, ours in times]
    table.row(str(len(times)), *(f"{sum(column):.1f} s" for column in zip(*times)),
              f"{median(ratios):.2f}", f"{max(ratios):.2f}", str(MOST), met=max(ratios) <= MOST)
    return table.all_met
