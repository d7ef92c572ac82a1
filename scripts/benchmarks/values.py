"""How the cost of following values across passes grows when a function grows tenfold."""

import os
from pathlib import Path

from .growth import LARGE, MOST_GROWTH, SMALL, compare
from .measure import Bench, BenchmarkError, Command, Cost
from .pairs import PAIRS, Side, write_ir, write_side
from .table import Table

LEAST_SAME = 0.97


def vouched_cost(bench: Bench, name: str, command: Command, path: Path) -> Cost:
    """Giving up on the reads would be fast, so it does not count."""
    totals = bench.totals(command, path)
    reads = totals.get("reads", {})
    if totals["errors"] or not 0 < LEAST_SAME * sum(reads.values()) <= reads.get("same", 0):
        raise BenchmarkError(f"{name}: correct code has {totals['errors']} errors, and reads {reads}")
    return bench.typical(command)


def pair_cost(bench: Bench, name: str, size: int) -> Cost:
    before, after, broken = paths = [bench.scratch / f"{side.name.lower()}.mir" for side in Side]
    for path, side in zip(paths, Side):
        write_side(path, PAIRS[name], size, side)
    found = bench.totals([*bench.checker(broken), "--before", before], broken)["rules"]
    if found != {"changed-producer": 1}:
        raise BenchmarkError(f"{name}: planted one wrong read in {size:,} instructions, found {found}")
    return vouched_cost(bench, name, [*bench.checker(after), "--before", before], after)


def compile_costs(bench: Bench, size: int) -> tuple[Cost, Cost]:
    path = bench.scratch / "growth.ll"
    write_ir(path, size)
    return (vouched_cost(bench, "blame", [bench.mirfix, "blame", path], path),
            bench.typical([bench.llc, path, "-o", os.devnull]))


def values(bench: Bench) -> bool:
    table = Table(f"Values, from {SMALL:,} to {LARGE:,} instructions (goal: at most {MOST_GROWTH} times)",
                  "case", "CPU time", "tenfold", "times", "memory", "tenfold", "times")
    for name in PAIRS:
        compare(table, name, *(pair_cost(bench, name, size) for size in (SMALL, LARGE)))
    (small, small_llc), (large, large_llc) = (compile_costs(bench, size) for size in (SMALL, LARGE))
    compare(table, "blame", small, large)
    print(f"\nblame includes a compile, for which llc takes {small_llc.cpu:.2f} s and "
          f"{large_llc.cpu:.2f} s, {small_llc.megabytes:.0f} MB and {large_llc.megabytes:.0f} MB.")
    return table.all_met
