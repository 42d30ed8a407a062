"""The curves of a sweep."""

from collections.abc import Sequence
from typing import Any

from ..report.page import COLOURS, new_chart, short, to_one_scale
from .results import Row

MOST_CHARTS = 12


class Curves:
    """One colour for each of the first `names`, which are values of the rows' `column`."""

    def __init__(self, column: str, names: Sequence[str], swap_at: int | None = None) -> None:
        self._column, self._swap_at = column, swap_at
        self._colours = dict(zip(names, COLOURS, strict=False))

    def competence(self, rows: Sequence[Row]) -> list[Any]:
        shares = ("competent", "low", "high")
        percents = [row | {name: 100 * row[name] for name in shares} for row in rows]
        return self.of(percents, "competent", "competent seeds (%)")

    def of(self, rows: Sequence[Row], key: str, label: str) -> list[Any]:
        """A figure for each value of the column that the colours do not show, all to one scale."""
        if not any(row[key] for row in rows) and key != "competent":
            return []
        other = "room" if self._column == "learner" else "learner"
        panels: dict[str, list[Row]] = {}
        for row in rows:
            if row[self._column] in self._colours and row[key] is not None:
                panels.setdefault(row[other], []).append(row)
        shown = list(panels.items())[:MOST_CHARTS]
        return to_one_scale([self._chart(own, key, label, title) for title, own in shown])

    def _chart(self, rows: Sequence[Row], key: str, label: str, title: str) -> Any:
        axes = new_chart("steps of learning", label, short(title))
        for index, (name, colour) in enumerate(self._colours.items()):
            own = [row for row in rows if row[self._column] == name]
            steps, values = [row["steps"] for row in own], [row[key] for row in own]
            # Each curve is wider than the next, so that curves which coincide all show.
            width = 1.6 + 1.4 * (len(self._colours) - 1 - index)
            style: Any = {"linewidth": width, "markersize": width + 2, "markeredgewidth": 0}
            # matplotlib leaves a label out of the legend if it starts with an underscore.
            shown = f" {name}" if name.startswith("_") else name
            axes.plot(steps, values, "o-", color=colour, label=shown, **style)
            if key == "competent":
                low, high = ([row[end] for row in own] for end in ("low", "high"))
                axes.vlines(steps, low, high, color=colour, alpha=0.25, linewidth=width + 2)
        if self._swap_at is not None:
            axes.axvline(self._swap_at, color="#666666", linestyle=":", label="cables swapped")
        last = max(1, *(row["steps"] for row in rows))
        axes.set_xlim(-0.04 * last, 1.04 * last)
        return axes
