"""Worlds of square cells: the cliff and the mazes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from random import Random

from ..algorithms.value_iteration import Move, Rules

WALL, FLOOR, START, GOAL, HOLE, CLIFF = "#.SGHC"
DIRECTIONS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # up, right, down, left, as (row, column)


@dataclass(frozen=True)
class Grid:
    """A state is a cell's place in `cells`, which runs row by row."""

    cells: str
    width: int

    @property
    def height(self) -> int:
        return len(self.cells) // self.width

    @cached_property
    def start(self) -> int:
        return self.cells.index(START)

    def place(self, state: int) -> tuple[int, int]:
        return divmod(state, self.width)

    def neighbour(self, state: int, action: int) -> int:
        """A step into a wall or off the edge goes nowhere."""
        (row, column), (down, right) = self.place(state), DIRECTIONS[action % 4]
        if 0 <= row + down < self.height and 0 <= column + right < self.width:
            target = state + down * self.width + right
            if self.cells[target] != WALL:
                return target
        return state

    @cached_property
    def distances(self) -> dict[int, int]:
        """The fewest steps from the start to each cell that can be reached."""
        distances, queue = {self.start: 0}, [self.start]
        for state in queue:
            if self.cells[state] in (FLOOR, START):
                for target in (self.neighbour(state, action) for action in range(4)):
                    if target not in distances:
                        distances[target] = distances[state] + 1
                        queue.append(target)
        return distances

    @property
    def shortest(self) -> int | None:
        """The fewest steps to a goal, if there is a way."""
        return min((d for s, d in self.distances.items() if self.cells[s] == GOAL), default=None)

    def rules(self, enter: Callable[[int], tuple[int, float, bool]], slip: float = 0.0) -> Rules:
        """`enter(cell)` says where a step into it lands, its reward, and whether it is the last.

        A share `slip` of all steps goes sideways, half of them to each side.
        """
        turns = [(0, 1 - slip), (-1, slip / 2), (1, slip / 2)] if slip else [(0, 1.0)]
        states = range(len(self.cells))
        moves = [
            [
                [Move(share, *enter(self.neighbour(state, action + turn))) for turn, share in turns]
                if self.cells[state] in (FLOOR, START)
                else [Move(1.0, state, 0.0, True)]
                for action in range(4)
            ]
            for state in states
        ]
        return Rules(moves, [state == self.start for state in states])


class GridWorld:
    """Plays out the rules one step at a time. A learner sees only what `step` returns."""

    def __init__(self, rules: Rules, random: Random) -> None:
        self.states, self.actions = rules.shape
        self._moves = rules.moves
        self._draw = random.random
        self._start = self.state = int(rules.starts.argmax())

    def reset(self) -> int:
        self.state = self._start
        return self.state

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        draw = self._draw()
        for move in self._moves[self.state][action]:
            draw -= move.probability
            if draw < 0:
                break
        _, self.state, reward, ended = move
        return self.state, reward, ended, False


def intended_path(rules: Rules, policy: list[int]) -> list[int]:
    """The states that a policy visits if it never slips, until the end or until it circles."""
    path = [int(rules.starts.argmax())]
    seen: set[int] = set()
    while path[-1] not in seen:
        seen.add(path[-1])
        move = rules.moves[path[-1]][policy[path[-1]]][0]
        path.append(move.state)
        if move.ended:
            break
    return path
