"""Configures lit. It needs no file from CMake, so it can test any build."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

import lit.formats  # type: ignore[import]

# lit defines both before it runs this file.
config: Any
lit_config: Any

here = Path(__file__).resolve().parent
root = here.parent.parent


def path_param(name: str, default: Path) -> Path:
    return Path(lit_config.params.get(name, default)).absolute()


mirfix = path_param("mirfix", root / "build/mirfix")
blackfin = path_param("blackfin", mirfix.parent / "bfin.so")
llvm_bin = path_param("llvm_bin", Path("/usr/lib/llvm-22/bin"))
for needed in mirfix, llvm_bin / "llc":
    if not needed.exists():
        lit_config.fatal(f"{needed} is missing; see {here}/README.md")

config.name = "mirfix"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mir", ".ll", ".c", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(path_param("output", root / "build/tests/lit"))

# On the PATH, not substituted, so that the scripts a test starts find them too.
path = os.pathsep.join([str(mirfix.parent), str(llvm_bin), os.environ["PATH"]])
config.environment["PATH"] = path
if not shutil.which("FileCheck", path=path):
    lit_config.fatal(f"FileCheck is missing; see {here}/README.md")

for name, words in {
    "%blackfin": [blackfin],
    "%correct": [here / "correct", blackfin],
    "%edits": [here / "edits"],
    "%exits": [here / "exits"],
    "%root": [root],
}.items():
    config.substitutions.append((name, shlex.join(map(str, words))))

for tool in "clang", "dot", "llc-19":
    if shutil.which(tool, path=path):
        config.available_features.add(tool)
version = subprocess.check_output([llvm_bin / "llc", "--version"], text=True)
for major in re.findall(r"LLVM version (\d+)", version):
    config.available_features.add(f"llvm-{major}")
build = mirfix.parent.parent if mirfix.parent.name == "asserts" else mirfix.parent
if (build / "mirfix-plugin.so").exists():
    config.available_features.add("plugin")
if "llvm-22" in config.available_features and not blackfin.exists():
    lit_config.fatal(f"{blackfin} is missing; see {here}/README.md")
