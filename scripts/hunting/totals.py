"""Sums up mirfix's reports."""

from collections import Counter, defaultdict
from typing import Any

from .plan import Job

READS = ("same", "changed", "unknown")


class Totals:
    def __init__(self) -> None:
        self.by_target: defaultdict[str, Counter[str]] = defaultdict(Counter)
        # For each kind of finding or failure, the job of every occurrence.
        self.events: defaultdict[str, list[str]] = defaultdict(list)

    def note(self, job: Job, what: str) -> None:
        self.events[f"{job.target}: {what}"].append(job.name)

    def add(self, job: Job, report: dict[str, Any]) -> None:
        (file,), summary = report["files"], report["summary"]
        self.by_target[job.target].update(
            summary.get("reads", {}), compiles=1, functions=summary["checked"],
            skipped=summary["skipped"], errors=summary["errors"], warnings=summary["warnings"])
        for each in file["findings"]:
            self.note(job, f"{each['pass']}: {each['severity']} {each['rule']}")
        if file["error"]:
            self.note(job, "blame failed")

    def show(self) -> None:
        for what, names in sorted(self.events.items()):
            print(f"{len(names):6} {what} (first in {names[0]})")
        total = sum(self.by_target.values(), Counter[str]())
        if not total:
            return
        reads = sum(total[kind] for kind in READS)
        columns = ("compiles", "functions", "skipped", "errors", "warnings", *(READS if reads else ()))
        print(f"\n{'':10}", *(f"{column:>11}" for column in columns))
        for target, counts in [*sorted(self.by_target.items()), ("all", total)]:
            print(f"{target:10}", *(f"{counts[column]:11,}" for column in columns))
        if reads:
            print(f"\n{total['same'] / reads:.2%} of {reads:,} reads are shown the same.")
