from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from lightseeker.agent.advanced.network import softmax, sureness_gradient
from lightseeker.lab.lessons import tictactoe as lesson
from lightseeker.lab.lessons.algorithms.game import play
from lightseeker.lab.lessons.algorithms.referee import measure
from lightseeker.lab.lessons.algorithms.search import search
from lightseeker.lab.lessons.worlds.tictactoe import (
    START,
    SYMMETRIES,
    boards_of,
    free_cells,
    game,
    imperfect_chances,
    marked,
    position_numbers,
    turned,
)

EVEN = game().legal / game().legal.sum(axis=1, keepdims=True).clip(1)
TEACHER = np.array([imperfect_chances(board, 0.2) for board in position_numbers()])


def on_boards(player):
    """The player on boards that are turned any way."""
    player = cache(player)

    def choose(board):
        cells = min(SYMMETRIES, key=lambda order: [board[cell] for cell in order])
        return cells[player(position_numbers()[turned(board)])]

    return choose


def has_line(board, mark):
    square = np.array([cell == mark for cell in board]).reshape(3, 3)
    return 3 in (*square.sum(0), *square.sum(1), square.trace(), square[::-1].trace())


def can_be_beaten(player, side, board=START, turn="X"):
    """A second referee, which shares no code with the lesson's."""
    other = "O" if turn == "X" else "X"
    if has_line(board, other):
        return other != side
    cells = [cell for cell in range(9) if board[cell] == "."]
    if cells and turn == side:
        assert player(board) in cells
        cells = [player(board)]
    return any(can_be_beaten(player, side, board[:c] + turn + board[c + 1 :], other) for c in cells)


@cache
def trained(seed):
    return lesson.train(lesson.Options(seed=seed))


def test_the_rules_give_the_known_numbers_of_positions_and_games():
    @cache
    def games(position):
        return sum(games(after) for after in game().after[position] if after >= 0) or 1

    assert (len(position_numbers()), games(0)) == (765, 255_168)


def test_the_imperfect_player_wins_before_it_blocks_and_blocks_before_habit():
    assert imperfect_chances("XX.OO....", 0)[2] == 1
    assert imperfect_chances("XX..O....", 0)[2] == 1
    assert imperfect_chances("XX..O....", 0.6)[2] == pytest.approx(0.5)


def test_random_games_are_scored_for_the_player_who_moved():
    record = play(game(), EVEN, 20_000, np.random.default_rng(0))
    first_moves = record.results[record.positions == 0]
    # At random, X wins 737 games in 1260 and O 363.
    assert np.mean(first_moves == 1) == pytest.approx(737 / 1260, abs=0.01)
    assert np.mean(first_moves == -1) == pytest.approx(363 / 1260, abs=0.01)
    after = game().after[record.positions, record.moves]
    assert (after >= 0).all()
    assert (record.results[game().result[after] == -1] == 1).all()


def test_the_entropy_gradient_matches_finite_differences():
    def sureness(preferences):
        return (softmax(preferences) * np.log(softmax(preferences))).sum()

    preferences = np.random.default_rng(0).normal(size=9)
    slopes = [
        (sureness(preferences + d) - sureness(preferences - d)) / 2e-6 for d in 1e-6 * np.eye(9)
    ]
    assert sureness_gradient(softmax(preferences)[None])[0] == pytest.approx(slopes, abs=1e-7)


def test_search_keeps_to_its_budget():
    judged = []
    search(game(), 0, EVEN, lambda position: judged.append(position) or 0.0, 30)
    assert len(judged) == 1 + 30


@pytest.mark.parametrize(("board", "cell"), [("XX.OO....", 2), ("X...O.X..", 3)])
def test_search_sees_a_win_and_a_threat_with_no_judge_at_all(board, cell):
    assert on_boards(lambda p: search(game(), p, EVEN, lambda _: 0.0, 300))(board) == cell


def test_the_referee_finds_the_losses_of_a_poor_player():
    player = game().legal.argmax(axis=1).item
    strength = measure(game(), player, TEACHER)
    assert strength.wins + strength.draws + strength.losses == pytest.approx(1)
    assert 0 < strength.lost_lines < strength.lines
    boards = boards_of(strength.shortest_loss)
    assert len(boards) == 6
    assert has_line(boards[-1], "X")
    assert turned(boards[2]) == turned(marked(boards[1], on_boards(player)(boards[1])))
    for before, after in pairwise(boards):
        assert after in [marked(before, cell) for cell in free_cells(before)]


@pytest.mark.parametrize("seed", range(2))
def test_the_final_player_never_loses_and_search_alone_does(seed):
    players = trained(seed).players
    assert not any(can_be_beaten(on_boards(players[lesson.FINAL]), side) for side in "XO")
    assert any(can_be_beaten(on_boards(players[lesson.ALONE]), side) for side in "XO")
    assert measure(game(), cache(players[lesson.FINAL]), TEACHER).lost_lines == 0


@pytest.mark.parametrize("seed", range(2))
def test_imitation_and_self_play_each_help(seed):
    players = list(trained(seed).players.values())[:3]
    untrained, imitation, self_play = (measure(game(), player, TEACHER) for player in players)
    assert untrained.losses > imitation.losses > self_play.losses
