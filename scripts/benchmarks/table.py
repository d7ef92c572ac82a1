"""Markdown tables whose last column says whether a goal is met."""


class Table:
    """Prints each row as soon as it is known."""

    def __init__(self, title: str, *columns: str) -> None:
        self.all_met = True
        print(f"\n## {title}\n")
        self._print(*columns, "met")
        self._print(*["---"] * (len(columns) + 1))

    def row(self, *cells: str, met: bool) -> None:
        self.all_met &= met
        self._print(*cells, "yes" if met else "**no**")

    @staticmethod
    def _print(*cells: str) -> None:
        print("|", " | ".join(cells), "|", flush=True)
