"""Takes a C program to MIR, and MIR to a result under qemu."""

import os
import re
import resource
import subprocess
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from .targets import TARGETS, Target

HERE = Path(__file__).parent
PROGRAMS = sorted(path.stem for path in (HERE / "programs").glob("*.c"))
UNBUNDLED_STAGES = ("virtregrewriter", "prologepilog", "if-converter")
CLANG, LLC, LLD = "clang-22", "llc-22", "ld.lld-22"
TOOLS = sorted({CLANG, LLC, LLD, *(target.qemu for target in TARGETS)})
C_OPTIONS = "-O2 -ffreestanding -fno-pic -fno-unroll-loops -fno-vectorize".split()
WRONG_CHECKSUM = 42  # The exit status; see runtime.c.

# llc prints these without an operand that its parser demands.
CARRY_WITHOUT_DEF = re.compile(r"^(?!.*def.* \$cpsr).* = (t2)?(ADC|SBC|RSC)r.*", re.M)
TAIL_CALL_WITHOUT_DEF = re.compile(r"^(?!.*\$pc).*J2_jumpr? .*hexagoncsr.*", re.M)


class ToolError(Exception):
    """A step that has nothing to do with the damage failed."""


class Result(Enum):
    RIGHT = "gives the right result"
    WRONG = "gives a wrong result"
    CRASH = "crashes or hangs"
    REJECTED = "is rejected by llc"


@dataclass(frozen=True)
class Subject:
    """A program, compiled for a target as far as a stage."""

    program: str
    target: Target
    stage: str

    def __str__(self) -> str:
        return f"{self.program}.c for {self.target.name} after {self.stage}"


def stages(target: Target) -> tuple[str, ...]:
    return (*UNBUNDLED_STAGES, target.bundler) if target.bundler else UNBUNDLED_STAGES


def parsable(text: str) -> str:
    text = CARRY_WITHOUT_DEF.sub(r"\g<0>, implicit-def $cpsr", text)
    return TAIL_CALL_WITHOUT_DEF.sub(r"\g<0>, implicit-def $pc", text)


def execute(
    *command: str | Path, cpu_seconds: int = 20
) -> subprocess.CompletedProcess[str]:
    """Limits processor time, which a busy machine does not stretch."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env=os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"},
        preexec_fn=limit,
    )


def require(*command: str | Path) -> None:
    process = execute(*command)
    if process.returncode:
        raise ToolError(f"{' '.join(map(str, command))}\n{process.stderr}")


class Toolchain:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def compile(self, source: Path, target: Target, suffix: str, *mode: str) -> Path:
        output = self.folder / f"{source.stem}.{target.name}{suffix}"
        if not output.exists():
            options = (*target.clang_options, *C_OPTIONS, *mode, f"-I{HERE}")
            require(CLANG, *options, source, "-o", output)
        return output

    def dump(self, subject: Subject) -> str:
        return self.stop(subject, "after", subject.stage)

    def dump_before(self, subject: Subject) -> str:
        """Register allocation counts as one step."""
        first = "greedy" if subject.stage == "virtregrewriter" else subject.stage
        return self.stop(subject, "before", first)

    def stop(self, subject: Subject, side: str, stage: str) -> str:
        target = subject.target
        source = HERE / "programs" / f"{subject.program}.c"
        ir = self.compile(source, target, ".ll", "-S", "-emit-llvm")
        output = ir.with_suffix(f".{side}-{stage}.mir")
        if not output.exists():
            stop = f"-stop-{side}={stage}"
            require(LLC, *target.llc_options, stop, ir, "-o", output)
        return output.read_text()

    def finish(self, subject: Subject, text: str, stem: Path) -> Result:
        """Compiles, links and runs. The files' names start with `stem`."""
        target = subject.target
        mir, code = stem.with_suffix(".llc.mir"), stem.with_suffix(".o")
        mir.write_text(parsable(text))
        options = (*target.llc_options, f"-start-after={subject.stage}")
        llc = execute(LLC, *options, "-filetype=obj", mir, "-o", code)
        if llc.returncode:
            stem.with_suffix(".log").write_text(llc.stderr)
            return Result.REJECTED
        runtime = self.compile(HERE / "runtime.c", target, ".o", "-c")
        require(LLD, "--threads=1", code, runtime, "-o", stem)
        status = execute(target.qemu, stem, cpu_seconds=1).returncode
        return {0: Result.RIGHT, WRONG_CHECKSUM: Result.WRONG}.get(status, Result.CRASH)
