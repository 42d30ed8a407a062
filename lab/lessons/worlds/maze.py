"""The built-in mazes, and the two ways to reward a walk through one."""

from ..algorithms.value_iteration import Move, Rules
from .grid import GOAL, HOLE, Grid

MAZES = {
    "rooms": """
        S...#....
        ....#....
        .........
        ....#....
        ##.###.##
        ....#....
        .........
        ....#...G
    """,
    # The way that looks shortest is a dead end, which misleads the shaped reward.
    "detour": """
        ..........
        ..######..
        .......#..
        ...S...#.G
        .......#..
        ..######..
        ..........
    """,
    "winding": """
        S..#.....
        ##.#.###.
        ...#...#.
        .#####.#.
        .......#.
        .###.###.
        ...#...#G
    """,
    # On slippery ground the long way round has a higher value than the bridge.
    "bridge": """
        .......
        .#####.
        .HHHHH.
        S.....G
        .HHHHH.
    """,
}


def sparse_rules(grid: Grid, slip: float) -> Rules:
    """1 for the step into a goal and 0 for every other. A hole ends the episode."""
    return grid.rules(
        lambda cell: (cell, float(grid.cells[cell] == GOAL), grid.cells[cell] in (GOAL, HOLE)), slip
    )


def shaped_rules(grid: Grid, sparse: Rules, gamma: float) -> Rules:
    """Adds gamma * potential(next) - potential(here) to each reward. The best policy stays.

    A cell's potential is its value if there were no walls, holes or slips. Like the robot's
    light reading, it says how near the goal is, but not how to get there.
    """
    places = [grid.place(state) for state in range(len(grid.cells))]
    goals = [place for place, cell in zip(places, grid.cells, strict=True) if cell == GOAL]
    potential = [
        gamma ** (min(abs(row - r) + abs(column - c) for r, c in goals) - 1)
        for row, column in places
    ]

    def shaped(here: int, move: Move) -> Move:
        after = 0.0 if move.ended else gamma * potential[move.state]
        return move._replace(reward=move.reward + after - potential[here])

    return sparse.changed(shaped)
