"""The pictures of the tic-tac-toe lesson."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure, FigureBase

from ...agent.advanced.network import Floats
from ..report.page import COLOURS, PANEL_WIDTH, new_chart, new_figure
from .worlds.referee import Strength
from .worlds.tictactoe import EMPTY, free_cells, marked, position_numbers, turned

TRAP = "X...O...X"
LOSING_MOVES = (2, 6)  # the corners


def strengths(stages: Mapping[str, Strength]) -> FigureBase:
    axes, left = new_chart("games against the imperfect player (%)", ""), np.zeros(len(stages))
    for result, colour in ("wins", COLOURS[0]), ("draws", "#d8dde5"), ("losses", COLOURS[4]):
        widths = [100 * getattr(strength, result) for strength in stages.values()]
        axes.barh(range(len(stages)), widths, left=left, color=colour, label=result)
        left = left + widths
    axes.set_yticks(range(len(stages)), list(stages))
    axes.set(xlim=(0, 100), ylim=(len(stages) - 0.5, -0.5))
    axes.figure.subplots_adjust(left=0.35)
    return axes.figure


def trap_chance(chances: Floats) -> float:
    return sum(_chances_in_trap(chances)[cell] for cell in LOSING_MOVES)


def _chances_in_trap(chances: Floats) -> dict[int, float]:
    standard, cells = turned(TRAP)
    row = chances[position_numbers()[standard]]
    return {cell: row[cells.index(cell)] for cell in free_cells(TRAP)}


def opinions(chances: Mapping[str, Floats], values: Floats) -> list[Figure]:
    figures, (*panels, last) = _new_boards(len(chances) + 1, abreast=2)
    for axes, (name, table) in zip(panels, chances.items(), strict=True):
        _board(axes, name, TRAP, _chances_in_trap(table), "{:.0%}")
    after = {cell: position_numbers()[turned(marked(TRAP, cell))[0]] for cell in free_cells(TRAP)}
    _board(last, "value network", TRAP, {cell: -values[after[cell]] for cell in after}, "{:z.2f}")
    return figures


def one_game(boards: Sequence[str]) -> list[Figure]:
    figures, panels = _new_boards(len(boards) - 1, abreast=4)
    for turn, (before, board) in enumerate(pairwise(boards)):
        latest = {cell: 0.6 for cell in range(9) if before[cell] != board[cell]}
        _board(panels[turn], f"move {turn + 1}", board, latest, "")
    return figures


def _new_boards(count: int, abreast: int) -> tuple[list[Figure], list[Axes]]:
    figures, panels = [], []
    height = 0.85 * PANEL_WIDTH / abreast + 0.35
    for index in range(count):
        if index % abreast == 0:
            margins = {"left": 0.03, "right": 0.97, "bottom": 0.02, "top": 1 - 0.3 / height}
            figures.append(new_figure(PANEL_WIDTH, height, **margins))
        panels.append(figures[-1].add_subplot(1, abreast, index % abreast + 1))
    return figures, panels


def _board(axes: Axes, title: str, board: str, shades: Mapping[int, float], form: str) -> None:
    """A shade is from -1 (red) to 1 (blue)."""
    numbers = [shades.get(cell, 0.0) for cell in range(9)]
    colours = [to_rgba(COLOURS[3 if n > 0 else 4], min(0.6, 0.6 * abs(n))) for n in numbers]
    axes.pcolormesh(np.reshape(colours, (3, 3, 4)), edgecolors="#666666", linewidth=0.5)
    for cell, mark in enumerate(board):
        text, size = (form.format(numbers[cell]), 10) if mark == EMPTY else (mark, 16)
        axes.text(cell % 3 + 0.5, cell // 3 + 0.5, text, ha="center", va="center", fontsize=size)
    axes.set(aspect="equal", xlim=(-0.02, 3.02), ylim=(3.02, -0.02), xticks=[], yticks=[])
    axes.set_title(title, fontsize=10, y=1)
    axes.set_frame_on(False)
