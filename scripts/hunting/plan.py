"""Which source is compiled for which target, and with which options."""

import zlib
from dataclasses import dataclass
from pathlib import Path

TARGETS = {
    "hexagon": "hexagon-unknown-linux-musl -mv68 -mhvx",
    "hvx64": "hexagon-unknown-linux-musl -mv66 -mhvx -mhvx-length=64b",
    "arm": "armv7a-linux-gnueabihf -mfpu=neon",
    "thumb-neon": "thumbv7a-linux-gnueabihf -mthumb -mfpu=neon",
    "thumb1": "thumbv6m-none-eabi",
    "thumb2": "thumbv7em-none-eabihf",
    "mve": "thumbv8.1m.main-none-eabihf -mcpu=cortex-m55",
    "aarch64": "aarch64-linux-gnu",
    "riscv32": "riscv32-unknown-elf -march=rv32imac_zcmp",
    "riscv64": "riscv64-linux-gnu",
    "i386": "i686-linux-gnu",
    "x86-64": "x86_64-linux-gnu",
}
PORTABLE = tuple(name for name in TARGETS if name not in ("hvx64", "thumb-neon"))


@dataclass(frozen=True)
class Variant:
    clang: str
    blame: str = "-O2"
    targets: tuple[str, ...] = tuple(TARGETS)


VARIANTS = {
    "O0": Variant("-O0", "-O0"),
    "O2": Variant("-O2 -fomit-frame-pointer"),
    "Oz": Variant("-Oz"),
    "outliner": Variant("-Oz -fomit-frame-pointer", "-O2 --mllvm=-enable-machine-outliner",
                        tuple(name for name in TARGETS if name not in ("hexagon", "hvx64"))),
    "frame-pointer": Variant("-O2 -fno-omit-frame-pointer -fstack-protector-strong"),
    "ipra": Variant("-O2 -fomit-frame-pointer", "-O2 --mllvm=-enable-ipra"),
    "probes": Variant("-O2 -fstack-clash-protection", targets=("aarch64", "riscv64", "i386", "x86-64")),
    "split-stack": Variant("-O2 -fsplit-stack", targets=("arm", "thumb-neon", "i386", "x86-64")),
    "signed": Variant("-O2 -mbranch-protection=pac-ret+leaf", targets=("mve", "aarch64")),
    "execute-only": Variant("-O2 -mexecute-only", targets=("thumb1", "thumb2")),
    "save-restore": Variant("-Os -msave-restore", targets=("riscv64",)),
}
LEVELS = ("O0", "O2", "Oz")


@dataclass(frozen=True)
class Group:
    targets: tuple[str, ...]
    variants: tuple[str, ...]
    # A default run takes one compile in so many. Being prime, it meets every variant.
    stride: int = 1
    needs_library: bool = False


# By the start of a source's name.
GROUPS = {
    "neon": Group(("arm", "thumb-neon", "aarch64"), LEVELS),
    "hvx": Group(("hexagon", "hvx64"), LEVELS),
    "mve": Group(("mve",), (*LEVELS, "outliner")),
    "frame": Group((*PORTABLE, "thumb-neon"), tuple(VARIANTS)),
}
OTHERS = Group(PORTABLE, (*LEVELS, "outliner"), stride=3, needs_library=True)


@dataclass(frozen=True)
class Job:
    source: Path
    target: str
    variant: str

    @property
    def name(self) -> str:
        return f"{self.source.stem}.{self.target}.{self.variant}"

    @property
    def is_quick(self) -> bool:
        return zlib.crc32(self.name.encode()) % 10 == 0


def group_of(source: Path) -> Group:
    return GROUPS.get(source.stem.partition("-")[0], OTHERS)


def jobs_for(source: Path, full: bool) -> list[Job]:
    """The choice depends on the name alone, so a new source disturbs no other."""
    group = group_of(source)
    jobs = [Job(source, target, variant) for target in group.targets for variant in group.variants
            if target in VARIANTS[variant].targets]
    return jobs if full else jobs[zlib.crc32(source.stem.encode()) % group.stride::group.stride]
