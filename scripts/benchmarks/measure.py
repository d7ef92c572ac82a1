"""Runs mirfix and llc, and takes their time and peak memory."""

import contextlib
import json
import os
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = Sequence[str | Path]

CHECKED = (0, 1)  # mirfix's exit statuses when it could check everything.


class BenchmarkError(Exception):
    """A figure could not be taken, or would mislead."""


@dataclass(frozen=True)
class Cost:
    status: int
    cpu: float
    wall: float
    megabytes: float
    timed_out: bool


def kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def measure(command: Command, limit: float = 600) -> Cost:
    """wait4 counts forked workers: their time is added, and the largest peak wins.

    A child starts from this process's own peak, so this process must stay small.
    """
    start = time.perf_counter()
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                             stderr=subprocess.DEVNULL, start_new_session=True)
    timer = threading.Timer(limit, kill_group, [child.pid])
    timer.start()
    try:
        _, status, usage = os.wait4(child.pid, 0)
    except BaseException:
        kill_group(child.pid)
        raise
    finally:
        timer.cancel()
    wall = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    return Cost(child.returncode, usage.ru_utime + usage.ru_stime, wall,
                usage.ru_maxrss * 1024 / 1e6, wall >= limit)


@dataclass(frozen=True)
class Bench:
    mirfix: str
    llc: str
    runs: int
    scratch: Path

    def verifier(self, *paths: Path) -> Command:
        return [self.llc, "-x", "mir", "-run-pass=machineverifier", "-filetype=null",
                "-o", os.devnull, *paths]

    def checker(self, *paths: Path, jobs: int = 1) -> Command:
        return [self.mirfix, "check", f"-j{jobs}", *paths]

    def typical(self, command: Command, statuses: Sequence[int] | None = (0,)) -> Cost:
        """The run with the median CPU time. Without `statuses`, any exit will do."""
        costs = []
        for _ in range(self.runs):
            costs.append(cost := measure(command))
            if statuses and cost.status not in statuses:
                words = " ".join(map(str, command[:8]))
                raise BenchmarkError(f"exit status {cost.status} from: {words}")
        return sorted(costs, key=lambda cost: cost.cpu)[len(costs) // 2]

    def summary(self, path: Path) -> dict[str, Any]:
        return self.totals(self.checker(path), path)

    def totals(self, command: Command, path: Path) -> dict[str, Any]:
        """mirfix's totals for a file. A skipped function would flatter its figures."""
        ended = subprocess.run([*command, "--format=json"], stdout=subprocess.PIPE)
        if ended.returncode not in CHECKED:
            raise BenchmarkError(f"mirfix could not check {path}")
        totals: dict[str, Any] = json.loads(ended.stdout)["summary"]
        if totals["skipped"]:
            raise BenchmarkError(f"mirfix skipped a function of {path}")
        return totals
