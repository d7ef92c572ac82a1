"""How each command's cost grows on input that is extreme in one way."""

import os

from .growth import MOST_GROWTH
from .measure import CHECKED, Bench, Command, Cost, measure
from .shapes import EXTREMES, Extreme
from .table import Table

LEAST_SECONDS = 0.05  # Below this, a ratio is noise.


def costs_of(bench: Bench, shape: Extreme, scale: int) -> dict[str, Cost]:
    path, before, known = (bench.scratch / name for name in ("extreme.mir", "before.mir", "known.json"))
    shape.write(path, scale)
    shape.write(before, scale, wrong=False)
    check = bench.checker(path)
    measure([*check, "--write-baseline", known])
    commands: dict[str, Command] = {
        **{name: [*check, f"--format={name}"] for name in ("text", "json", "sarif", "github")},
        "--before": [*check, "--before", before],
        "--baseline": [*check, "--baseline", known],
        "repair": [bench.mirfix, path, "-o", os.devnull],
        "--diff": [bench.mirfix, path, "--diff"],
        "live": [bench.mirfix, "live", path, "--register", "r0"],
    }
    return {name: bench.typical(command, CHECKED) for name, command in commands.items()}


def extremes(bench: Bench) -> bool:
    table = Table(f"Extreme shapes at ten times the size, by their worst command (goal: at most {MOST_GROWTH} times)",
                  "shape", "size", "CPU time", "times", "memory", "times")
    for shape in EXTREMES:
        small, large = (costs_of(bench, shape, scale) for scale in (1, 10))
        time, slowest = max((large[name].cpu / max(small[name].cpu, LEAST_SECONDS), name) for name in large)
        memory = max(large[name].megabytes / small[name].megabytes for name in large)
        table.row(shape.name, f"{10 * shape.size:,}", f"{max(cost.cpu for cost in large.values()):.2f} s",
                  f"{time:.1f} ({slowest})", f"{max(cost.megabytes for cost in large.values()):.0f} MB",
                  f"{memory:.1f}", met=max(time, memory) <= MOST_GROWTH)
    return table.all_met
