"""Real dumps, compiled from the stb libraries of Debian's libstb-dev."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .measure import BenchmarkError

CLANG = "clang-22"
STB = Path("/usr/include/stb")

# The macros stand in for a C library, which these targets do not have here.
SOURCES = {
    "divide": "#define STB_DIVIDE_IMPLEMENTATION\n#include <stb_divide.h>\n",
    "sprintf": "#define STB_SPRINTF_IMPLEMENTATION\n#include <stb_sprintf.h>\n",
    "rect_pack": """
#include <stddef.h>
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
#define STBRP_SORT qsort
#define STBRP_ASSERT(x)
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb_rect_pack.h>
""",
    "truetype": "".join(
        f"#define STBTT_{name} __builtin_{name}\n"
        for name in "sqrt pow fmod cos acos fabs strlen memcpy memset".split()
    ) + """
#include <stddef.h>
#define STBTT_ifloor(x) ((int)__builtin_floor(x))
#define STBTT_iceil(x) ((int)__builtin_ceil(x))
#define STBTT_malloc(x, u) __builtin_malloc(x)
#define STBTT_free(x, u) __builtin_free(x)
#define STBTT_assert(x) ((x) ? (void)0 : __builtin_abort())
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>
""",
}
TARGETS = {
    "hexagon": "-target hexagon-unknown-elf -O2",
    # This makes the largest dump about 5 MB.
    "hexagon-inlined": "-target hexagon-unknown-elf -O2 -mllvm -inline-threshold=1000",
    "arm": "-target armv7a-none-eabihf -mfpu=neon -O2",
    "thumb": "-target thumbv6m-none-eabi -O2",
    "aarch64": "-target aarch64-none-elf -O2",
}
PASSES = ["finalize-isel", "virtregrewriter", "block-placement"]


def dump(folder: Path, llc: str, source: str, target: str, passes: list[str]) -> None:
    ir = folder / f"{source}.{target}.ll"
    subprocess.run(
        [CLANG, *TARGETS[target].split(), "-w", "-nostdlibinc", f"-I{STB}", "-S", "-emit-llvm",
         "-xc", "-", "-o", ir],
        input=SOURCES[source], text=True, check=True)
    for name in passes:
        subprocess.run([llc, f"-stop-after={name}", ir, "-o", ir.with_suffix(f".{name}.mir")],
                       check=True)


def make_dumps(folder: Path, llc: str, passes: list[str]) -> None:
    if not STB.is_dir() or not shutil.which(CLANG):
        raise BenchmarkError("install libstb-dev and clang-22, or give a folder of dumps")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(dump, folder, llc, source, target, passes)
                for source in SOURCES for target in TARGETS]
        for job in jobs:
            job.result()
