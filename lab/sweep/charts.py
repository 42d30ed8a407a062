"""The curves of a sweep."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..report.page import COLOURS, new_chart
from .results import Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_ROOMS, MOST_ROOMS_DURING_LEARNING = 12, 4
TITLE_LETTERS = 36
# Curves closer than this share of a chart's height hide each other.
TOUCHING = 0.03


class Curves:
    """One colour for each of the first `names`, which are values of the rows' `column`."""

    def __init__(self, column: str, names: Sequence[str], swap_at: int | None) -> None:
        self._column, self._count, self._swap_at = column, len(names), swap_at
        self._colours = dict(zip(names, COLOURS, strict=False))

    def left_out(self, rows: Sequence[Row]) -> str:
        notes = []
        if self._count > len(self._colours):
            notes.append(f"the best {len(self._colours)} of {self._count} {self._column}s")
        if len(self._panels(rows)) > MOST_ROOMS:
            notes.append(f"the first {MOST_ROOMS} rooms")
        return f"The charts show {' and '.join(notes)}; the table has all." if notes else ""

    def competence(self, rows: Sequence[Row]) -> list["Figure"]:
        shares = ("competent", "low", "high")
        scored = [row for row in rows if row["competent"] is not None]
        scored = [row | {name: 100 * row[name] for name in shares} for row in scored]
        # One scale for all rooms, and no more of it than the curves need.
        top = 10 * math.ceil(max(1, *(row["high"] for row in scored)) / 10)
        figures: list[Any] = []
        for title, own in list(self._panels(scored).items())[:MOST_ROOMS]:
            axes = self._chart(own, "competent", "competent seeds (%)", title, (0, top))
            for name, colour in self._colours.items():
                steps, low, high = self._series(own, name, "steps", "low", "high")
                if len(steps) > 1:
                    axes.fill_between(steps, low, high, color=colour, alpha=0.08, linewidth=0)
                else:
                    axes.vlines(steps, low, high, color=colour, alpha=0.3, linewidth=8)
            figures.append(axes.figure)
        return figures

    def learning(self, rows: Sequence[Row]) -> list["Figure"]:
        figures: list[Any] = []
        for title, own in list(self._panels(rows).items())[:MOST_ROOMS_DURING_LEARNING]:
            for key, label in (
                ("reward", "reward a step"),
                ("arrivals_a_minute", "arrivals a minute"),
            ):
                known = [row for row in own if row[key] is not None]
                if values := [row[key] for row in known]:
                    span = min(0, *values), max(0, *values)
                    figures.append(self._chart(known, key, label, title, span).figure)
        return figures

    def _panels(self, rows: Sequence[Row]) -> dict[str, list[Row]]:
        """By the column that the colours do not show."""
        other = "room" if self._column == "learner" else "learner"
        panels: dict[str, list[Row]] = {}
        for row in rows:
            if row[self._column] in self._colours:
                panels.setdefault(row[other], []).append(row)
        return panels

    def _series(self, rows: Sequence[Row], name: str, *keys: str) -> list[list[float]]:
        return [[row[key] for row in rows if row[self._column] == name] for key in keys]

    def _chart(
        self, rows: Sequence[Row], key: str, label: str, title: str, span: tuple[float, float]
    ) -> "Axes":
        fitting = title if len(title) <= TITLE_LETTERS else "…" + title[-TITLE_LETTERS:]
        axes = new_chart("steps of learning", label, fitting)
        height = span[1] - span[0] or 1.0
        curves = {name: self._series(rows, name, "steps", key) for name in self._colours}
        curves = {name: curve for name, curve in curves.items() if curve[0]}
        widths = _widths([dict(zip(*curve, strict=True)) for curve in curves.values()], height)
        for (name, curve), width in zip(curves.items(), widths, strict=True):
            style: Any = {"linewidth": width, "markersize": width + 2, "markeredgewidth": 0}
            # matplotlib leaves a label out of the legend if it starts with an underscore.
            shown = f" {name}" if name.startswith("_") else name
            axes.plot(*curve, "o-", color=self._colours[name], label=shown, **style)
        if self._swap_at is not None:
            axes.axvline(self._swap_at, color="#666666", linestyle=":", label="cables swapped")
        margin = height * (0.04 + max(widths) / 250)
        axes.set_ylim(span[0] - margin, span[0] + height + margin)
        last = max(1, self._swap_at or 0, *(row["steps"] for row in rows))
        axes.set_xlim(-0.04 * last, 1.04 * last)
        return axes


def _widths(curves: Sequence[dict[float, float]], height: float) -> list[float]:
    """Each curve is wider than the later ones that run along it, so its edges stay visible."""
    widths = [1.6] * len(curves)
    for index in reversed(range(len(curves))):
        own = curves[index]
        for later, other in enumerate(curves[index + 1 :], index + 1):
            close = np.array([abs(y - other.get(x, np.inf)) for x, y in own.items()])
            close = close < TOUCHING * height
            if close.all() or 3 * (close[1:] & close[:-1]).sum() >= max(1, len(close) - 1):
                widths[index] = max(widths[index], widths[later] + 2.2)
    return widths
