"""Lesson `tictactoe`: imitate, improve by self-play, learn values, then search with both."""

from collections.abc import Sequence
from functools import cache, partial
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ...agent.advanced.network import Floats, Network
from ..report.page import COLOURS, Section, new_chart
from ..text import counted
from .algorithms import alphago
from .algorithms.game import play
from .algorithms.referee import Player, Strength, measure
from .algorithms.search import random_playout, search
from .base import TINY, LessonOptions, Outcome, option
from .worlds import tictactoe

FINAL, ALONE = "4. search with both", "search alone"
TRAP, CORNERS, EDGES = "X...O...X", [0, 2, 6, 8], [1, 3, 5, 7]
IMITATION_STEPS = 300
VALUE_GAMES = 30_000
TASK = (
    "A policy network, which gives each move a chance, first imitates an imperfect player and then "
    "improves by playing against itself. A value network learns to predict how a game will end. "
    "Last, a search looks ahead with both, and each of its simulations visits one new position. A "
    "line of play is one whole game that an opponent can choose to play."
)


class Options(LessonOptions):
    games: int = option(500, 1, 100_000, "recorded games to imitate")
    carelessness: float = option(0.2, 0, 1, "share of random moves by the imperfect player")
    rounds: int = option(500, 0, 20_000, f"rounds of self-play, {alphago.GAMES_A_ROUND} games each")
    value_steps: int = option(2500, 0, 100_000, "steps of value learning")
    simulations: int = option(30, 1, 5000, "search budget for each move")
    hidden: int = option(64, 1, 512, "units in each network")
    alpha: float = option(0.02, TINY, 1, "first step size of each stage")


class Trained(NamedTuple):
    players: dict[str, Player]
    chances: dict[str, Floats]  # of each move in each position
    values: Floats


def train(options: Options) -> Trained:
    game, random = tictactoe.game(), np.random.default_rng(options.seed)
    policy, value = (Network([18, options.hidden, outputs], random) for outputs in (9, 1))
    untrained = alphago.move_chances(policy, game)

    boards = tictactoe.position_numbers()
    teacher = np.array([tictactoe.imperfect_chances(b, options.carelessness) for b in boards])
    recorded = play(game, teacher, options.games, random)
    alphago.imitate(policy, game, recorded, IMITATION_STEPS, options.alpha, random)
    imitated = alphago.move_chances(policy, game)

    alphago.improve(policy, game, options.rounds, options.alpha, random)
    improved = alphago.move_chances(policy, game)

    self_play = play(game, improved, VALUE_GAMES, random, opening=8)
    alphago.learn_values(value, game, self_play, options.value_steps, options.alpha, random)
    # Each network is run once on all positions, which is quicker than asking one at a time.
    guesses = value.forward(game.inputs)[:, 0].clip(-1, 1)
    values = np.where(game.legal.any(axis=1), guesses, game.result)

    even = game.legal / game.legal.sum(axis=1, keepdims=True).clip(1)
    playout = partial(random_playout, game, random=Random(options.seed))
    players: dict[str, Player] = {
        "untrained": untrained.argmax(axis=1).item,
        "1. imitation": imitated.argmax(axis=1).item,
        "2. self-play": improved.argmax(axis=1).item,
        # The best move is the one that leaves the other player worst off.
        "3. value network": np.where(game.legal, values[game.after], np.inf).argmin(axis=1).item,
        FINAL: lambda position: search(game, position, improved, values.item, options.simulations),
        ALONE: lambda position: search(game, position, even, playout, options.simulations),
    }
    chances = {
        "imperfect player": teacher,
        "after imitation": imitated,
        "after self-play": improved,
    }
    return Trained(players, chances, values)


def run(options: Options) -> Outcome:
    trained = train(options)
    game, teacher = tictactoe.game(), trained.chances["imperfect player"]
    stages = {name: measure(game, cache(one), teacher) for name, one in trained.players.items()}
    table = [["player", "wins", "draws", "losses", "lines of play that beat it"]]
    results = []
    for name, strength in stages.items():
        lost = tictactoe.boards_of(strength.shortest_loss)
        results.append({"player": name, **strength._asdict(), "shortest_loss": lost})
        shares = (f"{share:.1%}" for share in (strength.wins, strength.draws, strength.losses))
        table.append([name, *shares, f"{strength.lost_lines} of {strength.lines}"])
    final, alone = (
        f"loses {counted(lost, 'line')} of play" if lost else "never loses"
        for lost in (stages[FINAL].lost_lines, stages[ALONE].lost_lines)
    )
    verdict = (
        f"With {counted(options.simulations, 'simulation')} a move, search with both networks "
        f"{final}. The same search without them {alone}."
    )
    data = {"never_loses": not stages[FINAL].lost_lines, "stages": results}
    sections = partial(_sections, trained, stages, table)
    return Outcome(options, data, verdict, TASK, sections)


def _sections(
    trained: Trained, stages: dict[str, Strength], table: list[list[str]]
) -> list[Section]:
    sections = [
        Section(
            "Strength after each stage",
            "Against the imperfect player, as X and as O. Every game that an opponent can play was "
            "followed, so the figures are exact. Stages 1 to 3 each use one network and no search.",
            _strengths(stages),
            table,
        ),
        Section(
            "A trap, and what the networks make of it",
            "O is to move. A corner loses to a double threat, and an edge holds the draw. The "
            "value network gives the result that it expects for O, from -1 (a loss) to 1 (a win).",
            table=_opinions(trained),
            code=_side_by_side([TRAP]),
        ),
    ]
    for name in (FINAL, ALONE):
        if lost := tictactoe.boards_of(stages[name].shortest_loss):
            text = f"It plays {tictactoe.mover(lost[-1])}."
            sections.append(Section(f"A game lost by {name}", text, code=_side_by_side(lost[1:])))
    return sections


def _strengths(stages: dict[str, Strength]) -> Any:
    axes, left = new_chart("games against the imperfect player (%)", ""), np.zeros(len(stages))
    for result, colour in ("wins", COLOURS[0]), ("draws", "#d8dde5"), ("losses", COLOURS[4]):
        widths = [100 * getattr(strength, result) for strength in stages.values()]
        axes.barh(list(stages), widths, left=left, color=colour, label=result)
        left = left + widths
    axes.set(xlim=(0, 100), yticks=range(len(stages)), ylim=(len(stages) - 0.5, -0.5))
    axes.figure.subplots_adjust(left=0.35)
    return axes.figure


def _opinions(trained: Trained) -> list[list[str]]:
    trap = tictactoe.position_numbers()[tictactoe.turned(TRAP)]
    rows = [["player", "a corner", "an edge"]]
    for name, chances in trained.chances.items():
        rows.append([name, *(f"{chances[trap, cells].sum():.0%}" for cells in (CORNERS, EDGES))])
    after = tictactoe.game().after[trap]
    values = (-trained.values[after[cells].max()] for cells in (CORNERS, EDGES))
    return [*rows, ["value network", *(f"{value:z.2f}" for value in values)]]


def _side_by_side(boards: Sequence[str]) -> str:
    return "\n".join("  ".join(board[row : row + 3] for board in boards) for row in (0, 3, 6))
