"""The pictures that the lessons share: maps of a grid, and learning curves."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..report.page import COLOURS, PANEL_WIDTH, new_chart
from .algorithms.table import Episode
from .worlds.grid import CLIFF, DIRECTIONS, FLOOR, GOAL, HOLE, START, WALL, Grid

FIXED_CELLS = {WALL: "#7a828e", HOLE: "#d55e00", CLIFF: "#d55e00", GOAL: "#009e73"}
PATH_COLOUR = "#e69f00"
# In points: in a smaller cell, a number or an arrow could not be read.
NUMBER_CELL, ARROW_CELL = 24, 10
TALLEST_MAP = 5.5  # inches
CURVE_POINTS = 25
# The curves differ in width and dashes, so that equal curves all stay in sight.
LINES: list[dict[str, Any]] = [
    {"linewidth": 4.0, "linestyle": "-", "color": COLOURS[1]},
    {"linewidth": 2.4, "linestyle": "--", "color": COLOURS[4]},
    {"linewidth": 1.3, "linestyle": "-", "color": COLOURS[6]},
    {"linewidth": 2.4, "linestyle": ":", "color": COLOURS[0]},
    {"linewidth": 1.6, "linestyle": "-.", "color": COLOURS[5]},
]
ARROWS = {"angles": "xy", "units": "xy", "scale_units": "xy", "scale": 1, "pivot": "middle"}
REFERENCE_LINE: dict[str, Any] = {"linewidth": 1, "linestyle": ":", "color": COLOURS[6]}


def new_maps(grid: Grid, titles: Sequence[str] = ("",)) -> tuple[Any, list[Any]]:
    """A figure with room for one map of the grid for each title, side by side."""
    from matplotlib.figure import Figure  # slow to load

    heading = 0.3 if any(titles) else 0.0
    height = min(TALLEST_MAP, PANEL_WIDTH / len(titles) * grid.height / grid.width) + heading
    figure, top = Figure((PANEL_WIDTH, height), dpi=130), 0.99 - heading / height
    figure.subplots_adjust(left=0.01, right=0.99, bottom=0.01, top=top, wspace=0.04)
    maps = list(figure.subplots(1, len(titles), squeeze=False)[0])
    for axes, title in zip(maps, titles, strict=True):
        axes.set(xticks=[], yticks=[], frame_on=False)
        axes.set_title(title, fontsize=10, y=1)
    return figure, maps


def draw_grid(
    axes: Any,
    grid: Grid,
    values: np.ndarray,
    scale: tuple[float, float],
    path: Sequence[int] = (),
) -> None:
    """Shade each cell by its best action value. Where there is room, add that action and value.

    A cell whose actions all tie gets no arrow.
    """
    from matplotlib.colors import to_rgba  # slow to load

    walkable = np.array([s for s in grid.distances if grid.cells[s] in (FLOOR, START)])
    # Transparent shades suit both a light and a dark page.
    colours = np.array([to_rgba(FIXED_CELLS.get(cell, "none")) for cell in grid.cells])
    colours[walkable] = to_rgba(COLOURS[3])
    colours[walkable, 3] = np.interp(values.max(axis=1)[walkable], scale, (0.07, 0.6))
    axes.imshow(colours.reshape(grid.height, grid.width, 4), interpolation="none")
    axes.apply_aspect()
    cell = 72 * axes.bbox.width / axes.figure.dpi / grid.width  # in points
    if cell >= ARROW_CELL:
        borders: dict[str, Any] = {"color": "#ffffff", "linewidth": 0.6, "zorder": 0.5}
        axes.hlines(np.arange(0.5, grid.height - 1), -0.5, grid.width - 0.5, **borders)
        axes.vlines(np.arange(0.5, grid.width - 1), -0.5, grid.height - 0.5, **borders)
    numbered = cell >= NUMBER_CELL
    marking: dict[str, Any] = {"color": PATH_COLOUR, "alpha": 0.5 if numbered else 1, "zorder": 1}
    if path:
        rows, columns = zip(*map(grid.place, path), strict=True)
        axes.plot(columns, rows, linewidth=cell / 2, **marking)
    axes.plot(*grid.place(grid.start)[::-1], "o", markersize=max(5, cell * 0.8), **marking)
    if cell >= ARROW_CELL:
        decided = walkable[np.ptp(values[walkable], axis=1) > 0]
        length, drop = (0.34, 0.24) if numbered else (0.55, 0.0)
        down, right = length * np.array(DIRECTIONS)[values[decided].argmax(axis=1)].T
        places = decided % grid.width, decided // grid.width + drop
        axes.quiver(*places, right, down, width=length / 8, **ARROWS)
    for state in walkable if numbered else ():
        (row, column), value = grid.place(state), values[state].max()
        label = f"{round(value, 2):z.2g}" if abs(value) < 10 else f"{value:.0f}"
        axes.text(column, row - 0.2, label, ha="center", va="center", fontsize=9)


def draw_curves(axes: Any, curves: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> None:
    """Each is a name with its x and y values. There may be up to five."""
    for index, (name, (x, y)) in enumerate(curves.items()):
        marker = "o" if np.size(x) < 4 else ""  # a single point draws no line
        axes.plot(x, y, label=name, marker=marker, markersize=11 - 2 * index, **LINES[index])
    axes.set_xlim(left=0)


def reward_curves(runs: Mapping[str, Sequence[Episode]], best: float | None) -> Any:
    """The total reward of an episode during learning, as a mean over blocks of episodes."""
    curves = {}
    for name, episodes in runs.items():
        blocks = np.array_split(np.arange(len(episodes)), min(CURVE_POINTS, len(episodes)))
        rewards = np.array([episode.reward for episode in episodes])
        curves[name] = [b.mean() + 1 for b in blocks], [rewards[b].mean() for b in blocks]
    axes = new_chart("episode", "total reward of an episode")
    draw_curves(axes, curves)
    if best is not None:
        axes.axhline(best, label="best possible", **REFERENCE_LINE)
    return axes.figure
