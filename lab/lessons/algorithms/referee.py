"""Measures a player exactly, by following every game that an opponent can play."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ....agent.advanced.network import Floats
from .game import Game

Player = Callable[[int], int]  # from a position to a move, the same one every time
Line = tuple[int, ...]  # the positions of one game


class Strength(NamedTuple):
    """The shares are against one opponent, with each side starting half of the games."""

    wins: float
    draws: float
    losses: float
    lines: int  # all games that any opponent can play against it, whoever starts
    lost_lines: int
    shortest_loss: Line  # if there is one


def measure(game: Game, player: Player, opponent: Floats) -> Strength:
    """`opponent[position]` has the chance of each move."""

    def endings(line: Line, chance: float, its_turn: bool) -> Iterator[tuple[Line, float, float]]:
        """Each way to finish the game, with its chance and its result for the player."""
        here, after = line[-1], game.after[line[-1]].tolist()
        if max(after) < 0:
            yield line, chance, game.result[here] * (1 if its_turn else -1)
        elif its_turn:
            yield from endings((*line, after[player(here)]), chance, False)
        else:
            for following, share in zip(after, opponent[here].tolist(), strict=True):
                if following >= 0:
                    yield from endings((*line, following), chance * share, True)

    games = [*endings((0,), 0.5, True), *endings((0,), 0.5, False)]
    wins, draws, losses = (sum(c for _, c, end in games if end == result) for result in (1, 0, -1))
    lost = [line for line, _, result in games if result < 0]
    return Strength(wins, draws, losses, len(games), len(lost), min(lost, key=len, default=()))
