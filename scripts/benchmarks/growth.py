"""How time and memory grow when generated input grows tenfold."""

from collections import Counter

from .generate import LONG_RANGES, PHYSICAL, VIRTUAL, Shape, write_functions
from .measure import Bench, BenchmarkError, Cost, measure
from .table import Table

SMALL, LARGE = 10_000, 100_000
FAULTS = 1_000
MOST_GROWTH = 15
VERIFIER_SECONDS = 15


def cost_of(bench: Bench, shape: Shape, blocks: int, functions: int = 1, faults: int = 0) -> Cost:
    """Checks a clean file, or repairs one with faults."""
    path, repaired = bench.scratch / "growth.mir", bench.scratch / "repaired.mir"
    planted = write_functions(path, shape, blocks, functions, faults)
    found = Counter(bench.summary(path)["rules"])
    if found != planted:
        raise BenchmarkError(f"{shape.name}: planted {dict(planted)}, found {dict(found)}")
    if not faults:
        return bench.typical(bench.checker(path))
    cost = bench.typical([bench.mirfix, path, "-o", repaired])
    if left := bench.summary(repaired)["rules"]:
        raise BenchmarkError(f"{shape.name}: the repair left {left}")
    return cost


def compare(table: Table, name: str, small: Cost, large: Cost) -> None:
    time, memory = large.cpu / small.cpu, large.megabytes / small.megabytes
    table.row(name, f"{small.cpu:.2f} s", f"{large.cpu:.2f} s", f"{time:.1f}",
              f"{small.megabytes:.0f} MB", f"{large.megabytes:.0f} MB", f"{memory:.1f}",
              met=max(time, memory) <= MOST_GROWTH)


def growth(bench: Bench) -> bool:
    table = Table(f"From {SMALL:,} to {LARGE:,} blocks (goal: at most {MOST_GROWTH} times)",
                  "case", "CPU time", "tenfold", "times", "memory", "tenfold", "times")
    for shape in PHYSICAL, VIRTUAL, LONG_RANGES:
        for faults in 0, FAULTS:
            name = f"{shape.name}, {faults:,} faults repaired" if faults else f"{shape.name}, clean"
            compare(table, name, *(cost_of(bench, shape, blocks, faults=faults)
                                   for blocks in (SMALL, LARGE)))
    compare(table, "physical, functions of 20 blocks",
            *(cost_of(bench, PHYSICAL, 20, functions=blocks // 20) for blocks in (SMALL, LARGE)))
    return table.all_met


def verifier(bench: Bench) -> bool:
    table = Table(f"Wall time for {LARGE:,} blocks (goal: less than llc)", "case", "llc", "mirfix")
    path = bench.scratch / "growth.mir"
    write_functions(path, VIRTUAL, LARGE)
    theirs = measure(bench.verifier(path), VERIFIER_SECONDS)
    if theirs.status != 0 and not theirs.timed_out:
        raise BenchmarkError(f"llc rejects the generated function (exit status {theirs.status})")
    ours = bench.typical(bench.checker(path))
    table.row("virtual, clean",
              f"stopped after {VERIFIER_SECONDS} s" if theirs.timed_out else f"{theirs.wall:.2f} s",
              f"{ours.wall:.2f} s", met=ours.wall < theirs.wall)
    return table.all_met
