"""Time and memory on real dumps, beside LLVM's verifier."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from .measure import CHECKED, Bench, BenchmarkError, measure
from .table import Table

CORES = 2


def size(path: Path) -> int:
    return path.stat().st_size


def comparable_dumps(bench: Bench, folder: Path) -> list[Path]:
    """Those that llc reads and accepts. It gives up early on the others."""
    paths = sorted(folder.rglob("*.mir"))
    with ThreadPoolExecutor(CORES) as pool:
        costs = list(pool.map(measure, map(bench.verifier, paths)))
    accepted = [path for path, cost in zip(paths, costs) if cost.status == 0]
    if not accepted:
        raise BenchmarkError(f"{folder} has no dump that llc accepts")
    for path in accepted:
        bench.summary(path)
    print(f"\nllc accepts {len(accepted)} of the {len(paths)} dumps, and only those count.")
    return accepted


def cpu_times(bench: Bench, paths: list[Path]) -> list[tuple[float, float]]:
    return [(bench.typical(bench.verifier(path)).cpu,
             bench.typical(bench.checker(path), CHECKED).cpu) for path in paths]


def wall_times(bench: Bench, paths: list[Path]) -> list[tuple[float, float]]:
    names = bench.scratch / "names"
    names.write_bytes(b"\0".join(map(bytes, paths)))
    verify_all = ["xargs", "-0", "-n1", f"-P{CORES}", "-a", str(names), *bench.verifier()]
    return [(bench.typical(verify_all).wall,
             bench.typical(bench.checker(*paths, jobs=CORES), CHECKED).wall)]


def speed(bench: Bench, paths: list[Path]) -> bool:
    table = Table("Speed", "case", "dumps", "llc", "mirfix", "times faster", "goal")
    large = [path for path in paths if size(path) > 1_000_000]
    small = [path for path in paths if size(path) < 200_000]
    for name, group, take_times, goal in [
        ("over 1 MB, median CPU time", large, cpu_times, 4),
        ("under 200 kB, median CPU time", small, cpu_times, 2.5),
        (f"all, wall time on {CORES} cores", paths, wall_times, 5),
    ]:
        if not group:
            table.row(name, "0", "", "", "", str(goal), met=False)
            continue
        times = take_times(bench, group)
        ratio = median(theirs / ours for theirs, ours in times)
        medians = [f"{median(column) * 1000:,.0f} ms" for column in zip(*times)]
        table.row(name, str(len(group)), *medians, f"{ratio:.2f}", str(goal), met=ratio >= goal)
    return table.all_met


def memory(bench: Bench, paths: list[Path]) -> bool:
    table = Table("Peak memory", "dump", "size", "llc", "mirfix", "share", "goal")
    path = min(paths, key=lambda path: abs(size(path) - 5_000_000))
    theirs = bench.typical(bench.verifier(path)).megabytes
    ours = bench.typical(bench.checker(path), CHECKED).megabytes
    table.row(path.name, f"{size(path) / 1e6:.1f} MB", f"{theirs:.0f} MB", f"{ours:.0f} MB",
              f"{ours / theirs:.0%}", "50%", met=ours <= theirs / 2)
    return table.all_met
