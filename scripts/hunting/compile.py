"""Makes the IR of a job, unless an earlier run has."""

import hashlib
import subprocess
from pathlib import Path

from .plan import TARGETS, VARIANTS, Job, group_of

# Nothing is linked, so one C library serves every target.
CROSS = "/usr/arm-linux-gnueabihf/include"
HEADERS = (f"-nostdlibinc -D__ARM_PCS_VFP -D__ARM_EABI__ -isystem {CROSS}/c++/12 -isystem "
           f"{CROSS}/c++/12/arm-linux-gnueabihf -isystem {CROSS} -idirafter /usr/include "
           "-I/usr/include/csmith -I/usr/include/stb").split()


def generate(path: Path, seed: int) -> Path:
    """A random program: C from csmith, or IR from llvm-stress."""
    if not path.exists():
        command = (["csmith", "--seed", str(seed), "--max-funcs", "4"] if path.suffix == ".c"
                   else ["llvm-stress-22", f"-seed={seed}", "-size=120"])
        path.write_bytes(subprocess.check_output(command, cwd=path.parent))
    return path


def blame_options(job: Job) -> list[str]:
    options = VARIANTS[job.variant].blame.split()
    if job.source.suffix == ".ll":  # It names no target.
        triple, *rest = TARGETS[job.target].split()
        options += [f"--mtriple={triple}", *(each for each in rest if each.startswith("-mcpu"))]
    return options


def make_ir(job: Job, ir: Path) -> bool:
    """If clang fails, its messages are left beside where the IR would be."""
    options = VARIANTS[job.variant].clang.split()
    if job.source.suffix == ".ll":
        size = " minsize optsize {" if "-Oz" in options else " {"
        ir.write_text(job.source.read_text().replace(") {", ")" + size))
        return True

    options += ["-target", *TARGETS[job.target].split()]
    options += HEADERS if group_of(job.source).needs_library else ["-ffreestanding"]
    key = hashlib.sha256(" ".join(options).encode() + job.source.read_bytes()).hexdigest()
    stamp, log = ir.with_suffix(".key"), ir.with_suffix(".log")
    if ir.exists() and stamp.exists() and stamp.read_text() == key:
        return True
    stamp.unlink(missing_ok=True)
    clang = subprocess.run(["clang-22", *options, "-w", "-S", "-emit-llvm", job.source, "-o", ir],
                           capture_output=True)
    if clang.returncode:
        log.write_bytes(clang.stderr)
        return False
    log.unlink(missing_ok=True)
    stamp.write_text(key)
    return True
