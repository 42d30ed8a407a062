"""Tic-tac-toe: its rules, and a player who is decent but can be beaten.

A board is nine characters, row by row, each X, O or a dot. X moves first.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..algorithms.game import Game

EMPTY = "."
START = EMPTY * 9
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
_SQUARE = np.arange(9).reshape(3, 3)
SYMMETRIES: list[list[int]] = [
    np.rot90(square, turns).ravel().tolist()
    for square in (_SQUARE, _SQUARE.T)
    for turns in range(4)
]
HABIT = (2, 1, 2, 1, 4, 1, 2, 1, 2)  # how much the imperfect player likes each cell


def mover(board: str) -> str:
    return "X" if board.count(EMPTY) % 2 else "O"


def marked(board: str, cell: int, mark: str = "") -> str:
    return board[:cell] + (mark or mover(board)) + board[cell + 1 :]


@cache
def winner(board: str) -> str | None:
    return next((board[a] for a, b, c in LINES if board[a] == board[b] == board[c] != EMPTY), None)


def free_cells(board: str) -> list[int]:
    """None are left once the game is over."""
    return [] if winner(board) else [cell for cell in range(9) if board[cell] == EMPTY]


def imperfect_chances(board: str, carelessness: float) -> list[float]:
    """Completes its own line, or else blocks the other's, or else follows its habit.

    It never sees a double threat coming, and a share `carelessness` of its moves is random.
    """
    free = free_cells(board)
    own, other = ("X", "O") if mover(board) == "X" else ("O", "X")
    wins = [cell for cell in free if winner(marked(board, cell, own))]
    blocks = [cell for cell in free if winner(marked(board, cell, other))]
    considered = wins or blocks or free
    chances = [0.0] * 9
    for cell in free:
        chances[cell] = carelessness / len(free)
    for cell in considered:
        chances[cell] += (1 - carelessness) * HABIT[cell] / sum(HABIT[c] for c in considered)
    return chances


@cache
def turned(board: str) -> str:
    """One standard board stands for all eight of its rotations and reflections."""
    return min("".join(board[cell] for cell in order) for order in SYMMETRIES)


@cache
def position_numbers() -> dict[str, int]:
    """Every board that can come up, in its standard form."""
    numbers, queue = {START: 0}, [START]
    for board in queue:
        for cell in free_cells(board):
            following = turned(marked(board, cell))
            if following not in numbers:
                numbers[following] = len(queue)
                queue.append(following)
    return numbers


@cache
def game() -> Game:
    """A network's 18 inputs say which cells hold the mover's marks, and which the other's."""
    numbers = position_numbers()
    after = np.full((len(numbers), 9), -1)
    inputs = []
    for board, position in numbers.items():
        own = [mark == mover(board) for mark in board]
        inputs.append(own + [mark not in (mover(board), EMPTY) for mark in board])
        for cell in free_cells(board):
            after[position, cell] = numbers[turned(marked(board, cell))]
    result = [-1.0 if winner(board) else 0.0 for board in numbers]
    return Game(np.array(inputs, dtype=float), after, np.array(result))


def boards_of(positions: Sequence[int]) -> list[str]:
    """A game from its start, on a board that is not turned between the moves."""
    boards: list[str] = []
    for position in positions:
        choices = [marked(boards[-1], c) for c in free_cells(boards[-1])] if boards else [START]
        boards.append(next(one for one in choices if position_numbers()[turned(one)] == position))
    return boards
