"""How long `mirfix reduce` takes on known faults of LLVM 22, and what it leaves."""

import subprocess
from pathlib import Path

from .corpus import CLANG, STB
from .measure import Bench, BenchmarkError
from .table import Table

DATA = Path(__file__).resolve().parents[2] / "tests" / "data"
NEWLIB = Path("/usr/include/newlib")
MOST_LINES, MOST_SECONDS = 60, 180


def thumb_ir(source: Path, folder: Path, *options: str) -> Path:
    ir = folder / f"{source.stem}.ll"
    subprocess.run([CLANG, "-target", "thumbv7em-none-eabihf", *options, "-w", "-nostdlibinc",
                    f"-isystem{NEWLIB}", "-S", "-emit-llvm", "-xc", source, "-o", ir], check=True)
    return ir


def lines_of(path: Path) -> int:
    return path.read_text().count("\n")


def reduce(bench: Bench) -> bool:
    if not STB.is_dir() or not NEWLIB.is_dir():
        raise BenchmarkError("install libstb-dev and libnewlib-dev")
    cases = {
        "if-converter, stb_vorbis with -g": thumb_ir(STB / "stb_vorbis.h", bench.scratch, "-O2", "-g"),
        "outliner": thumb_ir(DATA / "outliner-implicit-use.c", bench.scratch, "-Oz"),
        "stack probe": DATA / "stack-probe.ll",
    }
    table = Table("reduce, on 2 cores", "fault", "lines of IR", "lines of the test", "wall time")
    for name, ir in cases.items():
        test = bench.scratch / "test.mir"
        cost = bench.typical([bench.mirfix, "reduce", "-j2", ir, "-o", test])
        table.row(name, f"{lines_of(ir):,}", str(lines_of(test)), f"{cost.wall:.0f} s",
                  met=lines_of(test) <= MOST_LINES and cost.wall <= MOST_SECONDS)
    return table.all_met
